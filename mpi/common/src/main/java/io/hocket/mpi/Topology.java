package io.hocket.mpi;

import io.hocket.Blocks;
import io.hocket.Grid;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.runtime.grid.Geometry;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Which ranks of a communicator are neighbours. Ranks are never reordered.
public sealed interface Topology {
    /// Returns the ranks that `rank` receives from, of which some may be [io.hocket.Messages#NO_RANK].
    int[] sources(int rank);

    default int[] destinations(int rank) {
        return sources(rank);
    }

    /// A grid.
    final class Cartesian implements Topology {
        private final Geometry geometry;
        private final int nodes;

        private Cartesian(Geometry geometry) {
            this.geometry = geometry;
            this.nodes = nodesOf(geometry.dimensions());
        }

        public static Cartesian of(int[] dimensions, boolean[] periodic) {
            if (periodic.length < dimensions.length) {
                throw ErrorClass.ARG.error(
                        "a grid has %d dimensions but %d periods".formatted(dimensions.length, periodic.length));
            }
            return new Cartesian(
                    Geometry.of(nodesOf(dimensions), dimensions, Arrays.copyOf(periodic, dimensions.length)));
        }

        private static int nodesOf(int[] dimensions) {
            long nodes = 1;
            for (int extent : dimensions) {
                nodes *= extent;
                if (extent < 1 || nodes > Integer.MAX_VALUE) {
                    throw ErrorClass.DIMS.error("a grid cannot have the dimensions " + Arrays.toString(dimensions));
                }
            }
            return (int) nodes;
        }

        /// Fills in the zeros among `dimensions`, as evenly as possible.
        public static void fillIn(int nodes, int[] dimensions) {
            if (nodes < 1) throw ErrorClass.DIMS.error("a grid cannot have " + nodes + " nodes");
            int[] filled = checked(
                            ErrorClass.DIMS, () -> Geometry.of(nodes, dimensions, new boolean[dimensions.length]))
                    .dimensions();
            System.arraycopy(filled, 0, dimensions, 0, filled.length);
        }

        /// Returns the communicator of the nodes, and null to other ranks. Collective.
        public @Nullable Endpoint layOut(Endpoint ranks) {
            ranks.agreeOn(
                    "createCart of " + Arrays.toString(dimensions()) + ", periodic " + Arrays.toString(periodic()));
            return ranks.firstRanks(nodes);
        }

        public int nodes() {
            return nodes;
        }

        public int[] dimensions() {
            return geometry.dimensions();
        }

        public boolean[] periodic() {
            return geometry.periodic();
        }

        public int[] coordinates(int rank) {
            return checked(ErrorClass.RANK, () -> geometry.coordinates(rank));
        }

        public int rankAt(int[] coordinates) {
            int axes = Math.min(coordinates.length, dimensions().length);
            return checked(ErrorClass.ARG, () -> geometry.rankAt(Arrays.copyOf(coordinates, axes)));
        }

        public Grid.Shift shift(int rank, int axis, int distance) {
            return checked(ErrorClass.DIMS, () -> geometry.shift(rank, axis, distance));
        }

        public Cartesian keeping(boolean[] keep) {
            return new Cartesian(checked(ErrorClass.DIMS, () -> geometry.keeping(oneForEachAxis(keep))));
        }

        /// Returns the communicator of this rank's subgrid. Collective.
        public Endpoint split(Endpoint endpoint, boolean[] keep) {
            int origin = geometry.subgridOrigin(endpoint.rank(), oneForEachAxis(keep));
            return Objects.requireNonNull(endpoint.split(true, origin, 0));
        }

        private boolean[] oneForEachAxis(boolean[] flags) {
            return Arrays.copyOf(flags, Math.min(flags.length, dimensions().length));
        }

