package io.hocket;

import io.hocket.core.JobProvider;
import io.hocket.core.Services;

/// Joins the job that this process was launched in. A JVM that nothing launched is a world of one rank.
///
/// ```java
/// Hocket.run(world -> System.out.println("rank " + world.rank() + " of " + world.size()));
/// ```
public final class Hocket {
    private Hocket() {}

    /// The work of one rank.
    @FunctionalInterface
    public interface Body {
        /// Does the work, with the communicator of all the job's ranks.
        void run(Comm world) throws Throwable;
    }

    /// Joins the job, runs `body`, and leaves. An exception that escapes `body` fails the whole job and is thrown
    /// on, inside a [HocketException] if it is a checked one.
    public static void run(Body body) {
        provider().run(body);
    }

    /// Joins the job, waiting for the other ranks to do so. Close the result to leave.
    public static Job join() {
        return provider().join();
    }

    private static JobProvider provider() {
        return Services.of(JobProvider.class).stream()
                .findFirst()
                .orElseThrow(() -> new HocketException("Hocket's runtime is not on the class path."
                        + " Depend on io.hocket:hocket, or use the class path that `hocket classpath` prints."));
    }
}
