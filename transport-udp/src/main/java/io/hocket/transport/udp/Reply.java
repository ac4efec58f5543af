package io.hocket.transport.udp;

/// What goes back along a connection. A word that is not one of these counts the frames and marks taken so far.
final class Reply {
    /// These stand in for the marks of the same name, from an endpoint that has no connection to carry those.
    static final long LEAVING = -1;

    static final long CLOSED = -2;

    private Reply() {}
}
