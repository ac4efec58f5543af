package io.hocket.mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Items of a datatype in a program's buffer.
///
/// @param offset the byte of the buffer at which they start
public record Data(@Nullable Object buffer, long offset, long count, TypeMap map) {
    /// Views the items with their own type.
    public Memory typed() {
        return map.views.of(buffer, offset, count, false);
    }

    /// Views the items as bytes, for a call in which other ranks may give other types.
    public Memory bytes() {
        return map.views.of(buffer, offset, count, true);
    }

    public Data times(int factor) {
        return new Data(buffer, offset, count * factor, map);
    }

    /// Returns `length` items from item `first` on.
    public Data block(long first, long length) {
        return new Data(buffer, offset + first * map.extent(), length, map);
    }

    /// Returns a block like this one for each of `ranks`, side by side.
    public Data[] blocks(int ranks) {
        Data[] blocks = new Data[ranks];
        for (int i = 0; i < ranks; i++) blocks[i] = block(i * count, count);
        return blocks;
    }

    public Data[] blocks(int @Nullable [] counts, int @Nullable [] firsts, int ranks) {
        int[] lengths = oneForEach(counts, ranks, "counts");
        int[] places = oneForEach(firsts, ranks, "displacements");
        Data[] blocks = new Data[ranks];
        for (int i = 0; i < ranks; i++) blocks[i] = block(places[i], lengths[i]);
        return blocks;
    }

    /// Returns this for each of `ranks`.
    public Data[] forAll(int ranks) {
        Data[] same = new Data[ranks];
        Arrays.fill(same, this);
        return same;
    }

    public static int[] oneForEach(int @Nullable [] values, int ranks, String what) {
        if (values != null && values.length >= ranks) return values;
        throw ErrorClass.ARG.error("the call needs %s for %d ranks, but has %s"
                .formatted(what, ranks, values == null ? "null" : values.length));
    }

    /// Returns how many bytes the items have without their gaps.
    public int packedBytes() {
        if (count < 0 || (count > 0 && map.size() > Integer.MAX_VALUE / count)) {
            throw ErrorClass.COUNT.error("%d items of %d bytes cannot be packed".formatted(count, map.size()));
        }
        return (int) (count * map.size());
    }

    /// Copies the items to `packed` at `position`, and returns the position after them.
    public int packInto(Object packed, int position) {
        Memory items = typed();
        Memory.copy(items, 0, room(packed, position, items.bytes()), 0, items.bytes());
        return position + (int) items.bytes();
    }

    /// Fills the items from `packed` at `position`, and returns the position after them.
    public int unpackFrom(Object packed, int position) {
        Memory items = Memory.writable(typed());
        Memory.copy(room(packed, position, items.bytes()), 0, items, 0, items.bytes());
        return position + (int) items.bytes();
    }

    private static Memory room(Object packed, int position, long bytes) {
        Storage storage = Storage.of(packed, false);
        if (position < 0 || bytes > storage.capacity() - position) {
            throw ErrorClass.TRUNCATE.error("%d bytes from position %d do not fit in the packed buffer of %d"
                    .formatted(bytes, position, storage.capacity()));
        }
        return storage.run(position, bytes, Type.BYTE, false);
    }
}
