package mpi;

import io.hocket.mpi.Endpoint;
import org.jspecify.annotations.Nullable;

/// Two groups of ranks, connected. A rank in a call is one of the other group.
public final class Intercomm extends Comm {
    Intercomm(@Nullable Endpoint endpoint, Errhandler errhandler) {
        super(endpoint, errhandler);
    }

    @Override
    Intercomm blank() {
        return new Intercomm(null, errhandler);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm dupWithInfo(@Nullable Info info) throws MPIException {
        return (Intercomm) super.dupWithInfo(info);
    }

    /// Returns the number of ranks in the other group.
    public int getRemoteSize() throws MPIException {
        return checkedEndpoint().peers();
    }

    /// Returns the other group.
    public Group getRemoteGroup() throws MPIException {
        return new Group(checkedEndpoint().remoteGroup());
    }

    /// Returns a communicator of both groups, in which the one that is `high` comes last. Collective.
    public Intracomm merge(boolean high) throws MPIException {
        return new Intracomm(errhandler.call(() -> endpoint().merge(high)), errhandler);
    }

    /// Returns the connection to the ranks that spawned this job. It [#isNull] if none did, or once it is freed.
    public static Intercomm getParent() throws MPIException {
        return Errhandler.general().call(Library::get).parent;
    }
}
