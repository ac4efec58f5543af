package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Topology;

/// A communicator whose ranks are the nodes of a graph.
public class Graphcomm extends Intracomm {
    private final Topology.Graph graph;

    Graphcomm(Endpoint endpoint, Topology.Graph graph) {
        super(endpoint);
        this.graph = graph;
    }

    @Override
    public Object clone() throws MPIException {
        return new Graphcomm(duplicate(), graph);
    }

    /// Returns the graph.
    public GraphParms Get() throws MPIException {
        GraphParms copy = new GraphParms();
        copy.index = graph.index().clone();
        copy.edges = graph.edges().clone();
        return copy;
    }

    /// Returns a rank's neighbours.
    public int[] Neighbours(int rank) throws MPIException {
        try {
            return graph.sources(rank);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns this process's rank in such a graph, which is its present one, or [MPI#UNDEFINED].
    public int Map(int[] index, int[] edges) throws MPIException {
        return rankAmong(index.length);
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.GRAPH;
    }
}
