package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.Link;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The sending side of one message.
///
/// An *eager* message goes out at once. Any other is *announced*; the matching receive then asks for a leading part
/// of it to be pushed, as frames or straight into shared memory, and reads the rest itself if the source is shared.
public final class Send extends Operation {
    /// Smaller fragments let the receiver start copying sooner; larger ones need fewer frames.
    static final int SMALLEST_FRAGMENT_BYTES = 16 * 1024;

    /// On the network each costs two system calls.
    static final int SMALLEST_REMOTE_FRAGMENT_BYTES = 64 * 1024;

    private static final int FRAGMENTS_WANTED = 8;
    private static final int REMOTE_FRAGMENTS_WANTED = 2;
    private static final int EAGER_LIMIT_BYTES = 128 * 1024;
    /// From here on, one direct copy saves more than the round trip of an announcement costs.
    static final int DIRECT_COPY_BYTES = 16 * 1024;

    private static final int KEPT_SNAPSHOT_BYTES = 1 << 20;

    /// When a send may finish.
    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        /// Eager whatever its size and the credit: a blocking send to oneself could otherwise never end.
        BUFFERED
    }

    private enum State {
        NEW,
        EAGER,
        ANNOUNCED,
        PUSHING,
        PUSHED
    }

    private @Nullable Context context;
    private @Nullable Peer peer;
    /// Null once the source may no longer be read.
    private @Nullable Memory memory;

    private @Nullable SharedBlock exposed;
    private @Nullable NativeBuffer snapshot;
    private @Nullable HocketException trouble;
    private State state = State.NEW;
    private Mode mode = Mode.STANDARD;
    private int destination;
    private long first;
    private long at;
    private long bytes;
    private long sentBytes;
    private long pushBytes;
    private int fragmentBytes;
    private int sendId;
    private int receiveId;
    private boolean released;
    private boolean cancelling;

    public Send(Engine engine) {
        super(engine);
    }

    /// Readies a new or finished send.
    ///
    /// @param recordBytes a size at whose multiples alone the message may be cut
    public Send prepare(
            Context in, int to, int withTag, Memory from, long fromAt, long length, Type type, int recordBytes) {
        reset();
        Peer target = in.peers[to];
        if (context != in) context = in;
        if (peer != target) peer = target;
        memory = from;
        trouble = null;
        state = State.NEW;
        destination = to;
        tag = withTag;
        first = Frames.eager(in.peerChannels[to], type);
        at = fromAt;
        bytes = length;
        sentBytes = 0;
        pushBytes = length;
        released = true;
        cancelling = false;
        long share = target.remote ? length / REMOTE_FRAGMENTS_WANTED : length / FRAGMENTS_WANTED;
        long wanted = Math.max(target.directLimitBytes, share & -SMALLEST_FRAGMENT_BYTES);
        fragmentBytes = (int) Math.min(wanted, target.link.maxPayloadBytes());
        if (Integer.bitCount(recordBytes) > 1) fragmentBytes -= fragmentBytes % recordBytes;
        return this;
    }

    /// Copies the source, so that the send no longer depends on it.
    void takeSnapshot() {
        if (snapshot == null) snapshot = new NativeBuffer();
        long address = snapshot.ensure(bytes);
        Memory.copy(
                Objects.requireNonNull(memory), at + sentBytes, Native.MEMORY, address + sentBytes, bytes - sentBytes);
        memory = Native.MEMORY;
        at = address;
    }

    public void start(Mode sendMode) {
        if (mode != sendMode) mode = sendMode;
        if (peer().credit < Peer.cost(bytes) && bytes <= EAGER_LIMIT_BYTES) peer().poll(); // Credit may be waiting.
        peer().outbox.open(this);
    }

    /// Sends the next frame, and returns false if there was no room for it.
    boolean sendFrame() {
        if (peer().closed && (peer().lost || (state == State.NEW && !isEager()))) {
            lose(Objects.requireNonNull(context).departure(destination));
            sentBytes = pushBytes;
            return true;
        }
        if (state != State.NEW) return sendData();
        if (memory == null) return true;
        return isEager() ? sendData() : announce();
    }

    private boolean isEager() {
        if (mode != Mode.STANDARD) return mode == Mode.BUFFERED;
        return bytes <= EAGER_LIMIT_BYTES
                && peer().credit >= Peer.cost(bytes)
                && (bytes < DIRECT_COPY_BYTES || memory == null || reachableBlock(memory) == null);
    }

    private @Nullable SharedBlock reachableBlock(Memory from) {
        return peer().remote ? null : from.sharedBlock();
    }

    private boolean announce() {
        Link link = peer().link;
        long address = link.claim(Frames.ANNOUNCE_PAYLOAD_BYTES);
        if (address == Link.NO_ROOM) return false;
        Memory from = Objects.requireNonNull(memory);
        SharedBlock block = reachableBlock(from);
        if (block != null && block.retain()) exposed = block;
        sendId = peer().outbox.announced.add(this);
        Native.putLong(address, sendId);
        if (Frames.type(first) == Type.OBJECT && bytes >= Integer.BYTES) {
            from.read(at, address + Integer.BYTES, Integer.BYTES);
        }
        Native.putLong(address + Long.BYTES, exposed == null ? Memory.NOT_SHARED : from.sharedLocation(at));
        peer().countSent(bytes);
        link.publish(first | Frames.ANNOUNCE, envelope(), bytes, Frames.ANNOUNCE_PAYLOAD_BYTES);
        state = State.ANNOUNCED;
        released = false;
        return true;
    }

    private boolean sendData() {
        Link link = peer().link;
        int length = (int) Math.min(fragmentBytes, pushBytes - sentBytes);
        long address = link.claim(length);
        if (address == Link.NO_ROOM) return false;
        int id = state == State.PUSHING ? receiveId : Frames.LAST_EAGER;
        if (!read(address, length)) {
            if (state != State.NEW) link.publish(Frames.ABORT, id, 0, length);
            sentBytes = pushBytes;
            return true;
        }
        if (state == State.NEW) {
            peer().credit -= Peer.cost(bytes);
            peer().countSent(bytes);
            state = State.EAGER;
            link.publish(first, envelope(), bytes, length);
        } else {
            link.publish(Frames.DATA, id, 0, length);
        }
        sentBytes += length;
        return true;
    }

    private boolean read(long address, long length) {
        if (memory == null) return false;
        try {
            if (length <= fragmentBytes) memory.read(at + sentBytes, address, length);
            else Memory.copy(memory, at + sentBytes, Native.MEMORY, address, length);
            return true;
        } catch (IllegalStateException e) {
            lose(new HocketException(describe() + " failed, because its span was closed before it had been sent", e));
            return false;
        }
    }

    boolean hasFramesToSend() {
        return state != State.ANNOUNCED && sentBytes < pushBytes && (state != State.NEW || memory != null);
    }

    void onFramesSent() {
        if (state == State.ANNOUNCED) return;
        if (state == State.PUSHING) state = State.PUSHED;
        if (released) end(Status.EMPTY);
    }

    /// Returns whether the receiver has yet to answer, and may ask for this much.
    boolean offers(long leadingBytes) {
        return state == State.ANNOUNCED && leadingBytes >= 0 && leadingBytes <= bytes;
    }

    /// The receive wants the first `leadingBytes`, at `location` in its shared memory if it has one.
    void onAccept(int id, long leadingBytes, long location) {
        receiveId = id;
        pushBytes = leadingBytes;
        released = leadingBytes == bytes;
        state = State.PUSHING;
        if (location == Memory.NOT_SHARED) {
            peer().outbox.stream(this);
            return;
        }
        boolean written = read(peer().link.reach(location, leadingBytes), leadingBytes);
        peer().outbox.notice(written ? Frames.PUSHED : Frames.ABORT, id, leadingBytes);
        onFramesSent();
    }

    void onRelease() {
        released = true;
        if (state != State.PUSHING) end(Status.EMPTY);
    }

    void onRefuse() {
        if (!cancelling && peer().link.isLeaving()) {
            lose(Objects.requireNonNull(context).departure(destination));
        } else if (!cancelling) {
            lose(Objects.requireNonNull(context)
                    .closedBy(destination, describe() + " failed, because that rank closed the communicator"));
        }
        end(CANCELLED);
    }

    void onPeerClosed() {
        if (!cancelling) lose(Objects.requireNonNull(context).departure(destination));
        end(CANCELLED);
    }

    private void end(Status result) {
        if (state != State.NEW && state != State.EAGER) peer().outbox.announced.remove(sendId);
        if (exposed != null) exposed.release();
        if (snapshot != null) snapshot.trim(KEPT_SNAPSHOT_BYTES);
        exposed = null;
        memory = null;
        if (trouble != null) fail(trouble);
        else succeed(result);
    }

    private void lose(HocketException cause) {
        memory = null;
        if (trouble == null) trouble = cause;
    }

    /// Fails at once and lets go of the source. The protocol runs on, so the object must not be used again.
    public void abandon(HocketException cause) {
        if (isDone()) return;
        lose(cause);
        withdraw();
        fail(cause);
    }

    @Override
    protected boolean poll() {
        return peer().poll();
    }

    @Override
    protected void withdraw() {
        if (state == State.NEW) {
            peer().outbox.remove(this);
            end(CANCELLED);
        } else if (state == State.ANNOUNCED && !cancelling) {
            cancelling = true;
            peer().outbox.notice(Frames.CANCEL, sendId, Frames.subject(first));
        }
    }

    /// A rank that has left will match nothing more, but answers a cancel until it closes.
    @Override
    protected void checkPeers() {
        if (state != State.ANNOUNCED || cancelling || trouble != null) return;
        HocketException silence = Objects.requireNonNull(context).silence(destination);
        if (silence == null) return;
        trouble = silence;
        withdraw();
    }

    @Override
    protected String describeWait() {
        return "to send %d bytes to %s"
                .formatted(bytes, Objects.requireNonNull(context).describe(destination, tag));
    }

    @Override
    protected String kind() {
        return "send";
    }

    private long envelope() {
        return Frames.envelope(Objects.requireNonNull(context).rank, tag);
    }

    private String describe() {
        return "rank %d: the send to rank %d (tag %d)"
                .formatted(Objects.requireNonNull(context).rank, destination, tag);
    }

    private Peer peer() {
        return Objects.requireNonNull(peer);
    }
}
