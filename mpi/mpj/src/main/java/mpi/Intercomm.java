package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Endpoint;

/// Two groups of ranks, connected. A rank in a call is one of the other group.
public class Intercomm extends Comm {
    Intercomm(Endpoint endpoint) {
        super(endpoint);
    }

    /// Returns the number of ranks in the other group.
    public int Remote_size() throws MPIException {
        return endpoint().peers();
    }

    /// Returns the other group.
    public Group Remote_group() throws MPIException {
        return new Group(endpoint().remoteGroup());
    }

    /// Returns a communicator of both groups, in which the one that is `high` comes last. Collective.
    public Intracomm Merge(boolean high) throws MPIException {
        try {
            return new Intracomm(endpoint().merge(high));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    @Override
    public Object clone() throws MPIException {
        return new Intercomm(duplicate());
    }
}
