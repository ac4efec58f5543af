package io.hocket;

import java.util.Optional;

/// The calls of a [Comm] that move a message between two ranks.
///
/// A receive takes the earliest message that matches its source and tag, and a message goes to the earliest receive
/// that matches it, so two messages from one sender never overtake each other. Tags are not negative.
public interface Messages {
    /// Matches a message from any rank.
    int ANY_SOURCE = -1;
    /// Matches a message with any tag.
    int ANY_TAG = -1;
    /// A rank that is not there, such as the neighbour beyond a grid's edge. Sending to it or receiving from it
    /// does nothing.
    int NO_RANK = -2;

    /// Sends a message, and returns when `span` may be reused. That may mean waiting for the matching receive.
    void send(Span span, int to, int tag);

    /// Sends a message, and returns only when a receive has matched it.
    void sendSynchronous(Span span, int to, int tag);

    /// Waits for a message and puts it at the start of `span`.
    ///
    /// @throws HocketException if the message is longer than `span` or of another type; it is then discarded, and
    ///     `span` is unchanged
    Status receive(Span span, int from, int tag);

    /// Sends and receives at the same time, so that ranks which exchange messages cannot block each other. The two
    /// spans are either apart, or the same memory, in which case the received message replaces the sent one.
    Status sendReceive(Span outgoing, int to, int sendTag, Span incoming, int from, int receiveTag);

    /// Starts a [#send].
    Request startSend(Span span, int to, int tag);

    /// Starts a [#sendSynchronous].
    Request startSendSynchronous(Span span, int to, int tag);

    /// Starts a [#receive].
    Request startReceive(Span span, int from, int tag);

    /// Waits for a message and describes it, leaving it to be received.
    Status probe(int from, int tag);

    /// Like [#probe], but returns nothing instead of waiting.
    Optional<Status> tryProbe(int from, int tag);

    /// Sends a record, string, enum, boxed value, array, list, set or map, nested as needed, or an object with a
    /// [Codec].
    void sendObject(Object value, int to, int tag);

    /// Receives an object of any size.
    ///
    /// @throws HocketException if the message is not an object of that class
    <T> T receiveObject(Class<T> type, int from, int tag);
}
