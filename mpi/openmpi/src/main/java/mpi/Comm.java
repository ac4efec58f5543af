package mpi;

import io.hocket.HocketException;
import io.hocket.core.memory.Memory;
import io.hocket.mpi.Data;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Moves;
import io.hocket.mpi.Reductions;
import io.hocket.mpi.SendMode;
import io.hocket.mpi.Topology;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A communicator: ranks with messages and collectives of their own.
///
/// A method whose name starts with `i` begins the call of the same name, and returns at once. Arguments that matter
/// only at the root of a collective are ignored elsewhere. In a call with a count for each rank, a receive count may
/// be larger than what is sent.
public class Comm implements Freeable, Cloneable {
    /// The type of split that groups the ranks which share memory.
    public static final int TYPE_SHARED = 0;

    static final boolean WAIT = true;
    static final boolean START = false;

    @Nullable
    Endpoint endpoint;

    @Nullable
    Topology topology;

    Errhandler errhandler;
    private final Attributes attributes = new Attributes();
    private Map<String, String> hints = Map.of();
    private @Nullable Request making;
    private String name = "";

    Comm(@Nullable Endpoint endpoint, Errhandler errhandler) {
        this.endpoint = endpoint;
        this.errhandler = errhandler;
    }

    final Endpoint endpoint() {
        Endpoint known = endpoint;
        if (known != null) return known;
        Library.get();
        throw ErrorClass.COMM.error("the communicator is null");
    }

    final Endpoint checkedEndpoint() throws MPIException {
        try {
            return endpoint();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    final <T extends Topology> T topology(Class<T> kind) {
        endpoint();
        if (!kind.isInstance(topology))
            throw ErrorClass.TOPOLOGY.error("the communicator does not have the topology for this call");
        return kind.cast(topology);
    }

    final Request started(io.hocket.@Nullable Request request) {
        return new Request(request, errhandler);
    }

    /// Returns a null communicator of the same class and topology.
    Comm blank() {
        return new Comm(null, errhandler);
    }

    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw e.unchecked();
        }
    }

    /// Returns a communicator of the same ranks, with the same topology, hints and attributes. Collective.
    public Comm dup() throws MPIException {
        Comm copy = blankCopy();
        copy.endpoint = errhandler.call(() -> endpoint().duplicate());
        return copy;
    }

    /// Starts a [#dup]. The result can be used once its [#getRequest] has finished.
    public Comm iDup() throws MPIException {
        Comm copy = blankCopy();
        copy.making = started(errhandler.call(() -> endpoint().startDuplicate(made -> copy.endpoint = made)));
        return copy;
    }

    /// Like [#dup], with other hints.
    public Comm dupWithInfo(@Nullable Info info) throws MPIException {
        Comm copy = dup();
        copy.hints = Info.hintsOf(info);
        return copy;
    }

    private Comm blankCopy() {
        Comm copy = blank();
        copy.hints = hints;
        attributes.copyTo(copy.attributes);
        return copy;
    }

    /// Returns the request of the [#iDup] that made this, if one did.
    public final @Nullable Request getRequest() {
        return making;
    }

    /// Returns the number of ranks in this process's group.
    public final int getSize() throws MPIException {
        return checkedEndpoint().size();
    }

    /// Returns this process's rank.
    public final int getRank() throws MPIException {
        return checkedEndpoint().rank();
    }

    /// Returns [MPI#IDENT], [MPI#CONGRUENT], [MPI#SIMILAR] or [MPI#UNEQUAL].
    public static int compare(Comm one, Comm other) throws MPIException {
        return numberOf(one.checkedEndpoint().compare(other.checkedEndpoint()));
    }

