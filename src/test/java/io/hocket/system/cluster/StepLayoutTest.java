package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Jobs that succeed under each launcher, and what their ranks see.
class StepLayoutTest {
    /// The second component is on the first node, which Slurm's own lists get wrong.
    private static final String TWO_COMPONENTS = " -w n3 -n2 $rank layout : -w n1 -n1 $rank layout";

    private static final String[] THEIR_LAYOUT = {
        "rank 0 of 3: component 0, 0 of 2 on node 0 of [n3, n1], sum 6",
        "rank 1 of 3: component 0, 1 of 2 on node 0 of [n3, n1], sum 6",
        "rank 2 of 3: component 1, 0 of 1 on node 1 of [n3, n1], sum 6"
    };

    @ParameterizedTest
    @ValueSource(strings = {"pmi2", "pmix", "cray_shasta"})
    void heterogeneousJob(String plugin, @TempDir Path folder) {
        if (plugin.equals("pmix")) Steps.assumePmix();
        assertLines(untilTasksEnd("srun -Q --mpi=" + plugin + TWO_COMPONENTS, folder), THEIR_LAYOUT);
    }

    /// Slurm 22.05's `srun` now and then hangs after the last task of a heterogeneous job has ended, even if the tasks
    /// only sleep. So this waits for the steps instead. A task that fails adds a line of `srun`'s to the output.
    private static String untilTasksEnd(String srun, Path folder) {
        return """
out=%s/output; : >$out
%s >>$out 2>&1 &
until (($(wc -l <$out) >= 3)) || ! kill -0 $! 2>/dev/null; do sleep 0.1; done
while [[ $(squeue -hs) ]]; do sleep 0.1; done
timeout 2 tail -s 0.05 --pid=$! -f /dev/null || { kill -KILL $!; scancel --me; }
cat $out
""".formatted(folder, srun);
    }

    /// The step is real, but its PMI variables are set here and lead nowhere. In such a step Slurm 22.05 sets its PMI
    /// plugin up from two threads at once, which now and then fails before any task starts.
    @Test
    void heterogeneousStepKeepsOffPmi(@TempDir Path folder) throws IOException {
        Path withPmi = Files.writeString(folder.resolve("with-pmi"), """
                PMI_FD=0 PMI_JOBID=$SLURM_JOB_ID.$SLURM_STEP_ID PMI_RANK=$SLURM_PROCID PMI_SIZE=3 exec "$@" </dev/null
                """);
        String srun =
                "salloc -Q -N3 -n24 srun --mpi=none" + TWO_COMPONENTS.replace("$rank", "sh " + withPmi + " $rank");
        assertLines(untilTasksEnd(srun, folder), THEIR_LAYOUT);
    }

    @Test
    void pmixNeedsNoSharedFolder() {
        Steps.assumePmix();
        assertLines(
                "HOCKET_RENDEZVOUS_FOLDER=/proc/none srun -Q --mpi=pmix -w n1,n2 -n2 $rank layout",
                "rank 0 of 2: component 0, 0 of 1 on node 0 of [n1, n2], sum 3",
                "rank 1 of 2: component 0, 0 of 1 on node 1 of [n1, n2], sum 3");
    }

    @Test
    void cyclicStepInADeepTreeLeavesNoFile(@TempDir Path folder) throws IOException {
        assertLines(
                "HOCKET_RENDEZVOUS_FOLDER=" + folder + " HOCKET_RENDEZVOUS_FANOUT=2"
                        + " srun -Q --mpi=none -w n1,n2 --ntasks-per-node=2 -m cyclic -n4 $rank layout",
                "rank 0 of 4: component 0, 0 of 2 on node 0 of [n1, n2], sum 10",
                "rank 1 of 4: component 0, 0 of 2 on node 1 of [n1, n2], sum 10",
                "rank 2 of 4: component 0, 1 of 2 on node 0 of [n1, n2], sum 10",
                "rank 3 of 4: component 0, 1 of 2 on node 1 of [n1, n2], sum 10");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void exportedAddressNeedsNoSharedFolderAndARanksChildIsAlone() {
        assertLines(
                "HOCKET_RENDEZVOUS_FOLDER=/proc/none HOCKET_RENDEZVOUS_ADDRESS=n1:7700"
                        + " HOCKET_RENDEZVOUS_SECRET=$RANDOM-of-enough-length srun -Q -w n1,n2 -n2 $rank layout 1",
                "rank 0 of 2: component 0, 0 of 1 on node 0 of [n1, n2], sum 3",
                "rank 1 of 2: component 0, 0 of 1 on node 1 of [n1, n2], sum 3",
                "rank 0 of 1: component 0, 0 of 1 on node 0 of [n2], sum 1");
    }

    /// The script is submitted from a step, and so has that step's variables as well as the job's four tasks.
    @Test
    void javaInABatchScriptIsAlone(@TempDir Path folder) {
        Path output = folder.resolve("output");
        assertLines(
                "srun -Q -w n1 -n2 bash -c '((SLURM_PROCID)) || sbatch -Q -w n1 -n4 -o " + output
                        + " --wrap \"$rank layout\"'" + " >/dev/null && until grep -s . " + output
                        + "; do sleep 0.1; done",
                "rank 0 of 1: component 0, 0 of 1 on node 0 of [n1], sum 1");
    }

    /// Hydra starts its daemons with `srun`, so the ranks also have the variables of a step of two tasks.
    @Test
    void hydraInAnAllocation() {
        Steps.assumeMpich();
        assertLines(
                "salloc -Q -w n1,n2 --ntasks-per-node=2 mpiexec.mpich -n 1 $rank layout : -n 2 $rank layout",
                "rank 0 of 3: component 0, 0 of 2 on node 0 of [n1, n2], sum 6",
                "rank 1 of 3: component 1, 1 of 2 on node 0 of [n1, n2], sum 6",
                "rank 2 of 3: component 1, 0 of 1 on node 1 of [n1, n2], sum 6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpiexec.mpich -pmi-port", "mpiexec.openmpi --oversubscribe", "./hocket run --fresh"})
    void twoProgramsOnOneHost(String launcher) {
        if (launcher.contains("mpich")) Steps.assumeMpich();
        if (launcher.contains("openmpi")) Steps.assumePmix();
        String program = launcher.contains("hocket") ? " -n 1 ${rank#./hocket java} layout" : " -n 1 $rank layout";
        assertLines(
                launcher + program + " :" + program,
                "rank 0 of 2: component 0, 0 of 2 on node 0 of [login], sum 3",
                "rank 1 of 2: component 1, 1 of 2 on node 0 of [login], sum 3");
    }

    private static void assertLines(String command, String... lines) {
        assertThat(Steps.of(command).run().assertSuccess().lines()).containsExactlyInAnyOrder(lines);
    }
}
