package io.hocket.core.transport;

import io.hocket.core.memory.SharedBlock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One process's endpoint. It knows nothing of jobs or ranks, and peers may connect at any time. One thread at a
/// time uses it and its links, except where a method says otherwise.
public interface Transport extends AutoCloseable {
    /// Returns what a peer passes to [#connect] to reach this endpoint.
    byte[] address();

    /// Returns a link to an endpoint, which may be this one, or nothing if this transport cannot reach it. Frames
    /// flow once both ends have connected. A link takes no memory to speak of until it is first used.
    default Optional<Link> connect(byte[] address) {
        return connect(address, 0);
    }

    /// Returns one of several independent links to an endpoint. The two ends give `lane` with opposite signs.
    Optional<Link> connect(byte[] address, long lane);

    /// Returns a link whose peer has begun to send, once for each link, or null. Until then its [Link#poll] may find
    /// nothing.
    @Nullable
    Link accept();

    /// Returns whether [#accept] or a [Link#poll] seems to have something. Any thread may ask.
    boolean hasInput();

    /// Returns the bell that peers ring when they publish or release a frame.
    Doorbell doorbell();

    /// Allocates zeroed memory that peers can [Link#reach]. Any thread may call, and release the block.
    SharedBlock allocate(long bytes);

    /// Returns how many packets and connections were dropped because they were malformed or came from no peer.
    default long droppedStrays() {
        return 0;
    }

    /// Returns the address of memory in which other processes find a [io.hocket.core.inspect.StatusPage], or zero.
    default long statusPage() {
        return 0;
    }

    /// Tells peers that this endpoint will start no more messages. It still serves those that it has started.
    void announceLeaving();

    /// Frees everything. No address that this transport gave out may be touched afterwards.
    @Override
    void close();
}
