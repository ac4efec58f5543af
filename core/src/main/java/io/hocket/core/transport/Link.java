package io.hocket.core.transport;

import java.util.Optional;

/// Frames to and from one peer: reliable, in order, and never blocking.
///
/// A frame is three header words, which the transport does not interpret, and a payload. Payloads are written and
/// read in place, by address.
public interface Link {
    /// The answer of [#claim] under back pressure.
    long NO_ROOM = 0;
    /// No link has a smaller [#maxPayloadBytes].
    int MIN_PAYLOAD_LIMIT = 4096;

    /// Returns whether this crosses the network, so that [#reach] cannot be used.
    default boolean isRemote() {
        return false;
    }

    int maxPayloadBytes();

    /// Returns where to write the next frame's payload, or [#NO_ROOM] until the peer releases some frames. A claim
    /// that is not published is forgotten. Only a link's first claim can throw, if there is no memory for the link.
    long claim(int payloadBytes);

    /// Sends the claimed frame.
    void publish(long first, long second, long third, int payloadBytes);

    /// Returns whether a frame has arrived. It stays the current frame until it is released.
    boolean poll();

    /// Returns header word 0, 1 or 2 of the current frame.
    long header(int word);

    int payloadBytes();

    long payloadAddress();

    /// Gives the current frame's space back to the peer.
    void release();

    /// Returns the address of a range in a block that the peer allocated. It is valid until the link closes.
    long reach(long location, long bytes);

    /// Rings the peer's bell.
    void wake();

    /// Asks to learn when the peer leaves, closes or dies. A remote link that has carried no frame may not otherwise.
    default void watch() {}

    /// Returns how the death of the peer showed, if there is something to say.
    default Optional<String> causeOfLoss() {
        return Optional.empty();
    }

    /// Returns whether the peer has announced that it is leaving; all that it published before can then be polled.
    boolean isLeaving();

    /// Returns whether the peer has closed its endpoint. What it published can still be polled, and its blocks reached.
    boolean isClosed();

    /// Like [#isClosed], but also true if the peer's process has died. This may take a system call.
    boolean hasDied();

    /// Makes a peer that [#hasDied] without leaving look closed to all on its host, who then need no system call.
    default void announceDeath() {}

    /// Sees a frame's header.
    interface HeaderVisitor {
        void visit(long first, long second, long third);
    }

    /// Shows the latest frames that a peer which has closed never released, and returns whether those were all.
    default boolean forEachUnread(HeaderVisitor visitor) {
        return true;
    }

    /// Returns whether the peer has released every frame that was sent to it.
    boolean isDrained();

    /// Stops reading, once the peer has said that no frame will follow.
    void endInput();

    /// Throws away what was sent and what will be, so that [#claim] always finds room. For a peer that has closed.
    void discardOutput();

    /// Frees this end. The peer must have closed, or have drained the link and ended its input.
    void close();
}
