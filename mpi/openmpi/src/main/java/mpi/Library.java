package mpi;

import io.hocket.mpi.Connections;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Session;
import io.hocket.runtime.Extensions;
import org.jspecify.annotations.Nullable;

/// The state of MPI in this job, from [MPI#Init] to [MPI#Finalize].
final class Library {
    private static volatile @Nullable Library running;
    private static volatile boolean started;

    final Session session = new Session();
    final Connections connections = new Connections(session, Library.class);
    final Thread mainThread = Thread.currentThread();
    final Surroundings surroundings = new Surroundings(session);
    final Intercomm parent = new Intercomm(connections.parent().orElse(null), Errhandler.FATAL);
    byte @Nullable [] attachedBuffer;

    private Library() {}

    static synchronized void start() {
        if (started) throw ErrorClass.OTHER.error("MPI.Init has been called before");
        Library library = new Library();
        MPI.COMM_WORLD.endpoint = library.session.world();
        MPI.COMM_SELF.endpoint = library.session.self();
        library.surroundings.describeIn(MPI.INFO_ENV);
        running = library;
        started = true;
    }

    /// Other ranks may use this one's windows until they have all come here.
    static void end() {
        Session session = get().session;
        Extensions.agreeOn(session.world().comm(), "MPI.Finalize");
        running = null;
        MPI.COMM_WORLD.endpoint = null;
        MPI.COMM_SELF.endpoint = null;
        session.close();
    }

    static Library get() {
        Library library = running;
        if (library != null) return library;
        throw ErrorClass.OTHER.error(started ? "MPI.Finalize has been called" : "MPI.Init has not been called");
    }

    static boolean isRunning() {
        return running != null;
    }

    static boolean hasStarted() {
        return started;
    }
}
