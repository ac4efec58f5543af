package io.hocket.runtime.launch;

import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.SupervisorLink;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/// The main class of a rank's JVM: connects to the supervisor, then runs the program. Its arguments are an
/// [Assignment], the program's main class, and the program's arguments.
public final class RankMain {
    private static final int FAILED = 1;

    private RankMain() {}

    public static void main(String[] arguments) throws IOException {
        Assignment assignment = Assignment.fromArguments(arguments);
        SupervisorLink link = new SupervisorLink(assignment.socket());
        SupervisedRank rank = new SupervisedRank(assignment, link);
        HocketLauncher.assign(rank);
        new OrphanWatch(link).start();
        boolean succeeded = false;
        try {
            succeeded = run(
                    rank,
                    arguments[Assignment.ARGUMENT_COUNT],
                    Arrays.copyOfRange(arguments, Assignment.ARGUMENT_COUNT + 1, arguments.length));
        } catch (Throwable thrown) {
            rank.fail(thrown);
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
        } finally {
            if (!succeeded) System.exit(FAILED); // Other threads must not keep a failed rank alive.
        }
    }

    private static boolean run(SupervisedRank rank, String mainClass, String[] arguments) throws Throwable {
        MethodHandle main;
        try {
            main = MainMethod.of(mainClass, ClassLoader.getSystemClassLoader());
        } catch (ReflectiveOperationException e) {
            rank.reportUnrunnable(String.valueOf(e.getMessage()));
            return false;
        }
        main.invokeExact(arguments);
        return true;
    }
}
