package io.hocket.collectives;

/// The tags on a communicator's context for collectives.
public final class Tags {
    /// Calls on a communicator follow one another, so order alone tells the messages of their plans apart.
    static final int PLAN = 0;

    /// Where a new communicator's collective area is.
    public static final int AREA = 1;

    public static final int MODEX = 2;

    static final int MEETING = 3;

    /// That the sender has given up on the communicator's collectives.
    static final int BROKEN = 4;

    public static final int SHRINK = 5;
    /// Whether a new communicator is to be made.
    public static final int COMMIT = 6;

    private Tags() {}
}
