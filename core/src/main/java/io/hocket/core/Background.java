package io.hocket.core;

import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// Makes Hocket's own threads. They are daemons that keep nothing of the job that happened to start them, and a worker
/// can tell them from the job's.
public final class Background {
    /// A reaper that waits for a process has its id in its name.
    private static final Set<String> THREADS_OF_THE_JVM = Set.of(
            "Reference Handler",
            "Finalizer",
            "Signal Dispatcher",
            "Notification Thread",
            "Common-Cleaner",
            "Attach Listener",
            "DestroyJavaVM",
            "process reaper");

    private static final class OwnThread extends Thread {
        OwnThread(String name, Runnable task) {
            super(null, task, name, 0, false);
            setDaemon(true);
            setPriority(NORM_PRIORITY);
            setContextClassLoader(Background.class.getClassLoader());
        }
    }

    private Background() {}

    public static Thread unstarted(String name, Runnable task) {
        return new OwnThread(name, task);
    }

    public static Thread start(String name, Runnable task) {
        Thread thread = unstarted(name, task);
        thread.start();
        return thread;
    }

    /// Returns threads that are kept for a while between tasks, because starting one takes a tenth of a spawn.
    public static ExecutorService pool(String name) {
        return Executors.newCachedThreadPool(task -> unstarted(name, task));
    }

    public static boolean isOwn(Thread thread) {
        return thread instanceof OwnThread;
    }

    /// Returns whether there may be a thread of the application's besides the caller.
    public static boolean applicationMayHaveOtherThreads() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread != Thread.currentThread() && isOfTheApplication(thread)) return true;
        }
        return false;
    }

    /// Returns whether a thread may run the application's code. The JDK's pools and timers do, and so does the
    /// thread that stays once there has been a virtual thread, for those are not listed themselves.
    public static boolean isOfTheApplication(Thread thread) {
        if (isOwn(thread)) return false;
        String name = thread.getName();
        return !THREADS_OF_THE_JVM.contains(name) && !name.startsWith("JFR ") && !name.startsWith("Cleaner-");
    }
}
