package io.hocket.spawnd.hosts;

import io.hocket.core.os.Place;
import io.hocket.runtime.launch.Daemons;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Starts a shell on a host. The shell takes its commands from standard input, so no agent ever has to quote anything.
///
/// @param detail for [Kind#CUSTOM] the user's command, and for [Kind#SSH] the launcher's host
public record LaunchAgent(Kind kind, String detail) {
    private static final String SHELL = "/bin/sh";
    /// A busy Slurm is slow to start a step, and reports by itself when it cannot.
    private static final int SLURM_PATIENCE = 6;

    public enum Kind {
        SSH,
        SRUN,
        CUSTOM
    }

    /// Returns ssh, or no agent at all for the host that it would run on.
    public static LaunchAgent ssh() {
        return new LaunchAgent(Kind.SSH, Place.HOST_NAME);
    }

    public static LaunchAgent srun() {
        return new LaunchAgent(Kind.SRUN, "");
    }

    /// Returns the user's agent: a file, or else words for the shell, such as `ssh -p 2222`.
    public static LaunchAgent of(String command) {
        File file = new File(command);
        return new LaunchAgent(
                Kind.CUSTOM, command.contains("/") && file.isFile() ? quote(file.getAbsolutePath()) : command);
    }

    /// Returns `word` as the shell would read it back.
    static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    long secondsToReach() {
        return Daemons.REACH_SECONDS.get() * (kind == Kind.SRUN ? SLURM_PATIENCE : 1);
    }

    Process start(String host) throws IOException {
        // In a session of its own, the agent outlives a Ctrl-C and carries the job's last words.
        List<String> command = new ArrayList<>(List.of("setsid", "--wait"));
        command.addAll(wordsFor(host));
        command.add(SHELL);
        ProcessBuilder builder = new ProcessBuilder(command);
        if (kind == Kind.SRUN) {
            // srun would take these for options.
            builder.environment()
                    .keySet()
                    .removeIf(
                            name -> name.matches("SLURM_(LABELIO|STD...?MODE|DISTRIBUTION|CPU_BIND.*|NTASKS_PER_.*)"));
        }
        return builder.start();
    }

    private List<String> wordsFor(String host) {
        return switch (kind) {
            case CUSTOM -> List.of(SHELL, "-c", detail + " \"$@\"", "launch-agent", host);
            case SRUN ->
                List.of(
                        "srun",
                        "--nodelist=" + host,
                        "--nodes=1",
                        "--ntasks=1",
                        "--ntasks-per-node=1",
                        "--overlap",
                        "--whole",
                        "--cpu-bind=none",
                        "--mpi=none",
                        "--export=ALL",
                        "--unbuffered",
                        "--quiet",
                        "--job-name=hocket");
            case SSH -> {
                String target = host.equalsIgnoreCase(Host.LOCALHOST) ? detail : host;
                // These limits end an ssh whose launcher has been killed. Otherwise the launcher's own come first.
                yield Host.isThisOne(target)
                        ? List.of()
                        : List.of(
                                "ssh",
                                "-xT",
                                "-oBatchMode=yes",
                                "-oConnectTimeout=" + (secondsToReach() + 1),
                                "-oServerAliveInterval=" + Daemons.SILENCE_SECONDS.get(),
                                target);
            }
        };
    }
}