        @Override
        public int[] sources(int rank) {
            int[] neighbours = new int[2 * dimensions().length];
            for (int axis = 0; 2 * axis < neighbours.length; axis++) {
                Grid.Shift shift = geometry.shift(rank, axis, 1);
                neighbours[2 * axis] = shift.source();
                neighbours[2 * axis + 1] = shift.destination();
            }
            return neighbours;
        }

        private static <T> T checked(ErrorClass errorClass, Supplier<T> arithmetic) {
            try {
                return arithmetic.get();
            } catch (HocketException e) {
                throw errorClass.error(String.valueOf(e.getMessage()), e);
            }
        }
    }

    /// A graph that every rank knows.
    ///
    /// @param index for each node, how many edges it and those before it have
    @SuppressWarnings("ArrayRecordComponent")
    record Graph(int[] index, int[] edges, boolean symmetric) implements Topology {
        public static Graph of(int[] index, int[] edges) {
            int total = 0;
            for (int end : index) {
                if (end < total || end > edges.length) {
                    throw ErrorClass.ARG.error(
                            "the index %s does not fit %d edges".formatted(Arrays.toString(index), edges.length));
                }
                total = end;
            }
            int[] ends = ranks(edges, total, index.length);
            return new Graph(index.clone(), ends, isSymmetric(index, ends));
        }

        @Override
        public int[] sources(int rank) {
            if (rank < 0 || rank >= index.length) {
                throw ErrorClass.RANK.error("there is no rank %d in a graph of %d".formatted(rank, index.length));
            }
            return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
        }

        /// Returns whether each edge has one back, as a collective among neighbours needs.
        private static boolean isSymmetric(int[] index, int[] edges) {
            long[] out = new long[edges.length];
            long[] back = new long[edges.length];
            for (int node = 0, edge = 0; edge < edges.length; edge++) {
                while (edge >= index[node]) node++;
                out[edge] = (long) node << Integer.SIZE | edges[edge];
                back[edge] = (long) edges[edge] << Integer.SIZE | node;
            }
            Arrays.sort(out);
            Arrays.sort(back);
            return Arrays.equals(out, back);
        }

        @Override
        public int[] destinations(int rank) {
            if (symmetric) return sources(rank);
            throw ErrorClass.TOPOLOGY.error("a collective among neighbours needs an edge back for each edge of the"
                    + " graph. For edges that go one way, use createDistGraph");
        }

        /// Returns the communicator of the nodes, and null to other ranks. Collective.
        public @Nullable Endpoint layOut(Endpoint ranks) {
            ranks.agreeOn("createGraph of %d nodes and %d edges, with hash %x"
                    .formatted(index.length, edges.length, Arrays.deepHashCode(new int[][] {index, edges})));
            return ranks.firstRanks(index.length);
        }
    }

    /// One rank's edges of a graph.
    @SuppressWarnings("ArrayRecordComponent")
    record Distributed(int[] from, int[] fromWeights, int[] to, int[] toWeights, boolean weighted) implements Topology {
        /// The words of an edge as it is sent: whether it goes out, its other end, and its weight.
        private static final int EDGE_WORDS = 3;

        /// Returns the graph of a rank that knows its own edges. Collective.
        public static Distributed adjacent(
                Endpoint endpoint, int[] from, int @Nullable [] fromWeights, int[] to, int @Nullable [] toWeights) {
            Distributed graph = new Distributed(
                    ranks(from, from.length, endpoint.size()),
                    weights(fromWeights, from.length),
                    ranks(to, to.length, endpoint.size()),
                    weights(toWeights, to.length),
                    fromWeights != null || toWeights != null);
            graph.checkBothEnds(endpoint);
            return graph;
        }

