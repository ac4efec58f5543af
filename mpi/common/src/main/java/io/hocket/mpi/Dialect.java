package io.hocket.mpi;

import io.hocket.HocketException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// The two packages named `mpi`. They clash, so a program runs with the jar of one.
public enum Dialect {
    OPENMPI,
    MPJ;

    /// The class that gives a program of MPJ Express's its three leading arguments.
    public static final String MPJ_MAIN = "mpi.RankMain";

    private static final String COMMON_JAR = "hocket-mpi-common";
    private static final String HINT =
            "Package mpi has two dialects. Choose with --api openmpi (the default; getRank, send)"
                    + " or --api mpj (MPJ Express; Rank, Send).";

    /// Compiled only when a job has failed.
    private static final class Signs {
        static final Pattern OF_THE_OTHER = Pattern.compile(
                "(NoSuchMethodError|NoSuchFieldError|NoClassDefFoundError|IncompatibleClassChangeError|IllegalAccessError)"
                        + ": [^\n]{0,200}\\b(mpi|mpjbuf|mpjdev)[./][A-Z]"
                        + "|location: [^\n]{0,200}\\b(MPI|Comm|Intracomm|Intercomm|Datatype)\\b"
                        + "|symbol: +class (Cart[cC]omm|Graph[cC]omm|User_function|UserFunction)\\b"
                        + "|unreported exception MPIException");
    }

    /// Returns the name that `--api` takes.
    public String option() {
        return name().toLowerCase(Locale.ROOT);
    }

    /// Returns this dialect's jar, which is built beside the one that both use.
    public Optional<String> jarBeside(List<String> hocketClassPath) {
        for (String entry : hocketClassPath) {
            if (!entry.contains(COMMON_JAR)) continue;
            return Optional.of(entry.replace("/mpi/common/", "/mpi/" + option() + "/")
                    .replace(COMMON_JAR, "hocket-mpi-" + option()));
        }
        return Optional.empty();
    }

    /// Adds the advice to a failure that ends the calling thread, for a rank whose report no daemon will see.
    static void adviseOnUncaughtErrors() {
        Thread.UncaughtExceptionHandler own = Thread.currentThread().getUncaughtExceptionHandler();
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof LinkageError
                    && Signs.OF_THE_OTHER.matcher(failure.toString()).find()) {
                HocketException advice = new HocketException(HINT);
                advice.setStackTrace(new StackTraceElement[0]);
                failure.addSuppressed(advice);
            }
            own.uncaughtException(thread, failure);
        });
    }

    /// Returns the report of a failure or of the compiler, with advice if the program seems to be of the other dialect.
    public static String withAdvice(String report) {
        return Signs.OF_THE_OTHER.matcher(report).find() ? report.stripTrailing() + "\n" + HINT : report;
    }
}
