package io.hocket.runtime.launch;

import io.hocket.HocketException;
import java.util.concurrent.atomic.AtomicBoolean;

/// Start-up under a launcher that is not Hocket's.
abstract class StepLauncher implements Launcher {

    private static final AtomicBoolean JOINED = new AtomicBoolean();

    StepLauncher() {}

    /// Returns the variable that holds the number of ranks, if the launcher sets it.
    abstract String sizeVariable();

    /// Returns whether the rank is a task of Slurm's. One that `mpiexec` started may only have a task's variables.
    abstract boolean isSlurmTask();

    abstract Step step();

    @Override
    public final Membership join() {
        Starter starter = Starter.ofThisProcess();
        if ("1".equals(System.getenv(sizeVariable()))
                || starter.hasRankBetween()
                || (isSlurmTask() && starter.runsScript())) {
            return new SingletonLauncher().join();
        }
        if (JOINED.getAndSet(true)) throw Failures.joinedTwice(step().rank());
        return StepRank.join(step(), starter, isSlurmTask() ? new SlurmStep() : null);
    }

    static boolean isSet(String variable) {
        return System.getenv(variable) != null;
    }

    static String text(String variable) {
        return System.getenv().getOrDefault(variable, "");
    }

    static int number(String variable) {
        String text = text(variable);
        if (text.matches("[0-9]{1,9}")) return Integer.parseInt(text);
        throw new HocketException(
                "the launcher's variable %s is \"%s\", not a number. For a world of one rank, set %s to singleton"
                        .formatted(variable, text, CHOICE.name()));
    }
}
