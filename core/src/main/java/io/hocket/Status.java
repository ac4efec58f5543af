package io.hocket;

/// What a receive or a probe found. A finished send or collective has [#EMPTY].
///
/// @param source the sender's rank in the communicator
/// @param tag the message's tag
/// @param count the number of elements in the message
/// @param type the type of those elements
/// @param cancelled whether [Request#cancel] stopped the transfer, so that nothing was moved
public record Status(int source, int tag, long count, Type type, boolean cancelled) {
    /// The status of an operation that received no message.
    public static final Status EMPTY = new Status(Comm.NO_RANK, Comm.ANY_TAG, 0, Type.BYTE, false);
}
