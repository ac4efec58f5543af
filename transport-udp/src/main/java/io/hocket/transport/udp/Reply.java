package io.hocket.transport.udp;

/// What goes back along a connection. A word that is not one of these counts the frames and marks taken so far.
final class Reply {
    /// These stand in for the marks of the same name, from an endpoint that has no connection to carry those.
    static final long LEAVING = -1;

    static final long CLOSED = -2;

    /// While it has an Aeron lane and no frame, an endpoint sends its count this often. That tells one which packets
    /// do not reach from one that is paused.
    static final long REPORT_NANOS = 3_000_000_000L;

    private Reply() {}
}
