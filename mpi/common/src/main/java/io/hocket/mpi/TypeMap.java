package io.hocket.mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An MPI datatype: which bytes of a buffer an item has, and of which types. All places and sizes are in bytes.
/// Immutable. A derived map refers to those that it was made from, and is flattened only when data first moves.
public final class TypeMap {
    /// Copies of a map at a fixed distance.
    private record Piece(long at, long repeats, long stride, TypeMap of) {
        long lowest() {
            return Math.addExact(at, Math.min(0, Math.multiplyExact(repeats - 1, stride)));
        }

        long highest() {
            return Math.addExact(at, Math.max(0, Math.multiplyExact(repeats - 1, stride)));
        }

        boolean isOneRun() {
            return of.oneRun && (repeats == 1 || stride == of.size);
        }
    }

    /// The bounds that were set outright. Those stay in force in every derived map.
    private record Marks(@Nullable Long lower, @Nullable Long upper) {
        static final Marks NONE = new Marks(null, null);
    }

    /// Sees runs of elements of one type.
    public interface ElementVisitor {
        void visit(Type type, long count);
    }

    public static final TypeMap LOWER_BOUND = new TypeMap(List.of(), null, new Marks(0L, null));
    public static final TypeMap UPPER_BOUND = new TypeMap(List.of(), null, new Marks(null, 0L));

    @SuppressWarnings("EnumOrdinal")
    private static final TypeMap[] BASIC =
            Arrays.stream(Type.values()).map(TypeMap::new).toArray(TypeMap[]::new);

    private final List<Piece> pieces;
    private final Marks marks;
    private final Type type;
    private final boolean uniform;
    private final Unit unit;
    private final long size;
    private final long elements;
    private final long lower;
    private final long upper;
    private final long trueLower;
    private final long trueUpper;
    private final int alignment;
    private final boolean oneRun;
    private final boolean aligned;
    final Views views;
    private @Nullable Runs runs;

    private TypeMap(Type basic) {
        pieces = List.of();
        marks = Marks.NONE;
        type = basic;
        uniform = true;
        unit = Unit.NUMBER;
        size = basic.bytes();
        elements = 1;
        lower = 0;
        upper = size;
        trueLower = 0;
        trueUpper = size;
        alignment = basic.bytes();
        oneRun = true;
        aligned = true;
        views = new Views(this);
    }

    /// @param given the unit, or null for that of the pieces
    private TypeMap(List<Piece> all, @Nullable Unit given, Marks set) {
        List<Piece> full = new ArrayList<>();
        Long markedLower = null;
        Long markedUpper = null;
        for (Piece piece : all) {
            if (piece.repeats == 0) continue;
            if (piece.of.size != 0) full.add(piece);
            Marks inner = piece.of.marks;
            if (inner.lower != null) {
                markedLower =
                        Math.min(markedLower == null ? Long.MAX_VALUE : markedLower, piece.lowest() + inner.lower);
            }
            if (inner.upper != null) {
                markedUpper =
                        Math.max(markedUpper == null ? Long.MIN_VALUE : markedUpper, piece.highest() + inner.upper);
            }
        }
        pieces = full;
        marks = new Marks(set.lower != null ? set.lower : markedLower, set.upper != null ? set.upper : markedUpper);

        TypeMap first = full.isEmpty() ? null : full.getFirst().of;
        Type firstType = first == null ? Type.BYTE : first.type;
        Unit firstUnit = first == null ? Unit.NUMBER : first.unit;
        boolean sameType = true;
        boolean sameUnit = true;
        boolean joined = true;
        boolean whole = true;
        long bytes = 0;
        long count = 0;
        long low = full.isEmpty() ? 0 : Long.MAX_VALUE;
        long high = full.isEmpty() ? 0 : Long.MIN_VALUE;
        long trueLow = low;
        long trueHigh = high;
        int widest = 1;
        for (Piece piece : full) {
            TypeMap of = piece.of;
            sameType &= of.uniform && of.type == firstType;
            sameUnit &= of.unit == firstUnit;
            joined &= piece.isOneRun() && (bytes == 0 || piece.at + of.trueLower == trueHigh);
            whole &= of.aligned && ((piece.at | piece.stride) & (of.alignment - 1)) == 0;
            bytes = Math.addExact(bytes, Math.multiplyExact(piece.repeats, of.size));
            count += piece.repeats * of.elements;
            low = Math.min(low, piece.lowest() + of.lower);
            high = Math.max(high, piece.highest() + of.upper);
            trueLow = Math.min(trueLow, piece.lowest() + of.trueLower);
            trueHigh = Math.max(trueHigh, piece.highest() + of.trueUpper);
            widest = Math.max(widest, of.alignment);
        }
        uniform = sameType;
        type = sameType ? firstType : Type.BYTE;
        unit = given != null
                ? given
                : sameUnit && (sameType || firstUnit != Unit.NUMBER) && firstUnitHolds(full, sameType)
                        ? firstUnit
                        : Unit.MIXED;
        size = bytes;
        elements = count;
        trueLower = trueLow;
        trueUpper = trueHigh;
        alignment = widest;
        oneRun = joined;
        lower = marks.lower != null ? marks.lower : low;
        upper = marks.upper != null ? marks.upper : high + Math.floorMod(lower - high, widest);
        aligned = whole && extent() % widest == 0;
        views = new Views(this);
    }

    /// Pairs of ints beside pairs of doubles have one unit but no one reduction.
    private static boolean firstUnitHolds(List<Piece> pieces, boolean sameType) {
        return sameType || pieces.stream().noneMatch(piece -> piece.of.uniform);
    }