    static int numberOf(Endpoint.Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    @Override
    public final void free() throws MPIException {
        errhandler.run(() -> release().free());
    }

    /// Like [#free], but waits until the other ranks have called this, if the communicator joins groups or jobs.
    public final void disconnect() throws MPIException {
        errhandler.run(() -> release().disconnect());
    }

    private Endpoint release() {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF))
            throw ErrorClass.COMM.error("a predefined communicator cannot be freed");
        Endpoint released = endpoint();
        endpoint = null;
        return released;
    }

    /// Returns whether this stands for no communicator, or has been freed.
    public final boolean isNull() {
        return endpoint == null && (making == null || making.isNull());
    }

    /// Keeps hints for [#getInfo]. None changes what Hocket does.
    public final void setInfo(Info info) throws MPIException {
        hints = Info.hintsOf(info);
    }

    /// Returns a copy of the hints.
    public final Info getInfo() throws MPIException {
        return new Info(new LinkedHashMap<>(hints));
    }

    /// Returns this process's group.
    public final Group getGroup() throws MPIException {
        return new Group(checkedEndpoint().group());
    }

    /// Returns whether this has two groups.
    public final boolean isInter() throws MPIException {
        return checkedEndpoint().isInter();
    }

    /// Connects `localComm` to another group, whose leader is the rank `remoteLeader` of this communicator.
    /// Collective over both groups.
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        Errhandler inherited = localComm.errhandler;
        return new Intercomm(
                inherited.call(() -> localComm.endpoint().connect(localLeader, this::endpoint, remoteLeader, tag)),
                inherited);
    }

    /// Sends a message, and returns when `buf` may be reused.
    public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /// Sends a copy of a message, without waiting for its receive.
    public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /// Sends a message, and returns only when a receive has matched it.
    public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /// Sends a message whose receive has been started. It is the same as [#send].
    public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag);
    }

    private void send(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        try {
            endpoint().send(type.view(buf, count), dest, tag, mode);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Waits for a message of at most `count` items.
    public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Status(endpoint().receive(type.view(buf, count), source, tag));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends and receives at the same time.
    public final Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        try {
            return new Status(endpoint()
                    .sendReceive(
                            sendtype.view(sendbuf, sendcount),
                            dest,
                            sendtag,
                            recvtype.view(recvbuf, recvcount),
                            source,
                            recvtag));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends a buffer's items, and replaces them with those that it receives.
    public final Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /// Starts a [#send].
    public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /// Starts a [#bSend].
    public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return ibSend((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /// Starts an [#sSend].
    public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return isSend((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /// Starts an [#rSend].
    public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return irSend((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, count, type, dest, tag);
    }

    private Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        try {
            return started(endpoint().startSend(type.view(buf, count), dest, tag, mode));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Starts a [#recv].
    public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }

    /// The same, for an array.
    public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        try {
            return started(endpoint().startReceive(type.view(buf, count), source, tag));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Prepares a [#send] that can be started many times.
    public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sendInit((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sendInit(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /// Prepares a [#bSend] that can be started many times.
    public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return bSendInit((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sendInit(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /// Prepares an [#sSend] that can be started many times.
    public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sSendInit((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sendInit(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /// Prepares an [#rSend] that can be started many times.
    public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return rSendInit((Object) buf, count, type, dest, tag);
    }

    /// The same, for an array.
    public final Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return sendInit(buf, count, type, dest, tag);
    }

    private Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        try {
            endpoint().checkDestination(dest, tag);
            Memory data = type.view(buf, count);
            return new Prequest(() -> endpoint().startSend(data, dest, tag, mode), errhandler);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Prepares a [#recv] that can be started many times.
    public final Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        return recvInit((Object) buf, count, type, source, tag);
    }

    /// The same, for an array.
    public final Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        try {
            endpoint().checkSource(source, tag);
            Memory data = type.view(buf, count);
            return new Prequest(() -> endpoint().startReceive(data, source, tag), errhandler);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Copies items to `outbuf` at `position`, and returns the position after them.
    public final int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        try {
            return type.in(inbuf, incount).packInto(outbuf, position);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Copies items from `inbuf` at `position`, and returns the position after them.
    public final int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        try {
            return type.in(outbuf, outcount).unpackFrom(inbuf, position);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Returns how many bytes [#pack] takes for these items.
    public final int packSize(int incount, Datatype type) throws MPIException {
        try {
            return type.in(null, incount).packedBytes();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Like [#probe], but returns null instead of waiting.
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        return probe(source, tag, false);
    }

    /// Waits for a message and describes it, leaving it to be received.
    public final Status probe(int source, int tag) throws MPIException {
        return Objects.requireNonNull(probe(source, tag, true));
    }

    private @Nullable Status probe(int source, int tag, boolean wait) throws MPIException {
        try {
            io.hocket.Status found = endpoint().probe(source, tag, wait);
            return found == null ? null : new Status(found);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Returns a new key for attributes.
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /// Frees a key. The attributes that have it stay.
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.general().run(() -> Attributes.checked(keyval));
    }

    /// Sets an attribute.
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        errhandler.run(() -> attributes.set(keyval, value));
    }

    /// Removes an attribute.
    public final void deleteAttr(int keyval) throws MPIException {
        errhandler.run(() -> attributes.delete(keyval));
    }

    /// Returns an attribute, or null. The predefined ones are `Integer`s.
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        try {
            Integer predefined = Library.get().surroundings.attribute(keyval);
            return predefined != null ? predefined : attributes.get(keyval);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Returns [MPI#CART], [MPI#GRAPH], [MPI#DIST_GRAPH] or [MPI#UNDEFINED].
    public final int getTopology() throws MPIException {
        return switch (topology) {
            case null -> MPI.UNDEFINED;
            case Topology.Cartesian _ -> MPI.CART;
            case Topology.Graph _ -> MPI.GRAPH;
            case Topology.Distributed _ -> MPI.DIST_GRAPH;
        };
    }

    /// Ends the whole job, with `errorcode` as its exit status.
    public final void abort(int errorcode) throws MPIException {
        errhandler.run(
                () -> Library.get().session.abort(errorcode, "the program called abort with " + errorcode, null));
    }

    /// Sets what a failed call does. Communicators that are made from this one inherit it.
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = errhandler;
    }

    /// Returns what a failed call does, which at first is [MPI#ERRORS_ARE_FATAL].
    public final Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    /// Ends the job with `errorCode` if errors are fatal.
    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }

    /// Waits until every rank has called this.
    public final void barrier() throws MPIException {
        try {
            moves().barrier();
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Starts a [#barrier].
    public final Request iBarrier() throws MPIException {
        try {
            return started(moves().startBarrier());
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Copies the root's items into every other rank's buffer.
    public final void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            moves().broadcast(WAIT, type.in(buf, count), root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Starts a [#bcast].
    public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iBcast((Object) buf, count, type, root);
    }

    /// The same, for an array.
    public final Request iBcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            return started(moves().broadcast(START, type.in(buf, count), root));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts each rank's items into the root's buffer, in rank order.
    public final void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /// Starts the `gather` that has these parameters.
    public final Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
    }

    /// The same, for an array.
    public final Request iGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(gather(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    private io.hocket.@Nullable Request gather(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return moves().gather(
                            wait,
                            ofLeaf(sendbuf, sendcount, sendtype, root),
                            isRoot(root) ? recvtype.in(recvbuf, recvcount) : null,
                            root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Gathers in place: the root gives the whole buffer, and the others their items.
    public final void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        gather(WAIT, buf, count, type, root);
    }

    /// Starts the `gather` that has these parameters.
    public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iGather((Object) buf, count, type, root);
    }

    /// The same, for an array.
    public final Request iGather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return started(gather(START, buf, count, type, root));
    }

    private io.hocket.@Nullable Request gather(boolean wait, @Nullable Object buf, int count, Datatype type, int root)
            throws MPIException {
        try {
            return isRoot(root)
                    ? moves().gather(wait, null, type.in(buf, count), root)
                    : moves().gather(wait, type.in(buf, count), (Data) null, root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts each rank's items into its block of the root's buffer.
    public final void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        gatherv(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
    }

    /// Starts the `gatherv` that has these parameters.
    public final Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iGatherv((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype, root);
    }

    /// The same, for an array.
    public final Request iGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(gatherv(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root));
    }

    private io.hocket.@Nullable Request gatherv(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return moves().gather(
                            wait,
                            ofLeaf(sendbuf, sendcount, sendtype, root),
                            isRoot(root) ? blocks(recvbuf, recvcount, displs, recvtype) : null,
                            root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Gathers blocks in place, at the root.
    public final void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        gatherv(WAIT, recvbuf, recvcount, displs, recvtype, root);
    }

    /// Starts the `gatherv` that has these parameters.
    public final Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return iGatherv((Object) recvbuf, recvcount, displs, recvtype, root);
    }

    /// The same, for an array.
    public final Request iGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return started(gatherv(START, recvbuf, recvcount, displs, recvtype, root));
    }

    private io.hocket.@Nullable Request gatherv(
            boolean wait, @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        try {
            return isRoot(root)
                    ? moves().gather(wait, null, blocks(recvbuf, recvcount, displs, recvtype), root)
                    : moves().gather(wait, recvtype.in(recvbuf, ownCount(recvcount)), (Data[]) null, root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Gathers blocks, at a rank other than the root.
    public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        gatherv(WAIT, sendbuf, sendcount, sendtype, root);
    }

    /// Starts the `gatherv` that has these parameters.
    public final Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        return iGatherv((Object) sendbuf, sendcount, sendtype, root);
    }

    /// The same, for an array.
    public final Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        return started(gatherv(START, sendbuf, sendcount, sendtype, root));
    }

    private io.hocket.@Nullable Request gatherv(
            boolean wait, @Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        try {
            return moves().gather(wait, sendtype.in(sendbuf, sendcount), (Data[]) null, notHere(root));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Deals equal parts of the root's buffer to the ranks, in rank order.
    public final void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /// Starts the `scatter` that has these parameters.
    public final Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iScatter((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
    }

    /// The same, for an array.
    public final Request iScatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(scatter(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    private io.hocket.@Nullable Request scatter(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return moves().scatter(
                            wait,
                            isRoot(root) ? sendtype.in(sendbuf, sendcount) : null,
                            ofLeaf(recvbuf, recvcount, recvtype, root),
                            root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Scatters in place: the root gives the whole buffer, and the others room for their items.
    public final void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        scatter(WAIT, buf, count, type, root);
    }

    /// Starts the `scatter` that has these parameters.
    public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return iScatter((Object) buf, count, type, root);
    }

    /// The same, for an array.
    public final Request iScatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return started(scatter(START, buf, count, type, root));
    }

    private io.hocket.@Nullable Request scatter(boolean wait, @Nullable Object buf, int count, Datatype type, int root)
            throws MPIException {
        try {
            return isRoot(root)
                    ? moves().scatter(wait, type.in(buf, count), null, root)
                    : moves().scatter(wait, (Data) null, type.in(buf, count), root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends each rank its block of the root's buffer.
    public final void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatterv(WAIT, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
    }

    /// Starts the `scatterv` that has these parameters.
    public final Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return iScatterv((Object) sendbuf, sendcount, displs, sendtype, (Object) recvbuf, recvcount, recvtype, root);
    }

    /// The same, for an array.
    public final Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return started(scatterv(START, sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root));
    }

    private io.hocket.@Nullable Request scatterv(
            boolean wait,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return moves().scatter(
                            wait,
                            isRoot(root) ? blocks(sendbuf, sendcount, displs, sendtype) : null,
                            ofLeaf(recvbuf, recvcount, recvtype, root),
                            root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Scatters blocks in place, at the root.
    public final void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        scatterv(WAIT, sendbuf, sendcount, displs, sendtype, root);
    }

    /// Starts the `scatterv` that has these parameters.
    public final Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return iScatterv((Object) sendbuf, sendcount, displs, sendtype, root);
    }

    /// The same, for an array.
    public final Request iScatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return started(scatterv(START, sendbuf, sendcount, displs, sendtype, root));
    }

    private io.hocket.@Nullable Request scatterv(
            boolean wait, @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        try {
            return isRoot(root)
                    ? moves().scatter(wait, blocks(sendbuf, sendcount, displs, sendtype), null, root)
                    : moves().scatter(wait, (Data[]) null, sendtype.in(sendbuf, ownCount(sendcount)), root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Scatters blocks, at a rank other than the root.
    public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        scatterv(WAIT, recvbuf, recvcount, recvtype, root);
    }

    /// Starts the `scatterv` that has these parameters.
    public final Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return iScatterv((Object) recvbuf, recvcount, recvtype, root);
    }

    /// The same, for an array.
    public final Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        return started(scatterv(START, recvbuf, recvcount, recvtype, root));
    }

    private io.hocket.@Nullable Request scatterv(
            boolean wait, @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        try {
            return moves().scatter(wait, (Data[]) null, recvtype.in(recvbuf, recvcount), notHere(root));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts each rank's items into every rank's buffer, in rank order.
    public final void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allGather(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /// Starts the `allGather` that has these parameters.
    public final Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return iAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
    }

    /// The same, for an array.
    public final Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return started(allGather(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    private io.hocket.@Nullable Request allGather(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            return moves().allGather(wait, sendtype.in(sendbuf, sendcount), recvtype.in(recvbuf, recvcount));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Gathers to all in place: each rank's items are in its own part of the buffer.
    public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        allGather(WAIT, buf, count, type);
    }

    /// Starts the `allGather` that has these parameters.
    public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iAllGather((Object) buf, count, type);
    }

    /// The same, for an array.
    public final Request iAllGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return started(allGather(START, buf, count, type));
    }

    private io.hocket.@Nullable Request allGather(boolean wait, @Nullable Object buf, int count, Datatype type)
            throws MPIException {
        try {
            return moves().allGather(wait, null, type.in(buf, count));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts each rank's items into its block of every rank's buffer.
    public final void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        allGatherv(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /// Starts the `allGatherv` that has these parameters.
    public final Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return iAllGatherv((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
    }

    /// The same, for an array.
    public final Request iAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return started(allGatherv(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    private io.hocket.@Nullable Request allGatherv(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            return moves().allGather(
                            wait, sendtype.in(sendbuf, sendcount), blocks(recvbuf, recvcount, displs, recvtype));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Gathers blocks to all in place.
    public final void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        allGatherv(WAIT, recvbuf, recvcount, displs, recvtype);
    }

    /// Starts the `allGatherv` that has these parameters.
    public final Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return iAllGatherv((Object) recvbuf, recvcount, displs, recvtype);
    }

    /// The same, for an array.
    public final Request iAllGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return started(allGatherv(START, recvbuf, recvcount, displs, recvtype));
    }

    private io.hocket.@Nullable Request allGatherv(
            boolean wait, @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        try {
            return moves().allGather(wait, null, blocks(recvbuf, recvcount, displs, recvtype));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts part j of rank i's items into part i of rank j's buffer.
    public final void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allToAll(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /// Starts the `allToAll` that has these parameters.
    public final Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return iAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
    }

    /// The same, for an array.
    public final Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return started(allToAll(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    private io.hocket.@Nullable Request allToAll(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            return moves().allToAll(wait, sendtype.in(sendbuf, sendcount), recvtype.in(recvbuf, recvcount));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Puts block j of rank i's items into block i of rank j's buffer.
    public final void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allToAllv(WAIT, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /// Starts the `allToAllv` that has these parameters.
    public final Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iAllToAllv(
                (Object) sendbuf, sendcount, sdispls, sendtype, (Object) recvbuf, recvcount, rdispls, recvtype);
    }

    /// The same, for an array.
    public final Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(allToAllv(START, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    private io.hocket.@Nullable Request allToAllv(
            boolean wait,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            return moves().allToAll(
                            wait,
                            blocks(sendbuf, sendcount, sdispls, sendtype),
                            blocks(recvbuf, recvcount, rdispls, recvtype));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Exchanges blocks that each have a datatype, and a displacement in bytes.
    public final void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw(WAIT, sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes);
    }

    /// Starts the `allToAllw` that has these parameters.
    public final Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return iAllToAllw(
                (Object) sendbuf, sendcount, sdispls, sendtypes, (Object) recvbuf, recvcount, rdispls, recvtypes);
    }

    /// The same, for an array.
    public final Request iAllToAllw(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return started(
                allToAllw(START, sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes));
    }

    private io.hocket.@Nullable Request allToAllw(
            boolean wait,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        try {
            return moves().allToAll(
                            wait,
                            blocks(sendbuf, sendcount, sdispls, sendtypes),
                            blocks(recvbuf, recvcount, rdispls, recvtypes));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// The form of the same call that Open MPI 4.1 has.
    public final void allToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw(WAIT, sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes);
    }

    /// Sends the same items to each neighbour, and receives from each.
    public final void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        neighborAllGather(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /// Starts the `neighborAllGather` that has these parameters.
    public final Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
    }

    /// The same, for an array.
    public final Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return started(neighborAllGather(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    private io.hocket.@Nullable Request neighborAllGather(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            return amongNeighbours(
                    "neighborAllGather",
                    wait,
                    sendtype.in(sendbuf, sendcount)::forAll,
                    recvtype.in(recvbuf, recvcount)::blocks);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends the same items to each neighbour, and receives a block from each.
    public final void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        neighborAllGatherv(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
    }

    /// Starts the `neighborAllGatherv` that has these parameters.
    public final Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllGatherv(
                (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
    }

    /// The same, for an array.
    public final Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return started(neighborAllGatherv(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    private io.hocket.@Nullable Request neighborAllGatherv(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            return amongNeighbours(
                    "neighborAllGatherv",
                    wait,
                    sendtype.in(sendbuf, sendcount)::forAll,
                    ranks -> recvtype.in(recvbuf, 0).blocks(recvcount, displs, ranks));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends each neighbour its part of the items, and receives from each.
    public final void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        neighborAllToAll(WAIT, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
    }

    /// Starts the `neighborAllToAll` that has these parameters.
    public final Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
    }

    /// The same, for an array.
    public final Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return started(neighborAllToAll(START, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    private io.hocket.@Nullable Request neighborAllToAll(
            boolean wait,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            return amongNeighbours(
                    "neighborAllToAll",
                    wait,
                    sendtype.in(sendbuf, sendcount)::blocks,
                    recvtype.in(recvbuf, recvcount)::blocks);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Sends each neighbour its block, and receives a block from each.
    public final void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        neighborAllToAllv(WAIT, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
    }

    /// Starts the `neighborAllToAllv` that has these parameters.
    public final Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return iNeighborAllToAllv(
                (Object) sendbuf, sendcount, sdispls, sendtype, (Object) recvbuf, recvcount, rdispls, recvtype);
    }

    /// The same, for an array.
    public final Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return started(
                neighborAllToAllv(START, sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    private io.hocket.@Nullable Request neighborAllToAllv(
            boolean wait,
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            return amongNeighbours(
                    "neighborAllToAllv",
                    wait,
                    ranks -> sendtype.in(sendbuf, 0).blocks(sendcount, sdispls, ranks),
                    ranks -> recvtype.in(recvbuf, 0).blocks(recvcount, rdispls, ranks));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Combines all ranks' items into the root's buffer.
    public final void reduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        reduce(WAIT, sendbuf, recvbuf, count, type, op, root);
    }

    /// Starts the `reduce` that has these parameters.
    public final Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
    }

    /// The same, for an array.
    public final Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return started(reduce(START, sendbuf, recvbuf, count, type, op, root));
    }

    private io.hocket.@Nullable Request reduce(
            boolean wait, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            return reductions().reduce(wait, type.in(sendbuf, count), type.in(recvbuf, count), op.on(type), root);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Reduces in place.
    public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        reduce(buf, buf, count, type, op, root);
    }

    /// Starts the `reduce` that has these parameters.
    public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return iReduce((Object) buf, count, type, op, root);
    }

    /// The same, for an array.
    public final Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        return iReduce(buf, buf, count, type, op, root);
    }

    /// Combines all ranks' items into every rank's buffer.
    public final void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        allReduce(WAIT, sendbuf, recvbuf, count, type, op);
    }

    /// Starts the `allReduce` that has these parameters.
    public final Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
    }

    /// The same, for an array.
    public final Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return started(allReduce(START, sendbuf, recvbuf, count, type, op));
    }

    private io.hocket.@Nullable Request allReduce(
            boolean wait, @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return reductions()
                    .allReduce(
                            wait, type.numbers(sendbuf, count), type.numbers(recvbuf, count), type.map(), op.on(type));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Reduces to all in place.
    public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        allReduce(buf, buf, count, type, op);
    }

    /// Starts the `allReduce` that has these parameters.
    public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iAllReduce((Object) buf, count, type, op);
    }

    /// The same, for an array.
    public final Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return iAllReduce(buf, buf, count, type, op);
    }

    /// Combines all ranks' items, and deals out blocks of the result.
    public final void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        reduceScatter(WAIT, sendbuf, recvbuf, recvcounts, type, op);
    }

    /// Starts the `reduceScatter` that has these parameters.
    public final Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return iReduceScatter((Object) sendbuf, (Object) recvbuf, recvcounts, type, op);
    }

    /// The same, for an array.
    public final Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return started(reduceScatter(START, sendbuf, recvbuf, recvcounts, type, op));
    }

    private io.hocket.@Nullable Request reduceScatter(
            boolean wait, @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        try {
            return reductions().reduceScatter(wait, type.in(sendbuf, 0), type.in(recvbuf, 0), recvcounts, op.on(type));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Reduces and scatters in place: this rank's block comes to the start of the buffer.
    public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        reduceScatter(buf, buf, counts, type, op);
    }

    /// Starts the `reduceScatter` that has these parameters.
    public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return iReduceScatter((Object) buf, counts, type, op);
    }

    /// The same, for an array.
    public final Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return iReduceScatter(buf, buf, counts, type, op);
    }

    /// Combines all ranks' items, and deals out equal parts of the result.
    public final void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        reduceScatterBlock(WAIT, sendbuf, recvbuf, recvcount, type, op);
    }

    /// Starts the `reduceScatterBlock` that has these parameters.
    public final Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, recvcount, type, op);
    }

    /// The same, for an array.
    public final Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return started(reduceScatterBlock(START, sendbuf, recvbuf, recvcount, type, op));
    }

    private io.hocket.@Nullable Request reduceScatterBlock(
            boolean wait, @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        try {
            return reductions()
                    .reduceScatter(wait, type.in(sendbuf, recvcount), type.in(recvbuf, recvcount), op.on(type));
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Reduces and scatters equal parts in place: this rank's part comes to the start of the buffer.
    public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        reduceScatterBlock(buf, buf, count, type, op);
    }

    /// Starts the `reduceScatterBlock` that has these parameters.
    public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
            throws MPIException {
        return iReduceScatterBlock((Object) buf, count, type, op);
    }

    /// The same, for an array.
    public final Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
            throws MPIException {
        return iReduceScatterBlock(buf, buf, count, type, op);
    }

    /// Sets each item of `inOutBuf` to that of `inBuf` combined with it, on this rank alone.
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Errhandler.general()
                .run(() -> Reductions.local(
                        Library.get().session, type.in(inBuf, count), type.in(inOutBuf, count), op.on(type)));
    }

    /// Sets the name.
    public final void setName(String name) throws MPIException {
        rename(name);
    }

    final void rename(String name) {
        this.name = name;
    }

    /// Returns the name, which at first is empty unless this is predefined.
    public final String getName() throws MPIException {
        return name;
    }

    private Moves moves() {
        return endpoint().moves();
    }

    private Reductions reductions() {
        return endpoint().reductions();
    }

    private boolean isRoot(int root) {
        return endpoint().isRoot(root);
    }

    private int ownCount(int[] counts) {
        int rank = endpoint().rank();
        return Data.oneForEach(counts, rank + 1, "counts")[rank];
    }

    private int notHere(int root) {
        if (isRoot(root)) throw ErrorClass.ARG.error("the root must call the form that has counts and displacements");
        return root;
    }

    /// Returns the items that go to or come from the root. Those of the root's group have none, between two groups.
    private static @Nullable Data ofLeaf(@Nullable Object buf, int count, Datatype type, int root) {
        return root < 0 ? null : type.in(buf, count);
    }

    private Data[] blocks(@Nullable Object buf, int[] counts, int[] displacements, Datatype type) {
        return type.in(buf, 0).blocks(counts, displacements, endpoint().peers());
    }

    private Data[] blocks(@Nullable Object buf, int[] counts, int[] bytes, Datatype[] types) {
        Data[] blocks = new Data[endpoint().peers()];
        Data.oneForEach(counts, blocks.length, "counts");
        Data.oneForEach(bytes, blocks.length, "displacements");
        if (types.length < blocks.length) {
            throw ErrorClass.ARG.error(
                    "the call needs datatypes for %d ranks, but has %d".formatted(blocks.length, types.length));
        }
        Arrays.setAll(
                blocks, i -> counts[i] == 0 ? MPI.BYTE.in(buf, 0) : new Data(buf, bytes[i], counts[i], types[i].map()));
        return blocks;
    }

    private io.hocket.@Nullable Request amongNeighbours(
            String name, boolean wait, IntFunction<Data[]> in, IntFunction<Data[]> out) {
        return moves().amongNeighbours(name, wait, topology(Topology.class), in, out);
    }
}
