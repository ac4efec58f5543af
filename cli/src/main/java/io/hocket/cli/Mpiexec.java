package io.hocket.cli;

import io.hocket.mpi.Dialect;
import io.hocket.mpi.JavaCommand;
import io.hocket.spawnd.client.Environment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// `hocket mpiexec`: Open MPI's `mpiexec` and `mpirun`. Any option may have one dash or two.
final class Mpiexec extends ForeignCommandLine {
    private static final Map<String, Integer> VALUES_OF_IGNORED = Map.ofEntries(
            Map.entry("oversubscribe", 0),
            Map.entry("nooversubscribe", 0),
            Map.entry("allow-run-as-root", 0),
            Map.entry("use-hwthread-cpus", 0),
            Map.entry("report-bindings", 0),
            Map.entry("display-map", 0),
            Map.entry("display-allocation", 0),
            Map.entry("quiet", 0),
            Map.entry("q", 0),
            Map.entry("verbose", 0),
            Map.entry("v", 0),
            Map.entry("prefix", 1),
            Map.entry("rank-by", 1),
            Map.entry("display", 1),
            Map.entry("mca", 2),
            Map.entry("gmca", 2),
            Map.entry("prtemca", 2),
            Map.entry("pmixmca", 2));

    /// What `-x` has set so far, which holds for the later programs too.
    private final List<String> exported = new ArrayList<>();
    private boolean hasHosts;
    private boolean first = true;

    Mpiexec(List<String> commandLine) {
        super("mpiexec", commandLine);
    }

    @Override
    String usage() {
        return """
                Usage: hocket mpiexec [OPTIONS] java [JVM OPTIONS] MainClass [ARGS] [: [OPTIONS] PROGRAM [ARGS]]...
                Runs a program as Open MPI's mpiexec does. A program other than java is started as it is.

                  -n, -np N          The number of ranks: by default, one for each core or slot.
                  -host a:4,b, -hostfile FILE
                  -x NAME[=VALUE]    Sets a variable. Ranks get this command's environment anyway.
                  -wdir FOLDER       The working folder.
                  --bind-to core|none, --map-by slot|node, --tag-output
                  --api openmpi|mpj, --fresh, --launch-agent CMD   As for hocket run.

                --mca, --oversubscribe and other options that have no meaning here are ignored, with a note.
                """;
    }

    @Override
    boolean translate() throws IOException {
        run.addAll(List.of("--api", Dialect.OPENMPI.option()));
        while (true) {
            int start = run.size();
            if (!readOptions()) return false;
            boolean counted = run.subList(start, run.size()).contains("-n");
            List<String> program = new ArrayList<>();
            while (!words.isEmpty() && !words.getFirst().equals(":")) program.add(words.removeFirst());
            if (program.isEmpty()) throw misuse("name a program to run, such as java -cp PATH MainClass");
            if (!counted
                    && !hasHosts
                    && first
                    && words.isEmpty()
                    && !HostOptions.mayBeInAllocation(Environment.ofThisProcess())) {
                run.addAll(List.of("-n", Integer.toString(Runtime.getRuntime().availableProcessors())));
            }
            run.addAll(exported);
            addProgram(program.getFirst(), program.subList(1, program.size()));
            if (words.isEmpty()) return true;
            run.add(words.removeFirst());
            first = false;
        }
    }

    private boolean readOptions() {
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String[] nameAndValue = words.removeFirst().split("=", 2);
            String option = nameAndValue[0];
            if (nameAndValue.length == 2) words.addFirst(nameAndValue[1]);
            String name = option.substring(option.startsWith("--") ? 2 : 1);
            switch (name) {
                case "n", "np", "c" -> run.addAll(List.of("-n", valueOf(option)));
                case "host", "H" -> addHosts("--hosts", valueOf(option));
                case "hostfile", "machinefile" -> addHosts("--hostfile", valueOf(option));
                case "x" -> export(valueOf(option));
                case "wdir", "wd" -> run.addAll(List.of("--wdir", valueOf(option)));
                case "bind-to" -> bind(option, valueOf(option));
                case "map-by" -> map(option, valueOf(option));
                case "tag-output", "fresh" -> run.add("--" + name);
                case "api", "launch-agent" -> run.addAll(List.of("--" + name, valueOf(option)));
                case "h", "help" -> {
                    return false;
                }
                default -> {
                    Integer values = VALUES_OF_IGNORED.get(name);
                    if (values == null) throw misuse("mpiexec has no option " + option);
                    ignore(option, values);
                }
            }
        }
        return true;
    }

    private void addHosts(String option, String value) {
        run.addAll(List.of(option, value));
        hasHosts = true;
    }

    private void export(String variable) {
        if (variable.contains("=")) exported.addAll(List.of("--env", variable));
    }

    private void bind(String option, String value) {
        switch (unitOf(value)) {
            case "core", "hwthread" -> run.addAll(List.of("--bind-to", "core"));
            case "none" -> run.addAll(List.of("--bind-to", "none"));
            default -> ignore(option + " " + value, 0);
        }
    }

    private void map(String option, String value) {
        switch (unitOf(value)) {
            case "slot", "core", "hwthread" -> run.addAll(List.of("--map-by", "slot"));
            case "node", "host" -> run.addAll(List.of("--map-by", "host"));
            default -> ignore(option + " " + value, 0);
        }
    }

    /// Qualifiers follow a colon, as in `core:overload-allowed`.
    private static String unitOf(String policy) {
        return policy.split(":", 2)[0].toLowerCase(Locale.ROOT);
    }

    private void addProgram(String command, List<String> arguments) {
        Optional<JavaCommand> parsed = JavaCommand.parse(command, arguments);
        if (parsed.isEmpty()) {
            run.addAll(List.of("--mpi=pmi2", "--exec", command)); // A script's `hocket java` joins through PMI.
            run.addAll(arguments);
            return;
        }
        JavaCommand java = parsed.get();
        run.addAll(java.options());
        if (java.isJar()) run.add("-jar");
        else java.classPath().ifPresent(path -> run.addAll(List.of("-cp", path)));
        run.add(java.target());
        run.addAll(java.arguments());
    }
}
