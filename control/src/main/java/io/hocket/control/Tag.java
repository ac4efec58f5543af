package io.hocket.control;

/// What a control message is about. Each rank has one Aeron stream for each tag.
public enum Tag {
    /// The modex.
    WIREUP,
    /// Where a new communicator's collective area is.
    COLL_BACK_FILE_CREATED,
    /// Agreeing a new communicator's id.
    COMM_CID
}
