package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The receiving side of one message. Subclasses change what happens to the bytes as they arrive.
public class Receive extends Operation {
    private @Nullable Context context;
    /// Null once the bytes are to be thrown away.
    private @Nullable Memory memory;

    private @Nullable SharedBlock exposed;
    private @Nullable HocketException trouble;
    private Type type = Type.BYTE;
    /// Whether this still waits for a rank that has given the context up.
    boolean isLastWord;

    private long at;
    private long capacityBytes;
    private long bytes;
    /// How far the leading part, which the sender delivers, has come, and where it ends.
    private long arrivedBytes;

    private long pushBytes;

    public Receive(Engine engine) {
        super(engine);
    }

    /// Readies a new or finished receive.
    public final Receive prepare(
            Context in, int from, int withTag, Memory target, long targetAt, long capacity, Type expected) {
        reset();
        if (context != in) context = in;
        if (type != expected) type = expected;
        memory = target;
        trouble = null;
        source = from;
        tag = withTag;
        at = targetAt;
        capacityBytes = capacity;
        return this;
    }

    public final void start() {
        context().post(this);
    }

    /// Returns whether the object may be prepared again once it has finished.
    public final boolean isReusable() {
        return !indexed;
    }

    /// Stores the part of the message that starts at `offset`.
    protected void store(Memory target, long targetAt, long offset, long address, long length) {
        if (length <= Memory.COPY_PIECE_BYTES) target.write(targetAt + offset, address, length);
        else Memory.copy(Native.MEMORY, address, target, targetAt + offset, length);
    }

    /// Returns whether [#store] only copies, so that the sender may write the target itself.
    protected boolean isPlainCopy() {
        return true;
    }

    /// Lets a subclass make room for the message that it has matched.
    void sizeFor(Type messageType, long messageBytes) {}

    final void retarget(Memory target) {
        memory = target;
        capacityBytes = target.bytes();
    }

    /// Binds this to a message.
    final void match(int messageSource, int messageTag, Type messageType, long messageBytes) {
        source = messageSource;
        tag = messageTag;
        bytes = messageBytes;
        pushBytes = messageBytes;
        arrivedBytes = 0;
        sizeFor(messageType, messageBytes);
        if (messageBytes > capacityBytes || messageType != type) checkFit(messageType);
    }

    private void checkFit(Type messageType) {
        long count = bytes / messageType.bytes();
        if (type == Type.OBJECT && messageType != type) {
            misfit("has %d %s elements, but an object was expected. Use receive".formatted(count, messageType), false);
        } else if (bytes == 0) {
            return; // An empty message matches any type.
        } else if (messageType != type && !matchesLoosely(messageType)) {
            misfit(
                    messageType == Type.OBJECT
                            ? "is an object, but the receiving span holds %s. Use receiveObject".formatted(type)
                            : "has %d %s elements, but the receiving span holds %s".formatted(count, messageType, type),
                    false);
        } else if (bytes > capacityBytes) {
            misfit(
                    ("has %d %s elements (%d bytes), but the receiving span holds %d (%d bytes). Pass a larger span,"
                                    + " or call probe first to learn the size")
                            .formatted(count, messageType, bytes, capacityBytes / type.bytes(), capacityBytes),
                    true);
        }
    }

    private boolean matchesLoosely(Type messageType) {
        return context().bytesMatchAnyType
                && (type == Type.BYTE || (messageType == Type.BYTE && bytes % type.bytes() == 0));
    }

    private void misfit(String what, boolean tooLong) {
        lose(new MisfitException(describe(what), tooLong));
    }

    /// Returns how much of the leading part has yet to come.
    final long missingBytes() {
        return pushBytes - arrivedBytes;
    }

    /// Takes the next part of the message, and returns whether that was the last.
    final boolean take(long address, long length) {
        put(arrivedBytes, address, length);
        return advance(length);
    }

    /// Notes that the next part is in place, and returns whether that was the last.
    final boolean advance(long length) {
        arrivedBytes += length;
        if (arrivedBytes < pushBytes) return false;
        end();
        return true;
    }

