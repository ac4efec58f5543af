package io.hocket.runtime.grid;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.collectives.SpanCollectives;
import java.util.Arrays;

/// A [Geometry] with a communicator of its own.
public final class CartesianGrid implements Grid {
    /// Throws on every rank unless all of them are making the same request.
    interface Agreement {
        void require(Comm comm, String request);
    }

    private final Comm comm;
    private final Geometry geometry;
    private final Agreement agreement;
    private final int rank;

    private CartesianGrid(Comm comm, Geometry geometry, Agreement agreement) {
        this.comm = comm;
        this.geometry = geometry;
        this.agreement = agreement;
        this.rank = comm.rank();
    }

    /// Implements [Comm#grid]. Bad arguments are refused before any collective call.
    public static Grid create(Comm parent, int[] dimensions, boolean[] periodic) {
        return create(parent, dimensions, periodic, (comm, request) -> ((SpanCollectives) comm).agreeOn(request));
    }

    static Grid create(Comm parent, int[] dimensions, boolean[] periodic, Agreement agreement) {
        Geometry geometry = Geometry.of(parent.size(), dimensions, periodic);
        agreement.require(parent, "grid " + geometry);
        return new CartesianGrid(parent.duplicate(), geometry, agreement);
    }

    @Override
    public Grid subgrid(boolean... keep) {
        Geometry kept = geometry.keeping(keep);
        agreement.require(comm, "subgrid, keeping " + Arrays.toString(keep));
        return new CartesianGrid(comm.split(geometry.subgridOrigin(rank, keep), rank), kept, agreement);
    }

    @Override
    public Comm comm() {
        return comm;
    }

    @Override
    public int[] dimensions() {
        return geometry.dimensions();
    }

    @Override
    public int[] coordinates() {
        return geometry.coordinates(rank);
    }

    @Override
    public int[] coordinates(int rank) {
        return geometry.coordinates(rank);
    }

    @Override
    public int rankAt(int... coordinates) {
        return geometry.rankAt(coordinates);
    }

    @Override
    public Shift shift(int axis, int distance) {
        return geometry.shift(rank, axis, distance);
    }

    @Override
    public void close() {
        comm.close();
    }

    @Override
    public String toString() {
        return "grid " + geometry;
    }
}
