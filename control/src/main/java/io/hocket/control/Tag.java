package io.hocket.control;

/// What a control message is about. Each rank has one Aeron stream for each tag.
public enum Tag {
    /// Process records and the modex.
    WIREUP,
    /// A rank's back file is ready to be attached, and the acknowledgement.
    BACK_FILE_CREATED,
    /// The same for a communicator's collective area.
    COLL_BACK_FILE_CREATED,
    /// Agreeing a new communicator's id.
    COMM_CID
}
