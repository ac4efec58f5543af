package io.hocket.runtime.worker;

import io.hocket.core.os.Affinity;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Runs one program after another in this JVM, each as if the JVM were new.
public final class ProgramHost {

    private final MemoryCheck memory = new MemoryCheck();
    private final Defaults defaults = new Defaults();
    private @Nullable Traces traces;

    /// Takes the JVM's present state as the one that each program starts from.
    public ProgramHost() {
        Affinity.link();
    }

    /// Runs `main` on a new thread with a new class loader, and waits as a JVM would before it exits. Returns
    /// what the program has left that cannot be undone. The JVM should then exit, which runs the program's hooks.
    ///
    /// @param trusted whether the program is Hocket's own, so that what it leaves may stay
    public Optional<String> run(List<String> classPath, boolean trusted, Runnable main) throws IOException {
        JobClassLoader loader = new JobClassLoader(classPath);
        if (traces == null) traces = new Traces(loader);
        Thread thread = new Thread(
                null,
                () -> {
                    loader.install();
                    main.run();
                },
                "main",
                0,
                false);
        thread.setDaemon(false);
        JdkInternals.restartThreadNames();
        thread.start();
        for (Thread running = thread; running != null; running = traces.otherUserThread()) join(running);
        Optional<String> doubt =
                trusted ? Optional.empty() : traces.ofUnfinishedWork().or(defaults::lastingChange);
        if (doubt.isPresent()) return doubt;
        loader.close();
        if (trusted) traces = new Traces(loader);
        else doubt = traces.ofResources(loader);
        if (doubt.isPresent()) return doubt;
        defaults.restore();
        memory.watch(loader);
        return doubt;
    }

    /// Returns how earlier programs have used up this JVM's memory, if they have.
    ///
    /// @param beforePause runs first if finding out takes a garbage collection
    public Optional<String> checkMemory(Runnable beforePause) throws IOException {
        return memory.check(beforePause);
    }

    @SuppressWarnings("ThreadJoinLoop") // It is in one.
    private static void join(Thread thread) {
        while (true) {
            try {
                thread.join();
                return;
            } catch (InterruptedException ofNoConcern) {
                // A program may interrupt every thread.
            }
        }
    }
}
