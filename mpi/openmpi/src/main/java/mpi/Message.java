package mpi;

import io.hocket.HocketException;
import io.hocket.core.engine.WholeReceive;
import io.hocket.core.memory.Memory;
import io.hocket.mpi.Composite;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.ErrorClass;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A message that a probe has taken out of matching, so that no other thread can receive it.
public final class Message {
    private Errhandler errhandler = Errhandler.general();
    private @Nullable WholeReceive taken;
    private boolean noProc;

    /// Creates a null message.
    public Message() {}

    /// Returns whether this holds no message.
    public boolean isNull() {
        return taken == null && !noProc;
    }

    /// Returns whether the probe was of [MPI#PROC_NULL].
    public boolean isNoProc() {
        return noProc;
    }

    /// Waits for a message, and takes it.
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return Objects.requireNonNull(take(source, tag, comm, true));
    }

    /// Like [#mProbe], but returns null instead of waiting.
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return take(source, tag, comm, false);
    }

    private @Nullable Status take(int source, int tag, Comm comm, boolean wait) throws MPIException {
        errhandler = comm.errhandler;
        noProc = source == MPI.PROC_NULL;
        taken = null;
        if (noProc) return new Status(io.hocket.Status.EMPTY);
        try {
            Endpoint endpoint = comm.endpoint();
            taken = wait ? endpoint.startWhole(source, tag) : endpoint.startWholeIfWaiting(source, tag);
            return taken == null ? null : new Status(taken.await());
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Receives the message, and becomes null.
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return imRecv(buf, count, type).waitStatus();
    }

    /// Like [#mRecv], with the status in a request.
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return imRecv((Object) buf, count, type);
    }

    /// The same, for an array.
    public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        try {
            return new Request(Composite.finished(deliver(type.view(buf, count))), errhandler);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    private io.hocket.Status deliver(Memory target) {
        if (isNull()) throw ErrorClass.REQUEST.error("the message is null");
        WholeReceive message = taken;
        taken = null;
        noProc = false;
        if (message == null) return io.hocket.Status.EMPTY;
        long bytes = message.content().bytes();
        io.hocket.Type sent = message.messageType();
        io.hocket.Type wanted = target.type();
        if (bytes > target.bytes()) {
            throw ErrorClass.TRUNCATE.error(
                    "the message has %d bytes, but the buffer holds %d".formatted(bytes, target.bytes()));
        }
        boolean matches = sent == wanted || sent == io.hocket.Type.BYTE || wanted == io.hocket.Type.BYTE;
        if (bytes > 0 && (!matches || bytes % wanted.bytes() != 0)) {
            throw ErrorClass.TYPE.error(
                    "the message has %d bytes of %s, but the buffer holds %s".formatted(bytes, sent, wanted));
        }
        Memory.copy(message.content(), 0, Memory.writable(target), 0, bytes);
        return message.await();
    }
}
