package io.hocket.transport.udp;

import io.hocket.core.memory.Native;
import io.hocket.core.os.Linux;
import io.hocket.shaded.agrona.DirectBuffer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/// Frames in a row, in native memory that grows as needed, and in the form in which they cross the network.
///
///     offset  little-endian  holds
///          0  int            sequence: how many frames and marks the link has carried before, on both lanes
///          4  int            the payload's length, or else a mark
///          8  3 longs        header words
///         32  bytes          the payload, padded to 8 bytes
final class FrameQueue {
    static final int HEADER_BYTES = 32;
    static final int MAX_PAYLOAD_BYTES = 512 * 1024;

    // Marks are the transport's own frames. The receiver confirms the last two.
    static final int LEAVING = -1;
    static final int CONFIRM = -2;
    static final int CLOSED = -3;

    private static final int FIRST_CAPACITY_BYTES = 4096;
    private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);

    private ByteBuffer view = NOTHING;
    private long base;
    private int start;
    private int end;

    static int frameBytes(int length) {
        return HEADER_BYTES + ((Math.max(length, 0) + 7) & -8);
    }

    int size() {
        return end - start;
    }

    /// Returns the address of room for `bytes` at the end. This may move what is queued.
    long reserve(int bytes) {
        if (start == end) clear();
        if (end + bytes > view.capacity()) makeRoom(size() + bytes);
        return base + end;
    }

    private void makeRoom(int bytes) {
        long target = base;
        int capacity = view.capacity();
        if (bytes > capacity) {
            capacity = Math.max(bytes, Math.clamp(2L * capacity, FIRST_CAPACITY_BYTES, MAX_PAYLOAD_BYTES));
            target = Linux.allocate(capacity);
        }
        MemorySegment moved = MemorySegment.ofAddress(target).reinterpret(capacity);
        MemorySegment.copy(MemorySegment.ofAddress(base + start).reinterpret(size()), 0, moved, 0, size());
        end = size();
        start = 0;
        if (target == base) return;
        Linux.free(base);
        base = target;
        view = moved.asByteBuffer();
    }

    /// Completes the frame for which room was reserved.
    void append(int sequence, int length, long first, long second, long third) {
        long frame = base + end;
        Native.putLong(frame, (long) length << 32 | Integer.toUnsignedLong(sequence));
        Native.putLong(frame + 8, first);
        Native.putLong(frame + 16, second);
        Native.putLong(frame + 24, third);
        if (length > 0 && length % 8 != 0) { // The padding must not show what this memory held before.
            long last = frame + HEADER_BYTES + (length & -8);
            Native.putLong(last, Native.getLong(last) & ~(-1L << (Byte.SIZE * (length % 8))));
        }
        end += frameBytes(length);
    }

    void append(DirectBuffer frames, int offset, int bytes) {
        reserve(bytes);
        frames.getBytes(offset, view.limit(view.capacity()), end, bytes);
        end += bytes;
    }

    /// Returns the address of the first frame.
    long head() {
        return base + start;
    }

    /// Returns the length of the frame at `offset`, whose header must be here.
    int lengthAt(int offset) {
        return (int) (Native.getLong(head() + offset) >> 32);
    }

    /// Returns whether the first frame is whole, and has this sequence.
    boolean starts(int sequence) throws ProtocolException {
        return size() >= HEADER_BYTES && size() >= headBytes() && (int) Native.getLong(head()) == sequence;
    }

    private int headBytes() throws ProtocolException {
        int length = lengthAt(0);
        if (length < CLOSED || length > MAX_PAYLOAD_BYTES)
            throw new ProtocolException("a frame claims " + length + " bytes");
        return frameBytes(length);
    }

    void drop(int bytes) {
        start += bytes;
    }

    /// Reads what is missing of the first frame, and whatever more there is room for. A large frame gets room for just
    /// one header more, so that little is ever moved. Returns as `read` does.
    int readFrom(SocketChannel channel) throws IOException {
        reserve(HEADER_BYTES + (size() < HEADER_BYTES ? 0 : Math.max(0, headBytes() - size())));
        int bytes = channel.read(view.limit(view.capacity()).position(end));
        if (bytes > 0) end += bytes;
        return bytes;
    }

    boolean hasWholeFrame() throws ProtocolException {
        return size() >= HEADER_BYTES && size() >= headBytes();
    }

    /// Returns whether anything went.
    boolean writeTo(SocketChannel channel) throws IOException {
        int bytes = channel.write(view.limit(end).position(start));
        start += bytes;
        return bytes > 0;
    }

    void clear() {
        start = 0;
        end = 0;
    }

    void free() {
        Linux.free(base);
        base = 0;
        view = NOTHING;
        clear();
    }
}
