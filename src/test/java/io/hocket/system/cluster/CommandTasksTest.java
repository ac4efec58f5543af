package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.spawnd.hosts.Cores;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `--exec`, `--bind-to` and `--mpi`, with programs of Debian's MPICH and of Slurm's PMI library.
class CommandTasksTest {
    @TempDir
    static Path folder;

    private static String compile(String compiler, String name, String... libraries) {
        String program = folder.resolve(name).toString();
        List<String> command = new ArrayList<>(List.of(compiler, "-o", program, "src/test/cluster/" + name + ".c"));
        command.addAll(List.of(libraries));
        if (Files.notExists(Path.of(program)))
            Jobs.command(command.toArray(String[]::new)).run().assertSuccess();
        return program;
    }

    private static String mpichProgram() {
        TestSlurm.assumeInstalled("mpicc.mpich", "mpich libmpich-dev");
        assumeTrue(
                Jobs.command("sh", "-c", "mpicc.mpich -E -include mpi.h -xc /dev/null >/dev/null")
                                .run()
                                .status()
                        == 0,
                "MPICH's mpi.h is missing (Debian: libmpich-dev)");
        return compile("mpicc.mpich", "mpich-sum");
    }

    @Test
    void mpichRunsOnOneHostAndItsAbortEndsTheJob() {
        String program = mpichProgram();
        JobResult result = Jobs.hocket("run", "--mpi=pmi2", "--exec", program, ":", "--exec", program)
                .run()
                .assertSuccess();
        assertThat(result.lines())
                .containsExactlyInAnyOrder("0 of 2, program 0, 2 here, sum 1", "1 of 2, program 1, 2 here, sum 1");
        Jobs.hocket("run", "--mpi=pmi2", "-n", "2", "--exec", program, "abort")
                .run()
                .assertFailure(7, "hocket: rank 1 ", "aborted the job with code 7");
    }

    @Test
    void mpichRunsAcrossHosts() {
        String program = mpichProgram();
        try (TestCluster cluster = TestCluster.of(2)) {
            // UCX would take hosts with one kernel for one host, and try shared memory.
            JobResult result = Jobs.hocket(
                            "run",
                            "--mpi",
                            "pmi2",
                            "--hosts",
                            "host0:2,host1",
                            "--map-by",
                            "host",
                            "--launch-agent",
                            cluster.agent().toString(),
                            "--exec",
                            program)
                    .env("UCX_TLS", "tcp,self")
                    .run()
                    .assertSuccess();
            assertThat(result.lines())
                    .containsExactlyInAnyOrder(
                            "0 of 3, program 0, 2 here, sum 3",
                            "1 of 3, program 0, 1 here, sum 3",
                            "2 of 3, program 0, 2 here, sum 3");
        }
    }

    @Test
    void versionTwoOfPmiIsServedToo() {
        assumeTrue(Files.exists(Path.of("/usr/include/slurm/pmi2.h")), "pmi2.h is missing (Debian: libpmi2-0-dev)");
        JobResult result = Jobs.hocket("run", "--mpi=pmi2", "-n", "2", "--exec", compile("gcc", "pmi2-ring", "-lpmi2"))
                .run()
                .assertSuccess();
        assertThat(result.lines())
                .containsExactlyInAnyOrder("0: a b;c=1 first (vector,(0,1,2))", "1: a b;c=0 first (vector,(0,1,2))");
    }

    @Test
    void boundRanksGetACoreEachAndNothingOfTheJvm() throws IOException {
        List<String> cores = Cores.allowed();
        JobResult result = Jobs.hocket("run", "-n", "2", "--bind-to", "core", "--exec", "sh", "-c", """
                        echo $HOCKET_LOCAL_RANK $(nproc) $(taskset -cp $$ | sed 's/.*: //; s/[,-].*//') $(grep SigBlk /proc/self/status)
                        ls -m /proc/$$/fd
                        """)
                .env("OMP_NUM_THREADS", "")
                .run()
                .assertSuccess();
        for (int rank = 0; rank < 2; rank++) {
            List<String> threads = List.of(cores.get(rank % cores.size()).split(",", -1));
            assertThat(result.lines())
                    .contains(rank + " " + threads.size() + " " + threads.getFirst() + " SigBlk: 0000000000000000");
        }
        assertThat(result.lines()).filteredOn("0, 1, 2"::equals).hasSize(2);
    }

    @Test
    void aClosedInputIsEmpty() {
        JobResult result = Jobs.command("sh", "-c", "./hocket run --hosts localhost --exec wc -c <&-")
                .run()
                .assertSuccess();
        assertThat(result.lines()).containsExactly("0");
    }

    @Test
    void mistakesAreNamed() {
        Jobs.command("bash", "-c", "LC_ALL=C ./hocket run --exec echo $'caf\\xc3\\xa9'")
                .run()
                .assertFailure(1, "is not text in the locale's encoding");
        assertThat(Jobs.hocket("run", "--mpi=list").run().assertSuccess().stdout())
                .contains("none", "pmi2");
        Jobs.hocket("run", "--mpi=pmix", "A").run().assertFailure(2, "--mpi is \"pmix\": expected none or pmi2");
        Jobs.hocket("run", "--hostfile", "absent", "A").run().assertFailure(2, "cannot read the host file absent");
        Jobs.hocket("run", "-n", "2", "--exec", "absent").run().assertFailure(1, "cannot start: absent: No such file");
    }
}
