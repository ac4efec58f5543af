package io.hocket.runtime.grid;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Span;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// A [Geometry] with a communicator of its own.
public final class CartesianGrid implements Grid {
    private final Comm comm;
    private final Geometry geometry;
    private final int rank;

    private CartesianGrid(Comm comm, Geometry geometry) {
        this.comm = comm;
        this.geometry = geometry;
        this.rank = comm.rank();
    }

    /// Implements [Comm#grid]. Bad arguments are refused before any collective call.
    public static Grid create(Comm parent, int[] dimensions, boolean[] periodic) {
        Geometry geometry = Geometry.of(parent.size(), dimensions, periodic);
        requireAgreement(parent, "the grid " + geometry);
        return new CartesianGrid(parent.duplicate(), geometry);
    }

    @Override
    public Grid subgrid(boolean... keep) {
        Geometry kept = geometry.keeping(keep);
        requireAgreement(comm, "the subgrid that keeps " + Arrays.toString(keep));
        return new CartesianGrid(comm.split(geometry.subgridOrigin(rank, keep), rank), kept);
    }

    /// Throws on every rank unless all of them ask for the same thing.
    private static void requireAgreement(Comm comm, String request) {
        byte[] mine = request.getBytes(StandardCharsets.US_ASCII);
        int width = (int) comm.allReduce(mine.length, Op.MAX);
        byte[] all = new byte[Math.multiplyExact(width, comm.size())];
        comm.allGather(Span.of(Arrays.copyOf(mine, width)), Span.of(all));
        String first = requestOf(0, all, width);
        for (int other = 1; other < comm.size(); other++) {
            String theirs = requestOf(other, all, width);
            if (!theirs.equals(first)) {
                throw new HocketException("rank %d: ranks disagree: rank 0 asks for %s, but rank %d asks for %s"
                        .formatted(comm.rank(), first, other, theirs));
            }
        }
    }

    private static String requestOf(int rank, byte[] all, int width) {
        return new String(all, rank * width, width, StandardCharsets.US_ASCII).trim(); // Drops the padding of zeros.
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
