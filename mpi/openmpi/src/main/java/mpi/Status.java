package mpi;

/// What a receive, a probe or a file access found.
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    int index;

    Status(io.hocket.Status found) {
        this(found.source(), found.tag(), found.count() * found.type().bytes());
        cancelled = found.cancelled();
    }

    private Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    /// Returns the status of no message.
    static Status ofBytes(long bytes) {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, bytes);
    }

    /// Returns the number of items, or [MPI#UNDEFINED] if the data ends within one.
    public int getCount(Datatype type) throws MPIException {
        return (int) defined(type.checkedMap().itemsIn(bytes), Integer.MAX_VALUE);
    }

    /// Returns the number of basic elements, or [MPI#UNDEFINED] if the data ends within one.
    public int getElements(Datatype type) throws MPIException {
        return (int) defined(type.checkedMap().elementsIn(bytes), Integer.MAX_VALUE);
    }

    /// Like [#getElements], for any number.
    public Count getElementsX(Datatype type) throws MPIException {
        return new Count(defined(type.checkedMap().elementsIn(bytes), Long.MAX_VALUE));
    }

    private static long defined(long count, long limit) {
        return count < 0 || count > limit ? MPI.UNDEFINED : count;
    }

    /// Makes [#getElements] return `count`.
    public void setElements(Datatype type, int count) throws MPIException {
        bytes = type.checkedMap().bytesOf(count);
    }

    /// Makes [#getElementsX] return `count`.
    public void setElementsX(Datatype type, Count count) throws MPIException {
        bytes = type.checkedMap().bytesOf(count.getCount());
    }

    /// Returns whether [Request#cancel] was in time.
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /// Sets what [#isCancelled] returns.
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    /// Returns the sender's rank.
    public int getSource() {
        return source;
    }

    /// Returns the message's tag.
    public int getTag() {
        return tag;
    }

    /// Returns [MPI#SUCCESS], because a call that fails gives no status.
    public int getError() {
        return MPI.SUCCESS;
    }

    /// Returns the place of the request in the array that a call on several was given.
    public int getIndex() {
        return index;
    }
}
