package mpi;

import io.hocket.mpi.Data;
import org.jspecify.annotations.Nullable;

/// What a receive or a probe found.
public class Status extends mpjdev.Status implements Freeable {
    private long bytes;
    private boolean cancelled;

    /// Creates the status of no message.
    public Status() {
        super(Comm.ANY, Comm.ANY, 0);
    }

    /// Copies a status.
    public Status(mpjdev.Status other) {
        super(other.source, other.tag, other.index);
        count = other.count;
        numEls = other.numEls;
        countInBytes = other.countInBytes;
        bytes = other.countInBytes;
    }

    /// @param into the receive's data, unless its items are single elements
    Status(io.hocket.Status found, @Nullable Data into) {
        super(found.source() < 0 ? Comm.NO_RANK : found.source(), found.tag() < 0 ? Comm.ANY : found.tag(), 0);
        bytes = found.count() * found.type().bytes();
        cancelled = found.cancelled();
        numEls = (int) found.count();
        countInBytes = (int) bytes;
        if (into == null) count = numEls;
        else
            count = (int)
                    (bytes == into.count() * into.map().size()
                            ? into.count()
                            : into.map().itemsIn(bytes));
    }

    /// Returns the number of items, or [MPI#UNDEFINED] if the message ends within one.
    public int Get_count(Datatype datatype) throws MPIException {
        return datatype.map.size() == 0 ? count : (int) datatype.map.itemsIn(bytes);
    }

    /// Returns the number of elements, or [MPI#UNDEFINED] for a datatype that has none.
    public int Get_elements(Datatype datatype) throws MPIException {
        return datatype.map.size() == 0 ? MPI.UNDEFINED : (int) datatype.map.elementsIn(bytes);
    }

    /// Returns whether [Request#Cancel] was in time.
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    @Override
    public void free() {}
}
