package mpi;

/// The items of [MPI#DOUBLE_INT]: a value and an index, for [MPI#MINLOC] and [MPI#MAXLOC].
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index = addInt();

    DoubleInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /// One item.
    public final class Data extends Struct.Data {
        /// Returns the value.
        public double getValue() {
            return getDouble(value);
        }

        /// Returns the index.
        public int getIndex() {
            return getInt(index);
        }

        /// Sets the value.
        public void putValue(double v) {
            putDouble(value, v);
        }

        /// Sets the index.
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