        /// Fails on every rank if only one end knows of some edge, along which a collective would wait for ever.
        private void checkBothEnds(Endpoint endpoint) {
            int size = endpoint.size();
            int[] outgoing = new int[size];
            int[] unexpected = new int[size];
            for (int rank : to) outgoing[rank]++;
            endpoint.agreeOn("createDistGraphAdjacent");
            endpoint.comm().allToAll(Span.of(outgoing), Span.of(unexpected));
            for (int rank : from) unexpected[rank]--;
            long own = IntStream.range(0, size)
                    .filter(rank -> unexpected[rank] != 0)
                    .mapToLong(rank -> (long) rank * size + endpoint.rank())
                    .findFirst()
                    .orElse(-1);
            long edge = endpoint.comm().allReduce(own, Op.MAX);
            if (edge < 0) return;
            throw ErrorClass.TOPOLOGY.error("the ranks disagree on how many edges go from rank %d to rank %d"
                    .formatted(edge / size, edge % size));
        }

        /// Tells both ends of each edge that this rank knows, and returns what this rank was told. Collective.
        public static Distributed gather(
                Endpoint endpoint, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
            int size = endpoint.size();
            int total = 0;
            for (int degree : Arrays.copyOf(Data.oneForEach(degrees, sources.length, "degrees"), sources.length)) {
                total += degree;
                if (degree < 0 || total < 0) throw ErrorClass.ARG.error("a node cannot have " + degree + " edges");
            }
            int[] starts = ranks(sources, sources.length, size);
            int[] ends = ranks(destinations, total, size);
            int[] costs = weights(weights, total);
            IntStream.Builder[] told = new IntStream.Builder[size];
            Arrays.setAll(told, _ -> IntStream.builder());
            for (int i = 0, edge = 0; i < starts.length; i++) {
                for (int left = degrees[i]; left > 0; left--, edge++) {
                    told[starts[i]].add(1).add(ends[edge]).add(costs[edge]);
                    told[ends[edge]].add(0).add(starts[i]).add(costs[edge]);
                }
            }
            int[] edges = deliver(
                    endpoint,
                    Arrays.stream(told).map(each -> each.build().toArray()).toList());
            return new Distributed(
                    column(edges, 0, 1),
                    column(edges, 0, 2),
                    column(edges, 1, 1),
                    column(edges, 1, 2),
                    weights != null);
        }

        private static int[] deliver(Endpoint endpoint, List<int[]> outgoing) {
            long[] sent = outgoing.stream().mapToLong(words -> words.length).toArray();
            long[] received = new long[sent.length];
            endpoint.comm().allToAll(Span.of(sent), Span.of(received));
            int[] incoming = new int[(int) Arrays.stream(received).sum()];
            int[] flat = outgoing.stream().flatMapToInt(Arrays::stream).toArray();
            endpoint.comm().allToAll(Span.of(flat), Blocks.of(sent), Span.of(incoming), Blocks.of(received));
            return incoming;
        }

        private static int[] column(int[] edges, int outwards, int word) {
            return IntStream.range(0, edges.length / EDGE_WORDS)
                    .filter(edge -> edges[EDGE_WORDS * edge] == outwards)
                    .map(edge -> edges[EDGE_WORDS * edge + word])
                    .toArray();
        }

        private static int[] weights(int @Nullable [] weights, int count) {
            if (weights != null) return Arrays.copyOf(Data.oneForEach(weights, count, "weights"), count);
            return IntStream.generate(() -> 1).limit(count).toArray();
        }

        @Override
        public int[] sources(int rank) {
            return from;
        }

        @Override
        public int[] destinations(int rank) {
            return to;
        }
    }

    private static int[] ranks(int[] nodes, int count, int size) {
        if (count < 0 || count > nodes.length) {
            throw ErrorClass.ARG.error(
                    "a graph has %d edges, but %d ranks are given for them".formatted(count, nodes.length));
        }
        for (int i = 0; i < count; i++) {
            if (nodes[i] < 0 || nodes[i] >= size) {
                throw ErrorClass.RANK.error("a graph of %d nodes has an edge to or from %d".formatted(size, nodes[i]));
            }
        }
        return Arrays.copyOf(nodes, count);
    }
}
