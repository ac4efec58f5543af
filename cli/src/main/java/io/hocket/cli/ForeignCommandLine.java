package io.hocket.cli;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Another launcher's command line, on its way to being that of `hocket run`.
abstract class ForeignCommandLine {
    final Deque<String> words;
    final List<String> run = new ArrayList<>();
    private final String name;
    private final Set<String> ignored = new LinkedHashSet<>();

    ForeignCommandLine(String name, List<String> commandLine) {
        this.name = name;
        this.words = new ArrayDeque<>(commandLine);
    }

    /// Fills [#run], and returns false if the user asked for help.
    abstract boolean translate() throws IOException;

    abstract String usage();

    final int execute() throws IOException, InterruptedException {
        if (!translate()) {
            System.out.print(usage());
            return 0;
        }
        if (!ignored.isEmpty()) {
            System.err.println("hocket: ignored, having no meaning here: " + String.join(", ", ignored));
        }
        return RunCommand.run(run);
    }

    final String valueOf(String option) {
        if (words.isEmpty()) throw new UsageException(option + " needs a value");
        return words.removeFirst();
    }

    /// Drops an option and its `values`.
    final void ignore(String option, int values) {
        StringBuilder whole = new StringBuilder(option);
        for (int i = 0; i < values; i++) whole.append(' ').append(valueOf(option));
        ignored.add(whole.toString());
    }

    final UsageException misuse(String problem) {
        return new UsageException(problem + ". See hocket " + name + " --help.");
    }
}
