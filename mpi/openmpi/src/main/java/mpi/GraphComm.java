package mpi;

import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Topology;
import org.jspecify.annotations.Nullable;

/// A communicator whose ranks are the nodes of a graph, which is either known to all or distributed.
public final class GraphComm extends Intracomm {
    GraphComm(@Nullable Endpoint endpoint, Errhandler errhandler, @Nullable Topology topology) {
        super(endpoint, errhandler);
        this.topology = topology;
    }

    @Override
    GraphComm blank() {
        return new GraphComm(null, errhandler, topology);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm dupWithInfo(@Nullable Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    /// Returns a graph that is not distributed.
    public GraphParms getDims() throws MPIException {
        return new GraphParms(errhandler.call(() -> topology(Topology.Graph.class)));
    }

    /// Returns a rank's neighbours in a graph that is not distributed.
    public int[] getNeighbors(int rank) throws MPIException {
        return errhandler.call(() -> topology(Topology.Graph.class).sources(rank));
    }

    /// Returns this rank's edges in a distributed graph.
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return new DistGraphNeighbors(errhandler.call(() -> topology(Topology.Distributed.class)));
    }

    /// Returns this process's rank in such a graph, which is its present one, or [MPI#UNDEFINED].
    public int map(int[] index, int[] edges) throws MPIException {
        return rankAmong(index.length);
    }
}
