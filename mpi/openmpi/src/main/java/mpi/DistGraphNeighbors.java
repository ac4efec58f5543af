package mpi;

import io.hocket.mpi.Topology;

/// One rank's edges in a distributed graph.
public final class DistGraphNeighbors {
    private final Topology.Distributed edges;

    DistGraphNeighbors(Topology.Distributed edges) {
        this.edges = edges;
    }

    /// Returns the number of edges that come in.
    public int getInDegree() {
        return edges.from().length;
    }

    /// Returns the number of edges that go out.
    public int getOutDegree() {
        return edges.to().length;
    }

    /// Returns whether the graph was made with weights.
    public boolean isWeighted() {
        return edges.weighted();
    }

    /// Returns the rank that an edge comes from.
    public int getSource(int edge) {
        return edges.from()[edge];
    }

    /// Returns the weight of an edge that comes in.
    public int getSourceWeight(int edge) {
        return edges.fromWeights()[edge];
    }

    /// Returns the rank that an edge goes to.
    public int getDestination(int edge) {
        return edges.to()[edge];
    }

    /// Returns the weight of an edge that goes out.
    public int getDestinationWeight(int edge) {
        return edges.toWeights()[edge];
    }
}
