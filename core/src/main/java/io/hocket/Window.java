package io.hocket;

/// Memory of each rank that the others read and write without its taking part. Get one from [Comm#allocateWindow] or
/// [Comm#window]. Only Hocket implements this interface.
///
/// A place is a rank and an index among that rank's elements, whose type a call's spans must have. A write has
/// reached its place once [#flush], [#unlock] or [#fence] returns. Accumulations and atomic calls are atomic with
/// respect to each other, but not to [#put], [#get] or the owner's own access.
public interface Window extends AutoCloseable {
    /// Returns this rank's own elements.
    Span local();

    /// Returns the number of elements that `rank` has.
    long count(int rank);

    /// Copies `source` to a place, and returns when `source` may be reused.
    void put(Span source, int rank, long index);

    /// Fills `target` from a place.
    void get(Span target, int rank, long index);

    /// Starts a [#get]. A flush waits for it too.
    Request startGet(Span target, int rank, long index);

    /// Combines the elements at a place with `operand`, in that order.
    void accumulate(Span operand, int rank, long index, Op op);

    /// Like [#accumulate], and fills `previous` with what was there.
    void getAndAccumulate(Span operand, Span previous, int rank, long index, Op op);

    /// Adds to a `LONG` element, and returns what was there.
    long getAndAdd(long delta, int rank, long index);

    /// Sets a `LONG` element if it is `expected`, and returns what was there.
    long compareAndExchange(long expected, long value, int rank, long index);

    /// Waits until all that this rank has done to `rank`'s elements is done there.
    void flush(int rank);

    /// Flushes every rank.
    void flush();

    /// Flushes, and waits until every rank has done so. Collective.
    void fence();

    /// Waits until no other rank holds the lock on `rank`'s elements, and takes it. It keeps out only those who lock.
    void lock(int rank);

    /// Like [#lock], but shares the lock with other ranks that call this.
    void lockShared(int rank);

    /// Flushes `rank`, and gives up its lock.
    void unlock(int rank);

    /// Fences, and frees the window with any memory that it allocated. Collective; may be repeated.
    @Override
    void close();
}
