package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// `hocket run` inside a real Slurm allocation.
class AllocationTest {
    @Test
    void takesItsHostsAndSlotsFromSlurmAndReachesThemWithSrun() {
        String input = new Random(1)
                .ints(200_000, 0, 128)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        JobResult result = TestSlurm.shared()
                .command(
                        "salloc",
                        "--quiet",
                        "--nodelist=n[2-3]",
                        "-N2",
                        "--ntasks-per-node=2",
                        Jobs.SCRIPT.toString(),
                        "run",
                        "-Dhocket.hosts.fanout=1",
                        "--exec",
                        "sh",
                        "-c",
                        "cat; echo $HOCKET_WORLD_RANK $(hostname) $SLURMD_NODENAME >&2")
                .stdin(input)
                .run();
        assertThat(result.stderr().lines()).containsExactlyInAnyOrder("0 n2 n2", "1 n2 n2", "2 n3 n3", "3 n3 n3");
        assertThat(result.stdout().equals(input)).as("the input came back").isTrue();
        assertThat(result.status()).isZero();
    }
}
