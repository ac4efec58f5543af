package mpi;

import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Runs;
import io.hocket.core.memory.Spans;
import io.hocket.mpi.Data;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.TypeMap;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Locale;
import java.util.Set;

/// Moves items between buffers and a file, through one view of it. Offsets are counted in the view's units.
final class FileAccess {
    private static final int CHUNK_BYTES = 1 << 20;
    /// Beyond any file, and low enough that no sum of positions overflows.
    private static final long LAST_BYTE = 1L << 62;

    private static final Set<String> REPRESENTATIONS = Set.of("native", "internal", "external32");

    private final FileChannel channel;
    private final long start;
    private final long unitBytes;
    private final long lastOffset;
    private final Runs runs;
    private final boolean swapped;

    FileAccess(FileChannel channel, long start, TypeMap unit, TypeMap pattern, String representation) {
        String name = representation.toLowerCase(Locale.ROOT);
        if (!REPRESENTATIONS.contains(name)) {
            throw ErrorClass.UNSUPPORTED_DATAREP.error(
                    "the data representation is \"" + representation + "\", not native, internal or external32");
        }
        if (start < 0 || unit.size() == 0 || pattern.size() % unit.size() != 0 || pattern.trueLowerBound() < 0) {
            throw ErrorClass.ARG.error(
                    "a view starts at no negative byte, and its file type is made of whole elementary types");
        }
        if (pattern.size() > 0 && pattern.extent() <= 0) {
            throw ErrorClass.TYPE.error("a view's file type needs a positive extent, not " + pattern.extent());
        }
        this.channel = channel;
        this.start = start;
        this.unitBytes = unit.size();
        long unitsInPattern = Math.max(1, pattern.size() / unitBytes);
        long reach = Math.max(unitBytes, Math.max(unit.extent(), Math.ceilDiv(pattern.extent(), unitsInPattern)));
        this.lastOffset = Math.max(0, LAST_BYTE - start) / reach;
        this.runs = (pattern.size() == 0 ? unit : pattern).runs(); // A rank with no data may have an empty pattern.
        this.swapped = name.equals("external32") && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    }

    long unitsIn(long bytes) {
        return bytes / unitBytes;
    }

    long unitsOf(Data data) {
        long bytes = data.bytes().bytes();
        if (bytes % unitBytes != 0) {
            throw ErrorClass.TYPE.error(
                    "%d bytes are not a whole number of the view's units of %d".formatted(bytes, unitBytes));
        }
        return bytes / unitBytes;
    }

    long byteOffset(long offset) {
        return start + runs.locate(bytesBefore(offset));
    }

    private long bytesBefore(long offset) {
        if (offset < 0) throw ErrorClass.ARG.error("the offset " + offset + " is before the start of the view");
        if (offset > lastOffset)
            throw ErrorClass.ARG.error("the offset " + offset + " is beyond byte 2^62 of the file");
        return offset * unitBytes;
    }

    /// Returns the first offset that is not within the file.
    long end() throws IOException {
        long size = channel.size();
        long low = 0;
        for (long high = size / unitBytes + 1; low < high; ) {
            long middle = (low + high) >>> 1;
            if (byteOffset(middle) >= size) high = middle;
            else low = middle + 1;
        }
        return low;
    }

    /// Returns the number of bytes.
    long write(long offset, Data data) throws IOException {
        Memory items = Memory.readable(data.bytes());
        return move(true, offset, swapped ? swap(Spans.copyOf(items), data) : items);
    }

    /// Returns the number of bytes, which is short at the end of the file.
    long read(long offset, Data data) throws IOException {
        Memory items = Memory.writable(data.bytes());
        if (!swapped) return move(false, offset, items);
        Memory raw = Spans.scratch(Type.BYTE, items.bytes());
        long bytes = move(false, offset, raw);
        Memory.copy(swap(raw, data), 0, items, 0, bytes);
        return bytes;
    }

    private long move(boolean write, long offset, Memory items) throws IOException {
        long first = bytesBefore(offset);
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, items.bytes()));
        Memory staged = Memory.writable(Span.of(MemorySegment.ofBuffer(chunk), Type.BYTE));
        long done = 0;
        while (done < items.bytes()) {
            int length =
                    (int) Math.min(Math.min(chunk.capacity(), items.bytes() - done), runs.adjacentBytes(first + done));
            long position = start + runs.locate(first + done);
            chunk.clear().limit(length);
            if (write) Memory.copy(items, done, staged, 0, length);
            int moved = write ? channel.write(chunk, position) : channel.read(chunk, position);
            if (moved < 0) break;
            if (!write) Memory.copy(staged, 0, items, done, moved);
            done += moved;
        }
        return done;
    }

    /// Reverses the bytes of each element of scratch memory.
    private static Memory swap(Memory packed, Data shape) {
        MemorySegment bytes = packed.segment().orElseThrow();
        long[] at = {0};
        shape.map().forEachElement(shape.count(), (type, count) -> {
            for (long i = 0; i < count; i++, at[0] += type.bytes()) {
                for (long low = at[0], high = low + type.bytes() - 1; low < high; low++, high--) {
                    byte kept = bytes.get(ValueLayout.JAVA_BYTE, low);
                    bytes.set(ValueLayout.JAVA_BYTE, low, bytes.get(ValueLayout.JAVA_BYTE, high));
                    bytes.set(ValueLayout.JAVA_BYTE, high, kept);
                }
            }
        });
        return packed;
    }
}
