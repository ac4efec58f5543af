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
            // Loading picocli takes longer than starting a rank, so `run` goes round it.
            status = arguments.length > 0 && arguments[0].equals("run")
                    ? RunCommand.run(List.of(arguments).subList(1, arguments.length))
                    : HocketCommand.execute(arguments);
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
