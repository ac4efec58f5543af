package mpi;

/// The items of [MPI#SHORT_INT]: a value and an index, for [MPI#MINLOC] and [MPI#MAXLOC].
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /// One item.
    public final class Data extends Struct.Data {
        /// Returns the value.
        public short getValue() {
            return getShort(value);
        }

        /// Returns the index.
        public int getIndex() {
            return getInt(index);
        }

        /// Sets the value.
        public void putValue(short v) {
            putShort(value, v);
        }

        /// Sets the index.
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
