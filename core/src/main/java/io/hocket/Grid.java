package io.hocket;

/// Ranks on a Cartesian grid, numbered with the last axis running fastest. Get one from [Comm#grid].
public interface Grid extends AutoCloseable {
    /// The two neighbours of a shift. Beyond the edge of an axis that does not wrap, a neighbour is
    /// [Messages#NO_RANK].
    ///
    /// @param source the rank whose data arrives here
    /// @param destination the rank that this one's data goes to
    record Shift(int source, int destination) {}

    /// Returns the grid's own communicator.
    Comm comm();

    /// Returns the extent along each axis.
    int[] dimensions();

    /// Returns this rank's coordinates.
    int[] coordinates();

    /// Returns a rank's coordinates.
    int[] coordinates(int rank);

    /// Returns the rank at these coordinates, which wrap around on a periodic axis.
    int rankAt(int... coordinates);

    /// Returns this rank's neighbours when all data moves `distance` steps along `axis`.
    Shift shift(int axis, int distance);

    /// Returns the grid through this rank that has only the axes marked in `keep`: its row, say. Collective.
    Grid subgrid(boolean... keep);

    /// Closes the grid's communicator.
    @Override
    void close();
}
