package io.hocket.cli;

import io.hocket.mpi.Dialect;
import io.hocket.mpi.JavaCommand;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// `hocket mpjrun`: MPJ Express's `mpjrun.sh`.
final class Mpjrun extends ForeignCommandLine {
    private static final Set<String> CLUSTER_DEVICES = Set.of("niodev", "hybdev", "mxdev", "native");
    private static final Set<String> IGNORED_WITH_VALUE =
            Set.of("-dport", "-sport", "-mpjport", "-psl", "-mxboardnum", "-debug", "-deviceName");
    private static final Set<String> IGNORED_SWITCHES = Set.of("-src", "-profile", "-yarn", "-localloader");
    private static final Set<String> RUN_OPTIONS_WITH_VALUE = Set.of(
            "-n",
            "-cp",
            "-classpath",
            "--class-path",
            "--report",
            "--api",
            "--env",
            "--wdir",
            "--hosts",
            "--hostfile",
            "--map-by",
            "--launch-agent",
            "--bind-to",
            "--mpi");

    private String device = "multicore";
    private @Nullable String machines;

    Mpjrun(List<String> commandLine) {
        super("mpjrun", commandLine);
    }

    @Override
    String usage() {
        return """
                Usage: hocket mpjrun [OPTIONS] (MainClass | File.java | -jar app.jar) [ARGS]
                Runs a program as MPJ Express's mpjrun.sh does. Each rank is a process, whatever the device.

                  -np N                The number of ranks, 1 by default.
                  -dev multicore       Runs on this host (the default).
                  -dev niodev|hybdev|mxdev|native   Deals the ranks out to the hosts in the machines file.
                  -machinesfile FILE   The hosts, one to a line; by default the file named machines.
                  -wdir FOLDER         The working folder.
                  -cp PATH, -D, -X and the other options of hocket run

                The daemons' ports and other options that have no meaning here are ignored, with a note.
                """;
    }

    @Override
    boolean translate() {
        run.addAll(List.of("--api", Dialect.MPJ.option(), "-n", "1"));
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String option = words.removeFirst();
            switch (option) {
                case "-np" -> run.addAll(List.of("-n", valueOf(option)));
                case "-dev" -> device = valueOf(option);
                case "-machinesfile" -> machines = valueOf(option);
                case "-wdir" -> run.addAll(List.of("--wdir", valueOf(option)));
                case "-h", "-help", "--help" -> {
                    return false;
                }
                default -> {
                    if (IGNORED_WITH_VALUE.contains(option)) ignore(option, 1);
                    else if (IGNORED_SWITCHES.contains(option)) ignore(option, 0);
                    else if (takesValue(option)) run.addAll(List.of(option, valueOf(option)));
                    else run.add(option);
                }
            }
        }
        if (words.isEmpty()) throw misuse("name a program to run: MainClass, File.java or -jar app.jar");
        if (CLUSTER_DEVICES.contains(device)) {
            run.addAll(List.of("--hostfile", machines != null ? machines : "machines", "--map-by", "host"));
        } else if (!device.equals("multicore") && !device.equals("smpdev")) {
            throw misuse("-dev is \"" + device + "\": expected multicore, niodev, hybdev, mxdev or native");
        } else if (machines != null) {
            ignore("-machinesfile " + machines + " with -dev " + device, 0);
        }
        run.add("--");
        run.addAll(words);
        return true;
    }

    private static boolean takesValue(String option) {
        return RUN_OPTIONS_WITH_VALUE.contains(option) || JavaCommand.OPTIONS_WITH_VALUE.contains(option);
    }
}
