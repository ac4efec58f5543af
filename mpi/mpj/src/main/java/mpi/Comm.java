package mpi;

import io.hocket.HocketException;
import io.hocket.Messages;
import io.hocket.Type;
import io.hocket.core.engine.WholeReceive;
import io.hocket.mpi.Composite;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.SendMode;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// A communicator: ranks with messages of their own. A method whose name starts with `I` begins the call of the same
/// name, and returns at once.
public class Comm {
    /// The wildcard for both sources and tags.
    static final int ANY = -2;

    static final int NO_RANK = -3;

    @Nullable
    Endpoint endpoint;

    Comm(@Nullable Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    final Endpoint endpoint() {
        Endpoint known = endpoint;
        if (known == null) throw new MPIException("the communicator has been freed, or MPI.Init has not been called");
        return known;
    }

    final Endpoint duplicate() {
        try {
            return endpoint().duplicate();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns a communicator of the same ranks, whose messages never mix with this one's. Collective.
    @Override
    public Object clone() throws MPIException {
        return new Comm(duplicate());
    }

    /// Returns the number of ranks in this process's group.
    public int Size() throws MPIException {
        return endpoint().size();
    }

    /// Returns this process's rank.
    public int Rank() throws MPIException {
        return endpoint().rank();
    }

    /// Returns this process's group.
    public Group Group() throws MPIException {
        return new Group(endpoint().group());
    }

    /// Returns [MPI#IDENT], [MPI#CONGRUENT], [MPI#SIMILAR] or [MPI#UNEQUAL].
    public static int Compare(Comm one, Comm other) throws MPIException {
        return numberOf(one.endpoint().compare(other.endpoint()));
    }

    static int numberOf(Endpoint.Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /// Frees the communicator, unless it is predefined. Calls that were started go on.
    public void Free() throws MPIException {
        Endpoint known = endpoint;
        if (known == null || equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) return;
        endpoint = null;
        known.free();
    }

    /// Returns whether this has two groups.
    public boolean Test_inter() throws MPIException {
        return endpoint().isInter();
    }

    /// Connects `localComm` to another group, whose leader is the rank `remoteLeader` of this communicator.
    /// Collective over both groups.
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) throws MPIException {
        try {
            return new Intercomm(localComm.endpoint().connect(localLeader, this::endpoint, remoteLeader, tag));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns the `Integer` for [MPI#TAG_UB], [MPI#HOST] or [MPI#IO], and null for any other key.
    public @Nullable Object Attr_get(int keyval) throws MPIException {
        return Map.of(MPI.TAG_UB, Integer.MAX_VALUE, MPI.HOST, NO_RANK, MPI.IO, ANY)
                .get(keyval);
    }

    /// Does nothing, because a program cannot set attributes.
    public void Attr_delete(int keyval) throws MPIException {}

    /// Sends a message, and returns when `buf` may be reused.
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, SendMode.STANDARD);
    }

    /// Starts [#Send].
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    /// Prepares [#Send], to be started many times.
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    /// Sends a copy of a message, without waiting for its receive.
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, SendMode.BUFFERED);
    }

    /// Starts [#Bsend].
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.BUFFERED), null);
    }

    /// Prepares [#Bsend], to be started many times.
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.BUFFERED), null);
    }

    /// Sends a message, and returns only when a receive has matched it.
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS);
    }

    /// Starts [#Ssend].
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS), null);
    }

    /// Prepares [#Ssend], to be started many times.
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS), null);
    }

    /// Sends a message whose receive has been started. It is the same as [#Send].
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, SendMode.STANDARD);
    }

    /// Starts [#Rsend].
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Request(startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    /// Prepares [#Rsend], to be started many times.
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(() -> startSend(buf, offset, count, datatype, dest, tag, SendMode.STANDARD), null);
    }

    private void send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag, SendMode mode) {
        try {
            endpoint().send(type.outgoing(buf, offset, count), destination(dest), tag, mode);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    private io.hocket.Request startSend(
            @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag, SendMode mode) {
        try {
            return endpoint().startSend(type.outgoing(buf, offset, count), destination(dest), tag, mode);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Waits for a message of at most `count` items.
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        if (datatype.encodes(buf))
            return Irecv(buf, offset, count, datatype, source, tag).Wait();
        try {
            return new Status(
                    endpoint().receive(datatype.view(buf, offset, count), source(source), tag(tag)),
                    datatype.toCount(count));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Starts a [#Recv]. Objects are put into the buffer by the wait or test that finds the request finished.
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Request(startReceive(buf, offset, count, datatype, source, tag), datatype.toCount(count));
    }

    /// Prepares a [#Recv] that can be started many times.
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Prequest(() -> startReceive(buf, offset, count, datatype, source, tag), datatype.toCount(count));
    }

    private io.hocket.Request startReceive(
            @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        try {
            if (source == NO_RANK) return Composite.finished(io.hocket.Status.EMPTY);
            if (!type.encodes(buf))
                return endpoint().startReceive(type.view(buf, offset, count), source(source), tag(tag));
            WholeReceive message = endpoint().startWhole(source(source), tag(tag));
            return Composite.then(message, true, _ -> Encoded.deliver(message, type.in(buf, offset, count)));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Sends and receives at the same time.
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        try {
            if (!recvtype.encodes(recvbuf)) {
                return new Status(
                        endpoint()
                                .sendReceive(
                                        sendtype.outgoing(sendbuf, sendoffset, sendcount),
                                        destination(dest),
                                        sendtag,
                                        recvtype.view(recvbuf, recvoffset, recvcount),
                                        source(source),
                                        tag(recvtag)),
                        recvtype.toCount(recvcount));
            }
            io.hocket.Request send =
                    startSend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag, SendMode.STANDARD);
            Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
            send.await();
            return status;
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Sends a buffer's items, and replaces them with those that it receives.
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /// Like [#Probe], but returns null instead of waiting.
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return probe(source, tag, false);
    }

    /// Waits for a message and describes it, leaving it to be received.
    public Status Probe(int source, int tag) throws MPIException {
        return Objects.requireNonNull(probe(source, tag, true));
    }

    private @Nullable Status probe(int source, int tag, boolean wait) {
        try {
            while (true) {
                io.hocket.Status found = endpoint().probe(source(source), tag(tag), wait);
                if (found == null) return null;
                if (found.type() != Type.OBJECT) return new Status(found, null);
                OptionalInt objects = endpoint().preview(found); // Empty if another thread has just received it.
                if (objects.isPresent()) {
                    return new Status(
                            new io.hocket.Status(found.source(), found.tag(), objects.getAsInt(), Type.OBJECT, false),
                            null);
                }
            }
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns how many bytes [#Pack] takes for these items. For objects that cannot be known, but a buffer grows.
    public int Pack_size(int incount, Datatype datatype) throws MPIException {
        try {
            return datatype.in(null, 0, incount).packedBytes();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Copies items to `outbuf` at `position`, and returns the position after them.
    public int Pack(
            @Nullable Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        try {
            return Encoded.pack(datatype.in(inbuf, offset, incount), outbuf, position);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Copies items from `inbuf` at `position`, and returns the position after them.
    public int Unpack(
            mpjbuf.Buffer inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        try {
            return Encoded.unpack(inbuf, position, datatype.in(outbuf, offset, outcount));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns [MPI#CART], [MPI#GRAPH] or [MPI#UNDEFINED].
    public int Topo_test() throws MPIException {
        return MPI.UNDEFINED;
    }

    /// Ends the whole job, with `errorcode` as its exit status.
    public void Abort(int errorcode) throws MPIException {
        Lifetime.session().abort(errorcode, "the program called Abort with " + errorcode, null);
    }

    // The engine has other numbers for the wildcards and for no rank.

    private static int destination(int rank) {
        return rank >= 0 ? rank : special(rank == NO_RANK, Messages.NO_RANK, "rank", rank);
    }

    private static int source(int rank) {
        return rank == ANY ? Messages.ANY_SOURCE : destination(rank);
    }

    private static int tag(int tag) {
        return tag >= 0 ? tag : special(tag == ANY, Messages.ANY_TAG, "tag", tag);
    }

    private static int special(boolean valid, int meaning, String what, int value) {
        if (!valid) throw new MPIException("the " + what + " is " + value + ", but " + what + "s are 0 or more");
        return meaning;
    }
}
