package io.hocket.core.inspect;

import io.hocket.core.Background;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/// The application's threads at one moment.
public final class Threads {
    private static final Pattern NOT_THE_USERS = Pattern.compile(
            "(javax?|jdk|sun|mpi|io\\.hocket\\.(core|runtime|collectives|control|transport|mpi|shaded|spawnd))\\..*"
                    + "|io\\.hocket\\.[^.]*");
    private static final String WORKER_HOST = "io.hocket.runtime.worker.ProgramHost";

    private final Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    private final Collection<Thread> waiters;

    /// @param waiters the threads that wait in the engine, which is how virtual ones are found
    public Threads(Collection<Thread> waiters) {
        this.waiters = waiters;
        stacks.entrySet().removeIf(each -> !worksForProgram(each.getKey(), each.getValue()));
        for (Thread waiter : waiters) stacks.computeIfAbsent(waiter, Thread::getStackTrace);
    }

    /// Package `mpi` does some of a program's calls on threads of Hocket's.
    private static boolean worksForProgram(Thread thread, StackTraceElement[] stack) {
        if (Background.isOfTheApplication(thread)) return !isHost(stack);
        return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith("io.hocket.mpi."));
    }

    /// A worker's first thread only waits for its program to end.
    private static boolean isHost(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!frame.getClassName().startsWith("java."))
                return frame.getClassName().equals(WORKER_HOST);
        }
        return false;
    }

    /// Returns whether a class is the program's, and not Hocket's or the JDK's.
    public static boolean isUsers(String className) {
        return !NOT_THE_USERS.matcher(className).matches();
    }

    /// Returns the innermost line of the program's own code in a thread, or an empty text.
    public String userLine(Thread thread) {
        for (StackTraceElement frame : stacks.getOrDefault(thread, new StackTraceElement[0])) {
            if (!isHidden(frame) && isUsers(frame.getClassName())) return describe(frame);
        }
        return "";
    }

    /// Returns the threads that could still act by themselves.
    public List<Thread> free() {
        List<Thread> free = new ArrayList<>(stacks.keySet());
        free.removeIf(thread -> waiters.contains(thread) || joinsAnother(thread));
        return free;
    }

    /// Returns whether a thread is running Java code.
    public boolean computes(Thread thread) {
        StackTraceElement[] stack = stacks.getOrDefault(thread, new StackTraceElement[0]);
        return thread.getState() == Thread.State.RUNNABLE && stack.length > 0 && !stack[0].isNativeMethod();
    }

    /// A thread that has been woken looks the same until it runs, so the one that it joins must still be there.
    private boolean joinsAnother(Thread thread) {
        if (thread.getState() != Thread.State.WAITING || thread.isInterrupted()) return false;
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
        LockInfo lock = info == null ? null : info.getLockInfo();
        return lock != null
                && stacks.keySet().stream()
                        .anyMatch(other -> System.identityHashCode(other) == lock.getIdentityHashCode()
                                && other.getClass().getName().equals(lock.getClassName()));
    }

    /// Returns each thread's name and stack, with an empty line after each.
    public String dump() {
        StringBuilder text = new StringBuilder();
        stacks.entrySet().stream()
                .sorted(Comparator.comparingLong(each -> each.getKey().threadId()))
                .forEach(each -> {
                    text.append("thread \"")
                            .append(each.getKey().getName().replaceAll("\\p{Cntrl}", " "))
                            .append("\"\n");
                    for (StackTraceElement frame : each.getValue()) {
                        if (!isHidden(frame)) text.append("    at " + describe(frame) + "\n");
                    }
                    text.append('\n');
                });
        return text.toString();
    }

    /// A lambda's class has an address in its name, which differs between ranks.
    private static boolean isHidden(StackTraceElement frame) {
        return frame.getClassName().contains("/");
    }

    private static String describe(StackTraceElement frame) {
        String line = frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "";
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        return frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")";
    }
}
