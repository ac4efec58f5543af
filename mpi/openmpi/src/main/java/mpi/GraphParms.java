package mpi;

import io.hocket.mpi.Topology;

/// A graph, as [Intracomm#createGraph] took it.
public final class GraphParms {
    private final Topology.Graph graph;

    GraphParms(Topology.Graph graph) {
        this.graph = graph;
    }

    /// Returns the number of nodes.
    public int getIndexCount() {
        return graph.index().length;
    }

    /// Returns how many edges a node and those before it have.
    public int getIndex(int node) {
        return graph.index()[node];
    }

    /// Returns the number of edges.
    public int getEdgeCount() {
        return graph.edges().length;
    }

    /// Returns the node that an edge leads to.
    public int getEdge(int edge) {
        return graph.edges()[edge];
    }
}
