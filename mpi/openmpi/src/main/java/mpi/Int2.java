package mpi;

/// The items of [MPI#INT2]: a value and an index, for [MPI#MINLOC] and [MPI#MAXLOC].
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /// One item.
    public final class Data extends Struct.Data {
        /// Returns the value.
        public int getValue() {
            return getInt(value);
        }

        /// Returns the index.
        public int getIndex() {
            return getInt(index);
        }

        /// Sets the value.
        public void putValue(int v) {
            putInt(value, v);
        }

        /// Sets the index.
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
