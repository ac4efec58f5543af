package io.hocket.core;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// Makes Hocket's own threads. They are daemons that keep nothing of the job that happened to start them, and a worker
/// can tell them from the job's.
public final class Background {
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
            // Virtual threads are not listed, but the first of them starts a thread that stays.
            if (thread.getName().startsWith("VirtualThread")) return true;
            if (thread != Thread.currentThread() && !isOwn(thread) && !isOfTheJvm(thread)) return true;
        }
        return false;
    }

    private static boolean isOfTheJvm(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return group == null
                || group.getParent() == null
                || group.getName().startsWith("Innocuous")
                || thread.getName().equals("DestroyJavaVM");
    }
}
