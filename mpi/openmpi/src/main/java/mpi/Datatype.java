package mpi;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.mpi.Data;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Reductions;
import io.hocket.mpi.TypeMap;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The layout of an item in a buffer.
///
/// Sizes, bounds and extents are counted in elements of the *base type*: the predefined type that this was derived
/// from, or bytes for a structure or a pair. Arguments that MPI gives in bytes are bytes.
public final class Datatype implements Freeable, Cloneable {
    final Type base;
    private final boolean predefined;
    private final Attributes attributes = new Attributes();
    private @Nullable TypeMap map;
    private String name;

    /// @param name empty unless it is predefined
    Datatype(@Nullable TypeMap map, Type base, String name) {
        this.map = map;
        this.base = base;
        this.name = name;
        this.predefined = !name.isEmpty();
    }

    TypeMap map() {
        if (map == null) throw ErrorClass.TYPE.error("the datatype is null");
        return map;
    }

    TypeMap checkedMap() throws MPIException {
        return map != null ? map : Errhandler.general().call(this::map);
    }

    Memory view(@Nullable Object buffer, int count) {
        return map().view(buffer, 0, count);
    }

    Memory numbers(@Nullable Object buffer, int count) {
        return Reductions.numbers(buffer, 0, count, map());
    }

    Data in(@Nullable Object buffer, int count) {
        return new Data(buffer, 0, count, map());
    }

    /// Returns the lower bound.
    public int getLb() throws MPIException {
        return elements(checkedMap().lowerBound());
    }

    /// Returns the distance from one item to the next.
    public int getExtent() throws MPIException {
        return elements(checkedMap().extent());
    }

    /// Returns where the data starts, whatever the bounds.
    public int getTrueLb() throws MPIException {
        return elements(checkedMap().trueLowerBound());
    }

    /// Returns the distance from the start of the data to its end, whatever the bounds.
    public int getTrueExtent() throws MPIException {
        return elements(checkedMap().trueExtent());
    }

    /// Returns the amount of data in an item.
    public int getSize() throws MPIException {
        return elements(checkedMap().size());
    }

    private int elements(long bytes) {
        long count = bytes / base.bytes();
        return count == (int) count ? (int) count : MPI.UNDEFINED;
    }

    /// Does nothing to a valid datatype, which can be used as soon as it is made.
    public void commit() throws MPIException {
        checkedMap();
    }

    @Override
    public void free() throws MPIException {
        if (predefined)
            throw Errhandler.general().raise(ErrorClass.TYPE.error("a predefined datatype cannot be freed"));
        map = null;
    }

    /// Returns whether this is [MPI#DATATYPE_NULL] or has been freed.
    public boolean isNull() {
        return map == null;
    }

    @Override
    public Datatype clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw e.unchecked();
        }
    }

    /// Returns a copy, with the same attributes.
    public Datatype dup() throws MPIException {
        Datatype copy = derive(same -> same);
        attributes.copyTo(copy.attributes);
        return copy;
    }

    /// Returns `count` items side by side.
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.repeated(count));
    }

    /// Returns `count` blocks whose starts lie `stride` items apart.
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.vector(count, blockLength, stride * old.extent()));
    }

    /// Returns `count` blocks whose starts lie `stride` bytes apart.
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return oldType.derive(old -> old.vector(count, blockLength, stride));
    }

    /// Returns blocks at displacements that are counted in items.
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return oldType.derive(old -> old.indexed(blockLengths, displacements, old.extent()));
    }

    /// Returns blocks at displacements that are counted in bytes.
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return oldType.derive(old -> old.indexed(blockLengths, displacements, 1));
    }

    /// Returns blocks of different types, at displacements that are counted in bytes.
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return MPI.BYTE.derive(_ -> TypeMap.struct(
                blockLengths,
                displacements,
                1,
                Arrays.stream(types)
                        .limit(blockLengths.length)
                        .map(Datatype::map)
                        .toArray(TypeMap[]::new)));
    }

    /// Returns the same data with other bounds, which are counted in bytes.
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return oldType.derive(old -> old.resized(lb, extent));
    }

    private Datatype derive(UnaryOperator<TypeMap> how) throws MPIException {
        return new Datatype(Errhandler.general().call(() -> how.apply(map())), base, "");
    }

    /// Sets the name.
    public void setName(String name) throws MPIException {
        this.name = name;
    }

    /// Returns the name, which at first is empty unless this is predefined.
    public String getName() throws MPIException {
        return name;
    }

    /// Returns a new key for attributes.
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /// Frees a key. The attributes that have it stay.
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.general().run(() -> Attributes.checked(keyval));
    }

    /// Sets an attribute.
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        Errhandler.general().run(() -> attributes.set(keyval, value));
    }

    /// Removes an attribute.
    public void deleteAttr(int keyval) throws MPIException {
        Errhandler.general().run(() -> attributes.delete(keyval));
    }

    /// Returns an attribute, or null.
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errhandler.general().<@Nullable Object>call(() -> attributes.get(keyval));
    }
}
