package io.hocket.runtime.launch;

import static io.hocket.runtime.launch.StepLauncher.isSet;
import static io.hocket.runtime.launch.StepLauncher.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.spawnd.client.NodeList;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The Slurm step that this process is a task of, whichever MPI plugin it has.
final class SlurmStep {
    private static final long COMMAND_SECONDS = 20;

    /// Batch, extern and interactive steps have ids near 2^32.
    static boolean isPresent() {
        return text("SLURM_STEP_ID").matches("[0-9]{1,9}") && isSet("SLURM_STEP_NUM_TASKS");
    }

    /// In a heterogeneous job, every component has the first one's id.
    static String id() {
        return text("SLURM_JOB_ID") + "." + text("SLURM_STEP_ID");
    }

    /// Slurm gives a task no number for its component, but `srun` serves each component from a port of its own.
    static String component() {
        return text("SLURM_STEP_LAUNCHER_PORT");
    }

    static List<String> localRanks() {
        return isSet("SLURM_GTIDS") ? List.of(text("SLURM_GTIDS").split(",", -1)) : List.of();
    }

    void cancel() throws IOException, InterruptedException {
        run("scancel", id());
    }

    /// Returns a node or nodes where none of the step's tasks run, if Slurm's commands know of any.
    Optional<String> desertedNodes() throws IOException, InterruptedException {
        Set<String> jobs = new TreeSet<>(Set.of(text("SLURM_JOB_ID")));
        System.getenv().forEach((name, value) -> {
            if (name.matches("SLURM_JOB_ID_(HET|PACK)_GROUP_\\d+")) jobs.add(value);
        });
        Set<String> unaccounted = new LinkedHashSet<>(NodeList.names(text("SLURM_STEP_NODELIST")));
        Pattern component = Pattern.compile("(?m)^([0-9+_]+\\." + text("SLURM_STEP_ID") + "(?:\\+\\d+)?) (\\S+)$");
        Matcher running = component.matcher(run("squeue", "-h", "-s", "-o", "%i %N", "-j", String.join(",", jobs)));
        boolean answered = false;
        while (running.find()) {
            answered = true;
            NodeList.names(running.group(2)).forEach(unaccounted::remove);
            // sstat asks each node about the step, and says this of one that has no tasks left.
            if (run("sstat", "-vv", "-o", "jobid", "-j", running.group(1)).contains("has already completed")) {
                return Optional.of("one of " + running.group(2));
            }
        }
        return answered && !unaccounted.isEmpty() ? Optional.of(String.join(",", unaccounted)) : Optional.empty();
    }

    private static String run(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The user's defaults could filter what these commands see, or make them ask questions.
        builder.environment().keySet().removeIf(name -> name.matches("(SQUEUE|SCANCEL)_.*"));
        Process process = builder.start();
        CompletableFuture.delayedExecutor(COMMAND_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(process::destroyForcibly);
        try (InputStream output = process.getInputStream()) {
            process.getOutputStream().close();
            String text = new String(output.readAllBytes(), UTF_8);
            process.waitFor();
            return text;
        }
    }
}
