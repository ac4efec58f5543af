package io.hocket.system.cluster;

import static io.hocket.system.cluster.Steps.PLANNED_FAILURE;
import static io.hocket.system.cluster.Steps.assertEndedBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.RunningJob;
import org.junit.jupiter.api.Test;

/// Steps that must end, with one message and without `srun -K`. They mostly wait, so a test runs several at once.
class StepFailureTest {
    private static final String ANY_PROCESS = " \\(process \\d+ on \\w+\\) ";

    @Test
    void aRankFails() {
        try (RunningJob threw = start("HOCKET_RENDEZVOUS_FANOUT=1 srun -Q --mpi=pmi2 -N2 -n3 $rank throw 2");
                RunningJob exited = start("srun -Q -N1 -n2 $rank exit 0");
                RunningJob afterLeaving = start("srun -Q -N1 -n2 $rank throw-after-leaving 1");
                RunningJob afterRank0 = start("srun -Q -N1 -n2 $rank outlive-rank-0 1");
                RunningJob stuck = start("srun -Q -N1 -n2 $rank stuck-hook 0");
                RunningJob neverLeft = start("srun -Q -N1 -n2 $rank never-leave")) {
            JobResult result = assertEndedBy(threw.await(), "rank 2" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertThat(result.lines()).containsExactlyInAnyOrder("hook 0", "hook 1", "hook 2");
            assertEndedBy(exited.await(), "rank 0" + ANY_PROCESS + "exited without leaving")
                    .assertFailure(7);
            assertEndedBy(afterLeaving.await(), "rank 1" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertEndedBy(afterRank0.await(), "rank 1" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertEndedBy(stuck.await(), "rank 0" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertEndedBy(neverLeft.await(), "rank [01]" + ANY_PROCESS + "exited without leaving");
        }
    }

    @Test
    void aRankIsKilled() {
        Steps.assumePmix();
        try (RunningJob root = start("srun -Q --mpi=pmix -N2 -n3 $rank kill 0");
                RunningJob branch =
                        start("HOCKET_RENDEZVOUS_FANOUT=1 srun -Q --mpi=cray_shasta -N1 -n3 $rank kill 1")) {
            assertEndedBy(root.await(), "rank 0" + ANY_PROCESS + "was killed");
            assertEndedBy(branch.await(), "rank 1" + ANY_PROCESS + "was killed");
        }
    }

    @Test
    void aRankNeverJoins() {
        String unless = " sh -c '[ $SLURM_PROCID = %d ] || exec $rank layout'";
        try (RunningJob neighbour = start("srun -Q --mpi=pmi2 -w n1 -n2" + unless.formatted(0));
                RunningJob node = start("HOCKET_JOIN_SECONDS=20 srun -Q -w n1,n2 -n2" + unless.formatted(1));
                RunningJob component = start("HOCKET_JOIN_SECONDS=20 srun -Q -w n2 -n1 true : -w n3 -n1 $rank layout");
                RunningJob late = start("HOCKET_JOIN_SECONDS=2 srun -Q -w n3 -n2 sh -c"
                        + " '[ $SLURM_PROCID = 1 ] && exec sleep 600; exec $rank layout'")) {
            assertEndedBy(neighbour.await(), "rank 0 on n1 exited without joining");
            assertEndedBy(node.await(), "the ranks on one of n\\[1-2] exited without joining");
            assertEndedBy(component.await(), "the ranks on n2 exited without joining");
            assertEndedBy(late.await(), "rank 0" + ANY_PROCESS + "gave up waiting .* after 2 s");
        }
    }

    @Test
    void aDeadlockAcrossNodesIsFound() {
        try (RunningJob step = start("srun -Q -N2 -n3 $rank deadlock")) {
            JobResult result = step.await();
            assertThat(result.status()).isNotZero();
            assertThat(result.stderr())
                    .containsOnlyOnce("deadlock: every rank waits")
                    .contains("rank 2: waiting in a probe for rank 0 with tag 0");
        }
    }

    @Test
    void underMpiexec() {
        Steps.assumeMpich();
        Steps.assumePmix();
        String openMpi = "mpiexec.openmpi --oversubscribe --bind-to none";
        try (RunningJob hydra = start("mpiexec.mpich -n 2 $rank throw 1");
                RunningJob absent = start("mpiexec.mpich -n 1 $rank layout : -n 1 true");
                RunningJob open = start(openMpi + " -n 2 $rank throw 1");
                RunningJob library = start("HOCKET_PMIX_LIBRARY=libnone.so srun -Q --mpi=pmix -n2 $rank layout")) {
            assertEndedBy(hydra.await(), "rank 1" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertEndedBy(absent.await(), "a rank on login exited without joining");
            assertEndedBy(open.await(), "rank 1" + ANY_PROCESS + "failed: " + PLANNED_FAILURE);
            assertEndedBy(library.await(), "rank [01]" + ANY_PROCESS + "cannot join its job: cannot load libnone.so");
        }
    }

    private static RunningJob start(String command) {
        RunningJob job = Steps.of(command).start();
        job.endInput("");
        return job;
    }
}
