package io.hocket.cli;

import io.hocket.HocketException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/// The entry point that the `hocket` script starts.
public final class Main {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        int status;
        try {
            // Loading picocli takes longer than starting a rank, so the launchers go round it.
            List<String> rest = List.of(arguments).subList(Math.min(1, arguments.length), arguments.length);
            status = switch (arguments.length == 0 ? "" : arguments[0]) {
                case "run" -> RunCommand.run(rest);
                case "mpiexec", "mpirun" -> new Mpiexec(rest).execute();
                case "mpjrun" -> new Mpjrun(rest).execute();
                default -> HocketCommand.execute(arguments);
            };
        } catch (HocketException | IOException | UncheckedIOException e) {
            status = explain(e);
        }
        if (status != 0) System.exit(status); // It first spends milliseconds on setting up the JDK's logging.
    }

    /// Tells the user what went wrong, and returns the exit status for it.
    static int explain(Exception failure) {
        System.err.println("hocket: "
                + (failure instanceof HocketException || failure.getClass() == IOException.class
                        ? failure.getMessage()
                        : failure));
        return failure instanceof UsageException ? BAD_USAGE : FAILED;
    }
}
