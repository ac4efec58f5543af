package mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.mpi.Data;
import io.hocket.mpi.Reductions;
import io.hocket.mpi.TypeMap;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The layout of an item in an array. All its elements have one *base type*, in which everything here is counted.
public abstract class Datatype implements Freeable {
    /// MPJ Express numbers the base types from 1 in this order, with `PACKED` and the two bounds before `OBJECT`.
    private static final List<Type> NUMBERED =
            List.of(Type.BYTE, Type.CHAR, Type.SHORT, Type.BOOLEAN, Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE);
    private static final int OBJECT_NUMBER = 12;

    private static final class Made extends Datatype {
        Made(TypeMap map, Type base) {
            super(map, base);
        }
    }

    /// The number that MPJ Express gives the base type.
    public int baseType;

    final TypeMap map;
    private final Type base;
    private final int baseBytes;

    /// Creates a datatype with no elements.
    public Datatype() {
        this(TypeMap.of(Type.BYTE).repeated(0), Type.BYTE);
    }

    private Datatype(TypeMap map, Type base) {
        this.map = map;
        this.base = base;
        this.baseBytes = base.bytes();
        this.baseType = base == Type.OBJECT ? OBJECT_NUMBER : NUMBERED.indexOf(base) + 1;
    }

    static Datatype of(TypeMap map) {
        return new Made(map, map.type());
    }

    Data in(@Nullable Object buffer, int offset, int count) {
        return new Data(buffer, (long) offset * baseBytes, count, map);
    }

    /// Returns whether the items are [Encoded]. The calls on messages ask this so that they need no [Data] otherwise.
    boolean encodes(@Nullable Object buffer) {
        return Encoded.applies(buffer, map);
    }

    Memory view(@Nullable Object buffer, int offset, int count) {
        return map.view(buffer, (long) offset * baseBytes, count);
    }

    Memory outgoing(@Nullable Object buffer, int offset, int count) {
        return encodes(buffer) ? Encoded.outgoing(in(buffer, offset, count)) : view(buffer, offset, count);
    }

    Memory numbers(@Nullable Object buffer, int offset, int count) {
        return Reductions.numbers(buffer, (long) offset * baseBytes, count, map);
    }

    /// Returns what a status needs to count the items of a receive: nothing, if each is one element.
    @Nullable
    Data toCount(int count) {
        return map.size() == baseBytes ? null : in(null, 0, count);
    }

    /// Returns [#baseType].
    public int getType() {
        return baseType;
    }

    /// Returns the size of the base type in bytes.
    public int getByteSize() {
        return base.bytes();
    }

    /// Returns the distance from one item to the next.
    public int Extent() throws MPIException {
        return elements(map.extent());
    }

    /// Returns the number of elements in an item.
    public int Size() throws MPIException {
        return elements(map.size());
    }

    /// Returns the lower bound.
    public int Lb() throws MPIException {
        return elements(map.lowerBound());
    }

    /// Returns the upper bound.
    public int Ub() throws MPIException {
        return elements(map.lowerBound() + map.extent());
    }

    private int elements(long bytes) {
        return Math.toIntExact(bytes / base.bytes());
    }

    /// Does nothing: a datatype can be used as soon as it is made.
    public void Commit() throws MPIException {}

    @Override
    public void free() {}

    /// Does nothing. Being empty, it costs the garbage collector nothing.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}

    /// Returns `count` items side by side.
    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return oldtype.derive(old -> old.repeated(count));
    }

    /// Returns `count` blocks whose starts lie `stride` items apart.
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return oldtype.derive(old -> old.vector(count, blocklength, stride * old.extent()));
    }

    /// Returns `count` blocks whose starts lie `stride` elements apart.
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return oldtype.derive(old -> old.vector(count, blocklength, (long) stride * oldtype.getByteSize()));
    }

    /// Returns blocks at displacements that are counted in items.
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return oldtype.derive(old -> old.indexed(blocklengths, displacements, old.extent()));
    }

    /// Returns blocks at displacements that are counted in elements.
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return oldtype.derive(old -> old.indexed(blocklengths, displacements, oldtype.getByteSize()));
    }

    /// Returns blocks of datatypes that have one base type, at displacements that are counted in elements. [MPI#LB] and
    /// [MPI#UB] set the bounds.
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        List<Datatype> used = Arrays.stream(types).limit(blocklengths.length).toList();
        List<Type> bases = used.stream()
                .filter(type -> type.map.size() > 0)
                .map(type -> type.base)
                .distinct()
                .toList();
        if (bases.size() > 1)
            throw new MPIException("the types of a Struct must have one base type, but have " + bases);
        Type base = bases.isEmpty() ? Type.BYTE : bases.getFirst();
        TypeMap[] maps = used.stream().map(type -> type.map).toArray(TypeMap[]::new);
        return new Made(
                MPIException.around(() -> TypeMap.struct(blocklengths, displacements, base.bytes(), maps)), base);
    }

    private Datatype derive(UnaryOperator<TypeMap> how) {
        return new Made(MPIException.around(() -> how.apply(map)), base);
    }
}
