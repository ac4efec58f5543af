package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.time.Duration;

/// Runs shell commands on [TestSlurm]'s login host, in which `$rank` starts a [StepProgram].
final class Steps {
    static final String PLANNED_FAILURE = "java.lang.IllegalStateException: the planned failure";

    private Steps() {}

    static Jobs of(String command) {
        String rank = "./hocket java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp src/test/target/test-classes ";
        return TestSlurm.shared()
                .command("bash", "-c", command)
                .env("rank", rank + StepProgram.class.getName())
                .env("OMPI_ALLOW_RUN_AS_ROOT", "1")
                .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
                .timeout(Duration.ofSeconds(90));
    }

    static void assumeMpich() {
        TestSlurm.assumeInstalled("mpiexec.mpich", "mpich");
    }

    /// Open MPI also brings the PMIx library, but Slurm loads that by the name that the development package gives it.
    static void assumePmix() {
        TestSlurm.assumeInstalled("mpiexec.openmpi", "openmpi-bin libopenmpi-dev");
    }

    /// Asserts that the step ended non-zero with one message from Hocket, which matches `cause`.
    static JobResult assertEndedBy(JobResult result, String cause) {
        assertThat(result.status()).as("the status of %s", result).isNotZero();
        assertThat(result.stderr()).containsOnlyOnce("hocket: ").containsPattern("hocket: " + cause);
        assertThat(result.stderr()).doesNotContain("Exception in thread");
        return result;
    }
}
