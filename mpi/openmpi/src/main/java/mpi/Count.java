package mpi;

import org.jspecify.annotations.Nullable;

/// A number of elements that may be too large for an `int`.
@SuppressWarnings({"rawtypes", "ComparableType"})
public final class Count implements Comparable {
    private long count;

    /// Creates a count.
    public Count(long count) {
        this.count = count;
    }

    /// Returns the number.
    public long getCount() {
        return count;
    }

    /// Sets the number.
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    @Override
    public int compareTo(Object other) {
        return Long.compare(count, ((Count) other).count);
    }
}
