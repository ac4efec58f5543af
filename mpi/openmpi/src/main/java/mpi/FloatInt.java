package mpi;

/// The items of [MPI#FLOAT_INT]: a value and an index, for [MPI#MINLOC] and [MPI#MAXLOC].
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /// One item.
    public final class Data extends Struct.Data {
        /// Returns the value.
        public float getValue() {
            return getFloat(value);
        }

        /// Returns the index.
        public int getIndex() {
            return getInt(index);
        }

        /// Sets the value.
        public void putValue(float v) {
            putFloat(value, v);
        }

        /// Sets the index.
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