    @SuppressWarnings("EnumOrdinal")
    public static TypeMap of(Type type) {
        return BASIC[type.ordinal()];
    }

    /// Returns two elements as a C structure has them.
    public static TypeMap pair(Type first, Type second, Unit unit) {
        long at = Math.max(first.bytes(), second.bytes());
        return new TypeMap(List.of(new Piece(0, 1, 0, of(first)), new Piece(at, 1, 0, of(second))), unit, Marks.NONE);
    }

    public TypeMap repeated(int count) {
        return derive(List.of(block(0, count)));
    }

    public TypeMap vector(int count, int blockLength, long strideBytes) {
        return derive(List.of(new Piece(0, counted(count), strideBytes, repeated(blockLength))));
    }

    /// Returns blocks whose places are counted in units of `unitBytes`.
    public TypeMap indexed(int[] blockLengths, int[] places, long unitBytes) {
        TypeMap[] maps = new TypeMap[blockLengths.length];
        Arrays.fill(maps, this);
        return struct(blockLengths, places, unitBytes, maps);
    }

    public static TypeMap struct(int[] blockLengths, int[] places, long unitBytes, TypeMap[] maps) {
        if (places.length < blockLengths.length || maps.length < blockLengths.length) {
            throw ErrorClass.ARG.error("a datatype has %d block lengths, but %d displacements and %d types"
                    .formatted(blockLengths.length, places.length, maps.length));
        }
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < blockLengths.length; i++) pieces.add(maps[i].block(places[i] * unitBytes, blockLengths[i]));
        return derive(pieces);
    }

    public TypeMap resized(long lowerBound, long extent) {
        return new TypeMap(List.of(block(0, 1)), null, new Marks(lowerBound, lowerBound + extent));
    }

    private Piece block(long at, int length) {
        return new Piece(at, counted(length), extent(), this);
    }

    private static int counted(int count) {
        if (count < 0) throw ErrorClass.COUNT.error("a datatype cannot have the count or block length " + count);
        return count;
    }

    private static TypeMap derive(List<Piece> pieces) {
        try {
            return new TypeMap(pieces, null, Marks.NONE);
        } catch (ArithmeticException e) {
            throw ErrorClass.COUNT.error("the datatype would span more than 2^63 bytes", e);
        }
    }

    /// Returns the type that the elements travel as: their own, or `BYTE` if they have several.
    public Type type() {
        return type;
    }

    Unit unit() {
        return unit;
    }

    /// Returns the bytes of data in one item.
    public long size() {
        return size;
    }

    public long lowerBound() {
        return lower;
    }

    /// Returns the distance from one item to the next.
    public long extent() {
        return upper - lower;
    }

    public long trueLowerBound() {
        return trueLower;
    }

    public long trueExtent() {
        return trueUpper - trueLower;
    }

    /// Returns whether `count` items are one run of bytes.
    public boolean isGapless(long count) {
        return oneRun && (count <= 1 || extent() == size);
    }

    /// Returns whether every element lies at a multiple of its size.
    boolean isAligned() {
        return aligned;
    }

    /// Returns the runs of item after item. There must be some data.
    public Runs runs() {
        if (runs == null) {
            Runs.Builder builder = new Runs.Builder();
            addRuns(builder, 0);
            runs = builder.repeatedEvery(extent());
        }
        return runs;
    }

    private void addRuns(Runs.Builder builder, long at) {
        if (oneRun) {
            builder.add(at + trueLower, size);
            return;
        }
        for (Piece piece : pieces) {
            if (piece.isOneRun()) builder.add(at + piece.at + piece.of.trueLower, piece.repeats * piece.of.size);
            else for (long i = 0; i < piece.repeats; i++) piece.of.addRuns(builder, at + piece.at + i * piece.stride);
        }
    }

    /// Visits the elements of `count` items, in order.
    public void forEachElement(long count, ElementVisitor visitor) {
        if (uniform) {
            visitor.visit(type, count * elements);
            return;
        }
        for (long i = 0; i < count; i++) {
            for (Piece piece : pieces) piece.of.forEachElement(piece.repeats, visitor);
        }
    }

    /// Returns how many items `bytes` of data are, or -1 if they end within one.
    public long itemsIn(long bytes) {
        if (size == 0) return bytes == 0 ? 0 : -1;
        return bytes % size == 0 ? bytes / size : -1;
    }

    /// Returns how many elements `bytes` of data are, or -1 if they end within one.
    public long elementsIn(long bytes) {
        if (size == 0 || pieces.isEmpty()) return itemsIn(bytes);
        long count = bytes / size * elements;
        long rest = bytes % size;
        for (Piece piece : pieces) {
            if (rest < piece.repeats * piece.of.size) {
                long last = piece.of.elementsIn(rest);
                return last < 0 ? -1 : count + last;
            }
            rest -= piece.repeats * piece.of.size;
            count += piece.repeats * piece.of.elements;
        }
        return count;
    }

    /// Returns how many bytes the first `count` elements of item after item have.
    public long bytesOf(long count) {
        if (size == 0 || pieces.isEmpty()) return count * size;
        long bytes = count / elements * size;
        long rest = count % elements;
        for (Piece piece : pieces) {
            if (rest < piece.repeats * piece.of.elements) return bytes + piece.of.bytesOf(rest);
            rest -= piece.repeats * piece.of.elements;
            bytes += piece.repeats * piece.of.size;
        }
        return bytes;
    }

    /// Views `count` items of an array or a buffer, from its byte `offset` on, as elements of [#type].
    public Memory view(@Nullable Object buffer, long offset, long count) {
        return views.of(buffer, offset, count, false);
    }
}
