package mpi;

/// The items of [MPI#LONG_INT]: a value and an index, for [MPI#MINLOC] and [MPI#MAXLOC].
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /// One item.
    public final class Data extends Struct.Data {
        /// Returns the value.
        public long getValue() {
            return getLong(value);
        }

        /// Returns the index.
        public int getIndex() {
            return getInt(index);
        }

        /// Sets the value.
        public void putValue(long v) {
            putLong(value, v);
        }

        /// Sets the index.
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