    /// Answers an announcement. With shared memory on both sides each copies half, so that two cores do the work.
    final void accept(Peer peer, int sendId, long sourceLocation) {
        Memory target = memory;
        if (peer.closed) {
            onAbort();
            return;
        }
        long targetLocation = Memory.NOT_SHARED;
        if (target != null && bytes >= Send.DIRECT_COPY_BYTES && isPlainCopy() && !peer.remote && expose(target)) {
            targetLocation = target.sharedLocation(at);
        }
        if (target == null) pushBytes = 0;
        else if (sourceLocation != Memory.NOT_SHARED) pushBytes = exposed == null ? 0 : bytes / 2 & -64;
        if (pushBytes > 0) {
            peer.outbox.notice(Frames.accept(peer.inbox.accepted.add(this)), sendId, pushBytes, targetLocation);
            if (pushBytes == bytes) return;
        }
        long rest = bytes - pushBytes;
        if (target != null && rest > 0) put(pushBytes, peer.link.reach(sourceLocation + pushBytes, rest), rest);
        peer.outbox.notice(Frames.RELEASE, sendId, 0);
        if (pushBytes == 0) end();
    }

    private boolean expose(Memory target) {
        SharedBlock block = target.sharedBlock();
        if (block != null && block.retain()) exposed = block;
        return exposed != null;
    }

    private void put(long offset, long address, long length) {
        if (memory == null) return;
        try {
            store(memory, at, offset, address, length);
        } catch (IllegalStateException e) {
            lose("could not be stored, because the receiving span has been closed", e);
        } catch (HocketException e) {
            lose(e);
        }
    }

    final void onAbort() {
        if (context().peers[source].closed) lose(context().departure(source));
        lose("was cut short, because its sender failed or closed the span", null);
        end();
    }

    private void end() {
        if (exposed != null) {
            exposed.release();
            exposed = null;
        }
        memory = null;
        if (trouble != null) fail(trouble);
        else succeed(null);
    }

    @Override
    final Status describeSuccess() {
        return engine.statuses.of(source, tag, bytes, type);
    }

    /// Returns the size of the message that was matched.
    final long bytes() {
        return bytes;
    }

    final void lose(String what, @Nullable Throwable cause) {
        lose(new HocketException(describe(what), cause));
    }

    private String describe(String what) {
        return "rank %d: the message from rank %d (tag %d) %s".formatted(context().rank, source, tag, what);
    }

    private void lose(HocketException cause) {
        memory = null;
        if (trouble == null) trouble = cause;
    }

    /// Fails and lets go of the target: at once, or when a peer that was told to write there has done so or is gone.
    /// The protocol runs on, so the object must not be used again.
    public final void abandon(HocketException cause) {
        if (isDone()) return;
        if (order != 0) context().unpost(this);
        lose(cause);
        if (exposed == null) fail(cause);
    }

    @Override
    protected final boolean poll() {
        return source >= 0 ? context().peers[source].poll() : engine.attend();
    }

    @Override
    protected final void withdraw() {
        if (order == 0) return;
        context().unpost(this);
        memory = null;
        succeed(CANCELLED);
    }

    @Override
    protected final void checkPeers() {
        if (isLastWord && !context().hasLeft(source)) return;
        HocketException silence = order == 0 ? null : context().silence(source);
        if (silence != null) abandon(silence);
    }

    @Override
    protected final String describeWait() {
        return "to receive from " + context().describe(source, tag);
    }

    @Override
    protected final String kind() {
        return "receive";
    }

    @Override
    final String describeNearMiss() {
        return context().describeFirstUnexpected();
    }

    /// Fails a posted receive that a lost peer might have served.
    final void checkForLoss() {
        HocketException loss = source < 0
                ? context().loss()
                : context().peers[source].lost ? context().departure(source) : null;
        if (loss != null) abandon(loss);
    }

    final boolean isWaitingInVain() {
        return order != 0 && context().silence(source) != null;
    }

    final Context context() {
        return Objects.requireNonNull(context);
    }
}
