package io.hocket.mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Makes the spans of one datatype. A plain run of an array or of a heap buffer costs at most one small object. Any
/// other span is remembered for a while, because programs use the same few buffers again and again.
final class Views {
    private static final int SLOTS_OF_BASIC_TYPE = 1024;
    private static final int SLOTS_OF_DERIVED_TYPE = 16;
    private static final int PROBES = 4;
    private static final int MAX_KEPT_ELEMENTS = 128;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final Memory EMPTY = Spans.scratch(Type.BYTE, 0);

    private record View(Object buffer, long offset, long count, boolean asBytes, Memory memory) {
        boolean isOf(Object otherBuffer, long otherOffset, long otherCount, boolean otherAsBytes) {
            return isSame(buffer, otherBuffer)
                    && offset == otherOffset
                    && count == otherCount
                    && asBytes == otherAsBytes;
        }
    }

    private final TypeMap map;
    private final Type type;
    private final int shift;
    private final long size;
    private final long elements;
    /// The class of the arrays that items fill without gaps, if there is one.
    private final @Nullable Class<?> plainArray;

    /// Weak, so that no buffer outlives its use. Threads may race here, because a view is immutable.
    private WeakReference<@Nullable View[]> recent = new WeakReference<>(null);
    private final int slots;

    /// The last two spans that start a short array: a small call's input and output. Making them anew would delay its
    /// stores to shared memory behind those to the new objects. They are immutable too.
    private Memory latest = EMPTY;

    private Memory earlier = EMPTY;

    Views(TypeMap map) {
        this.map = map;
        this.type = map.type();
        this.shift = Integer.numberOfTrailingZeros(type.bytes());
        this.size = map.size();
        this.elements = size >> shift;
        this.slots = size == type.bytes() ? SLOTS_OF_BASIC_TYPE : SLOTS_OF_DERIVED_TYPE;
        boolean plain = map.isGapless(2) && map.trueLowerBound() == 0 && size > 0 && size <= Integer.MAX_VALUE;
        this.plainArray = plain ? Storage.arrayClassOf(type) : null;
    }

    /// @param asBytes whether the span's type is to be `BYTE`, whatever the datatype's
    Memory of(@Nullable Object buffer, long offset, long count, boolean asBytes) {
        if (buffer != null && buffer.getClass() == plainArray) {
            return ofArray(buffer, buffer, 0, Array.getLength(buffer), offset, count, asBytes);
        }
        // Every method of a Buffer is a virtual call, unless the JIT knows its kind.
        if (buffer instanceof ByteBuffer bytes) {
            if (!bytes.hasArray() || plainArray != byte[].class) return recall(buffer, offset, count, asBytes);
            return ofArray(buffer, bytes.array(), bytes.arrayOffset(), bytes.capacity(), offset, count, asBytes);
        }
        if (buffer instanceof Buffer slice && slice.hasArray() && slice.array().getClass() == plainArray) {
            return ofArray(buffer, slice.array(), slice.arrayOffset(), slice.capacity(), offset, count, asBytes);
        }
        return recall(buffer, offset, count, asBytes);
    }

    /// @param origin where `buffer`, of `capacity` elements, starts in its plain array
    private Memory ofArray(
            Object buffer, Object array, int origin, int capacity, long offset, long count, boolean asBytes) {
        long first = offset >> shift;
        long length = count * elements;
        boolean valid = (count | first) >>> 31 == 0 && first << shift == offset && first + length <= capacity;
        if (!valid || (asBytes && type != Type.BYTE)) return recall(buffer, offset, count, asBytes);
        if (origin + first == 0 && Array.getLength(array) <= MAX_KEPT_ELEMENTS) return startOf(array, (int) length);
        return Spans.ofArray(array, origin + (int) first, (int) length, type);
    }

    private Memory startOf(Object array, int length) {
        Memory one = latest;
        if (isSame(one.array(), array) && one.count() == length) return one;
        Memory other = earlier;
        if (isSame(other.array(), array) && other.count() == length) return other;
        Memory made = Spans.ofArray(array, 0, length, type);
        earlier = one;
        latest = made;
        return made;
    }

    private Memory recall(@Nullable Object buffer, long offset, long count, boolean asBytes) {
        if (buffer == null) return create(null, offset, count, asBytes);
        long key = System.identityHashCode(buffer) + offset + (count << Integer.SIZE);
        int hash = (int) ((key * GOLDEN_RATIO) >>> 40);
        @Nullable View[] views = recent.get();
        for (int probe = 0; views != null && probe < PROBES; probe++) {
            View view = views[(hash + probe) & (views.length - 1)];
            if (view == null) break;
            if (view.isOf(buffer, offset, count, asBytes)) return view.memory;
        }
        return remember(hash, new View(buffer, offset, count, asBytes, create(buffer, offset, count, asBytes)));
    }

    /// Takes a free slot, or else any one, so that buffers which are used in turn do not keep evicting each other.
    private Memory remember(int hash, View view) {
        @Nullable View[] views = recent.get();
        if (views == null) {
            views = new View[slots];
            recent = new WeakReference<>(views);
        }
        int probe = 0;
        while (probe < PROBES && views[(hash + probe) & (slots - 1)] != null) probe++;
        if (probe == PROBES) probe = ThreadLocalRandom.current().nextInt(PROBES);
        views[(hash + probe) & (slots - 1)] = view;
        return view.memory;
    }

    /// Buffers are equal by content.
    @SuppressWarnings("ReferenceEquality")
    static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return one == other;
    }

    private Memory create(@Nullable Object buffer, long offset, long count, boolean asBytes) {
        if (count < 0) throw ErrorClass.COUNT.error("the count is " + count + ", but must not be negative");
        if (count == 0 || size == 0) return EMPTY;
        if (buffer == null) throw ErrorClass.BUFFER.error("the buffer for " + count + " items is null");
        long reach;
        long bytes;
        try {
            reach = Math.multiplyExact(count - 1, map.extent());
            bytes = Math.multiplyExact(count, size);
        } catch (ArithmeticException e) {
            throw ErrorClass.COUNT.error(count + " items of the datatype span more than 2^63 bytes", e);
        }
        long low = offset + map.trueLowerBound() + Math.min(0, reach);
        long high = offset + map.trueLowerBound() + map.trueExtent() + Math.max(0, reach);
        Storage storage = Storage.of(buffer, low < 0);
        if (storage.origin() + low < 0 || high > storage.capacity()) {
            throw ErrorClass.BUFFER.error("%d items of the datatype need bytes %d to %d of the %s, which has %d"
                    .formatted(count, low, high - 1, buffer.getClass().getSimpleName(), storage.capacity()));
        }
        Type as = asBytes ? Type.BYTE : type;
        if (map.isGapless(count)) return storage.run(low, bytes, as, true);
        Memory whole = storage.run(low, high - low, as, map.isAligned());
        return Spans.ofRuns(whole, map.runs(), offset - low, bytes / as.bytes());
    }
}
