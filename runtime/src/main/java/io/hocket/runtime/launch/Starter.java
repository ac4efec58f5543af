package io.hocket.runtime.launch;

import io.hocket.runtime.rendezvous.Tree;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.ProcFiles;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The launcher's process that started this node's ranks: the nearest ancestor with one of the known names. It may be
/// hidden, by a container or by `hidepid`, and then it tells nothing.
final class Starter {
    private static final String SLURM = "slurmstepd";
    private static final Pattern NAMES = Pattern.compile(SLURM + "|hydra_pmi_proxy|(orte|prte|mpirun|mpiexec).*");

    private final @Nullable ProcessHandle process;
    /// This process and its ancestors below the starter, the nearest first.
    private final List<ProcessHandle> lineage;

    private Starter(@Nullable ProcessHandle process, List<ProcessHandle> lineage) {
        this.process = process;
        this.lineage = lineage;
    }

    static Starter ofThisProcess() {
        List<ProcessHandle> lineage = new ArrayList<>();
        ProcessHandle process = ProcessHandle.current();
        do {
            lineage.add(process);
            process = process.parent().orElse(null);
        } while (process != null && !NAMES.matcher(read(process, "comm")).matches());
        return new Starter(process, lineage);
    }

    /// Returns whether this JVM descends from a rank, whose variables it has merely inherited.
    boolean hasRankBetween() {
        for (ProcessHandle ancestor : lineage.subList(1, lineage.size())) {
            String[] threads = new File("/proc/" + ancestor.pid() + "/task").list();
            for (String thread : threads == null ? new String[0] : threads) {
                if (read(ancestor, "task/" + thread + "/comm").equals(Tree.THREAD_NAME)) return true;
            }
        }
        return false;
    }

    /// Returns whether this is a batch script, which has a step's variables if it was submitted from one.
    boolean runsScript() {
        return title().matches(SLURM + ": \\[\\d+\\.(batch|interactive).*");
    }

    /// Returns whether the step has several components within an ordinary allocation, which no variable tells.
    boolean runsHeterogeneousStep() {
        return title().matches(SLURM + ": \\[\\d+\\.\\d+\\+\\d+.*");
    }

    /// Returns how many ranks it started, or 0 if that is unknown.
    int started(boolean isSlurmTask) {
        String name = process == null ? "" : read(process, "comm");
        if (name.isEmpty() || name.equals(SLURM) != isSlurmTask) return 0;
        if (isSlurmTask) return SlurmStep.localRanks().size();
        String count = name.startsWith("hydra") ? "MPI_LOCALNRANKS" : "OMPI_COMM_WORLD_LOCAL_SIZE";
        return StepLauncher.isSet(count) ? StepLauncher.number(count) : 0;
    }

    /// Returns its children that still run, in the order of their ids.
    List<ProcessHandle> running() {
        return process == null ? List.of() : process.children().sorted().toList();
    }

    /// Returns the child that is this rank, or that wraps it.
    ProcessHandle own() {
        return lineage.getLast();
    }

    /// Returns a variable that a process was started with, or an empty string.
    static String variableOf(ProcessHandle process, String name) {
        return new Environment(read(process, "environ")).variables().getOrDefault(name, "");
    }

    private String title() {
        return process == null ? "" : read(process, "cmdline");
    }

    private static String read(ProcessHandle process, String entry) {
        try {
            return ProcFiles.read("/proc/" + process.pid() + "/" + entry).strip();
        } catch (IOException goneOrHidden) {
            return "";
        }
    }
}
