package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A C structure in a `ByteBuffer`. A subclass adds the fields, and gives a [Data] with a method for each.
///
/// Each `add` method returns the new field's offset in bytes, by which [Data] knows it. Fields follow each other with
/// no padding, unless [#setOffset] leaves some. The whole is padded to a multiple of its widest element.
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public abstract class Struct {
    private record Field(Datatype type, int offset, int length) {}

    private static final ByteBuffer NO_BUFFER = ByteBuffer.allocate(0);

    private final List<Field> fields = new ArrayList<>();
    private int end;
    private @Nullable Datatype type;
    private int extent;

    /// Creates a structure with no fields.
    public Struct() {}

    /// Returns the distance in bytes from one item to the next. No field can be added afterwards.
    public final int getExtent() throws MPIException {
        getType();
        return extent;
    }

    /// Returns the datatype. No field can be added afterwards.
    public final Datatype getType() throws MPIException {
        if (type != null) return type;
        Datatype made = Datatype.createStruct(
                fields.stream().mapToInt(Field::length).toArray(),
                fields.stream().mapToInt(Field::offset).toArray(),
                fields.stream().map(Field::type).toArray(Datatype[]::new));
        extent = made.getExtent();
        type = made;
        return made;
    }

    /// Returns a new object of the subclass's [Data].
    protected abstract Data newData();

    /// Views a buffer's first item.
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /// Views one of a buffer's items.
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return (T) dataAt(buffer, index * getExtent());
    }

    /// Views an array's first item.
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /// Views one of an array's items.
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    private Data dataAt(ByteBuffer buffer, int start) {
        Data data = newData();
        data.buffer = buffer;
        data.start = start;
        return data;
    }

    /// Puts the next field at this byte, which must not be before the end of the last.
    public final Struct setOffset(int offset) {
        if (offset < end)
            throw new IllegalArgumentException("the offset " + offset + " is within the fields, which end at " + end);
        end = offset;
        return this;
    }

    /// Adds a field of one `byte`.
    public final int addByte() {
        return addByte(1);
    }

    /// Adds a field of `length` `byte`s.
    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    /// Adds a field of one `char`.
    public final int addChar() {
        return addChar(1);
    }

    /// Adds a field of `length` `char`s.
    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    /// Adds a field of one `short`.
    public final int addShort() {
        return addShort(1);
    }

    /// Adds a field of `length` `short`s.
    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    /// Adds a field of one `int`.
    public final int addInt() {
        return addInt(1);
    }

    /// Adds a field of `length` `int`s.
    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    /// Adds a field of one `long`.
    public final int addLong() {
        return addLong(1);
    }

    /// Adds a field of `length` `long`s.
    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    /// Adds a field of one `float`.
    public final int addFloat() {
        return addFloat(1);
    }

    /// Adds a field of `length` `float`s.
    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    /// Adds a field of one `double`.
    public final int addDouble() {
        return addDouble(1);
    }

    /// Adds a field of `length` `double`s.
    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    /// Adds a field of one structure.
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /// Adds a field of `length` structures.
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /// Adds a field of one item of a datatype.
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /// Adds a field of `length` items of a datatype.
    public final int addData(Datatype type, int length) throws MPIException {
        type.commit();
        return add(type, length);
    }

    private int add(Datatype fieldType, int length) {
        if (type != null) throw new IllegalStateException("a field cannot be added to a structure that is in use");
        int offset = end;
        fields.add(new Field(fieldType, offset, length));
        end = Math.toIntExact(end + length * fieldType.map().extent());
        return offset;
    }

    /// One item in a buffer.
    @SuppressWarnings("ClassCanBeStatic")
    public abstract class Data {
        private ByteBuffer buffer = NO_BUFFER;
        private int start;

        /// Creates a view that [Struct#getData] then places.
        public Data() {}

        /// Returns a buffer that starts with this item.
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        /// Returns a field of one `byte`.
        protected final byte getByte(int field) {
            return buffer.get(start + field);
        }

        /// Returns an element of a field.
        protected final byte getByte(int field, int index) {
            return getByte(field + index);
        }

        /// Sets a field of one `byte`.
        protected final void putByte(int field, byte value) {
            buffer.put(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putByte(int field, int index, byte value) {
            putByte(field + index, value);
        }

        /// Returns a field of one `char`.
        protected final char getChar(int field) {
            return buffer.getChar(start + field);
        }

        /// Returns an element of a field.
        protected final char getChar(int field, int index) {
            return getChar(field + index * Character.BYTES);
        }

        /// Sets a field of one `char`.
        protected final void putChar(int field, char value) {
            buffer.putChar(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putChar(int field, int index, char value) {
            putChar(field + index * Character.BYTES, value);
        }

        /// Returns a field of one `short`.
        protected final short getShort(int field) {
            return buffer.getShort(start + field);
        }

        /// Returns an element of a field.
        protected final short getShort(int field, int index) {
            return getShort(field + index * Short.BYTES);
        }

        /// Sets a field of one `short`.
        protected final void putShort(int field, short value) {
            buffer.putShort(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putShort(int field, int index, short value) {
            putShort(field + index * Short.BYTES, value);
        }

        /// Returns a field of one `int`.
        protected final int getInt(int field) {
            return buffer.getInt(start + field);
        }

        /// Returns an element of a field.
        protected final int getInt(int field, int index) {
            return getInt(field + index * Integer.BYTES);
        }

        /// Sets a field of one `int`.
        protected final void putInt(int field, int value) {
            buffer.putInt(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putInt(int field, int index, int value) {
            putInt(field + index * Integer.BYTES, value);
        }

        /// Returns a field of one `long`.
        protected final long getLong(int field) {
            return buffer.getLong(start + field);
        }

        /// Returns an element of a field.
        protected final long getLong(int field, int index) {
            return getLong(field + index * Long.BYTES);
        }

        /// Sets a field of one `long`.
        protected final void putLong(int field, long value) {
            buffer.putLong(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putLong(int field, int index, long value) {
            putLong(field + index * Long.BYTES, value);
        }

        /// Returns a field of one `float`.
        protected final float getFloat(int field) {
            return buffer.getFloat(start + field);
        }

        /// Returns an element of a field.
        protected final float getFloat(int field, int index) {
            return getFloat(field + index * Float.BYTES);
        }

        /// Sets a field of one `float`.
        protected final void putFloat(int field, float value) {
            buffer.putFloat(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putFloat(int field, int index, float value) {
            putFloat(field + index * Float.BYTES, value);
        }

        /// Returns a field of one `double`.
        protected final double getDouble(int field) {
            return buffer.getDouble(start + field);
        }

        /// Returns an element of a field.
        protected final double getDouble(int field, int index) {
            return getDouble(field + index * Double.BYTES);
        }

        /// Sets a field of one `double`.
        protected final void putDouble(int field, double value) {
            buffer.putDouble(start + field, value);
        }

        /// Sets an element of a field.
        protected final void putDouble(int field, int index, double value) {
            putDouble(field + index * Double.BYTES, value);
        }

        /// Views a field of one structure.
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /// Views an element of a field of structures.
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct inner = struct;
            return (D) inner.dataAt(buffer, start + field + index * inner.extent);
        }

        /// Returns a buffer that starts with a field.
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return MPI.slice(buffer, start + field);
        }

        /// Returns a buffer that starts with an element of a field.
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return getBuffer(type, field + index * (int) type.checkedMap().extent());
        }
    }
}
