package mpi;

import io.hocket.mpi.Session;
import org.jspecify.annotations.Nullable;

/// This process's membership of its job. MPJ Express lets a program call [MPI#Init] again after [MPI#Finalize], so the
/// rank leaves only when the program ends.
final class Lifetime {
    static final String DEVICE = "smpdev";

    private static final Thread AT_EXIT = new Thread(Lifetime::leaveIfFinalized, "hocket-mpj-exit");
    private static @Nullable Session session;
    private static @Nullable Thread mainThread;
    private static boolean hooked;

    private Lifetime() {}

    /// Joins the job if that has not been done.
    static synchronized Session session() {
        if (session == null) {
            session = new Session();
            MPI.COMM_WORLD.endpoint = session.world();
            MPI.COMM_SELF.endpoint = session.self();
        }
        return session;
    }

    static synchronized void begin() {
        session();
        mainThread = Thread.currentThread();
    }

    static void end() {
        if (mainThread() == null) return;
        session().world().moves().barrier();
        synchronized (Lifetime.class) {
            mainThread = null;
            if (!hooked) Runtime.getRuntime().addShutdownHook(AT_EXIT);
            hooked = true;
        }
    }

    /// Returns the thread that called [MPI#Init], until [MPI#Finalize].
    static synchronized @Nullable Thread mainThread() {
        return mainThread;
    }

    /// Leaves at the end of `main`. A hook that stayed would keep a warm worker from serving another job.
    static synchronized void leave() {
        if (hooked) Runtime.getRuntime().removeShutdownHook(AT_EXIT);
        hooked = false;
        session().close();
    }

    private static void leaveIfFinalized() {
        if (mainThread() == null) session().close();
    }
}
