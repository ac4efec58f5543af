package mpjdev;

/// The public fields of `mpi.Status`.
public class Status {
    /// The sender's rank.
    public int source;
    /// The message's tag.
    public int tag;
    /// The place of the request in the array that a call on several was given.
    public int index;
    /// The number of items of the receive's datatype.
    public int count;
    /// The number of bytes, or of objects.
    public int countInBytes;
    /// The number of elements.
    public int numEls;

    /// Creates a status of zeros.
    public Status() {}

    /// Creates the status of an empty message.
    public Status(int source, int tag, int index) {
        this.source = source;
        this.tag = tag;
        this.index = index;
    }
}
