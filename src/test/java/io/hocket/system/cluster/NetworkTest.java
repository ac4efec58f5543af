package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Messages, collectives and connections between hosts that are network namespaces.
@Overlaps
class NetworkTest {
    private static final String[] LIGHT = {"--fresh", "-Xmx256m", "-XX:TieredStopAtLevel=1"};

    @Test
    void aJobOnTwoHostsDoesAllThatOneOnOneHostDoes() {
        try (TestCluster cluster = TestCluster.of(2)) {
            JobResult result = Jobs.of(4, Traffic.class, "features")
                    .options(cluster.options(2))
                    .options(LIGHT)
                    .run();

            assertThat(result.stdout()).as(result.stderr()).isEqualTo("passed\n");
        }
    }

    @Test
    void anUpdateFromAnotherHostFailsIfARankHasDiedInOne() {
        try (TestCluster cluster = TestCluster.of(2)) {
            JobResult result = Jobs.of(3, Traffic.class, "half-done update")
                    .options(cluster.options(2))
                    .options(LIGHT)
                    .run();

            assertThat(result.stdout()).as(result.stderr()).isEqualTo("passed\n");
        }
    }

    @Test
    void jobsStartedApartConnectByAPortAndByASocket() {
        try (TestCluster cluster = TestCluster.of(2);
                RunningJob server = lone(cluster, "host0", Traffic.class, "serve", cluster.folder() + "/name")
                        .start()) {
            lone(cluster, "host1", Traffic.class, "call", cluster.folder() + "/name")
                    .run()
                    .assertSuccess();
            server.await().assertSuccess();
        }
    }

    @Test
    void resultsStayExactUnderLossDelayAndAPartitionOnIpv6WithASmallMtu() throws Exception {
        assumeTrue(Files.isWritable(Path.of("/dev/net/tun")), "the lossy cable needs /dev/net/tun");
        long seed = Long.getLong("seed", System.nanoTime());
        System.out.println("NetworkTest: -Dseed=" + seed);
        try (TestCluster cluster = TestCluster.of(2);
                RunningJob cable = lone(cluster, TestCluster.SWITCH, BadCable.class, Long.toString(seed))
                        .start()) {
            cable.awaitLines("ready", 1);
            shell(cluster, TestCluster.SWITCH, """
                    ip link add bridge1 up type bridge mcast_snooping 0
                    ip link set near up master bridge0
                    ip link set far up master bridge1
                    ip link set host1 master bridge1
                    """);
            for (String host : cluster.hosts()) shell(cluster, host, "ip link set eth0 mtu 1280");
            Path stop = cluster.folder().resolve("stop");
            Jobs traffic = Jobs.of(2, Traffic.class, "until", stop.toString())
                    .options(cluster.options(1))
                    .options(LIGHT)
                    .options("-Dhocket.net.interface=2001:db8::/64", "-Dhocket.net.ports=7100-7103");

            try (RunningJob job = traffic.start()) {
                job.awaitThat("traffic on UDP", () -> counter(cluster, "Udp6OutDatagrams") > 300);
                assertThat(shell(cluster, "host1", "ss -Hlntu").lines())
                        .hasSize(2)
                        .allMatch(line -> line.matches(".*\\[2001:db8::2]:710[0-3] .*"));
                shell(
                        cluster,
                        TestCluster.SWITCH,
                        "ip link set near nomaster; sleep 5; ip link set near master bridge0");
                job.awaitLines("round", (int) job.stdout().lines().count() + 5);
                cable.awaitLines("lost", 1);
                Files.createFile(stop);
                job.await().assertSuccess();
            }
            assertThat(counter(cluster, "Ip6FragCreates")).isZero();
        }
    }

    private static long counter(TestCluster cluster, String name) {
        return Long.parseLong(
                shell(cluster, "host1", "sleep 0.2; awk '/^" + name + "[ \\t]/ {print $2}' /proc/net/snmp6")
                        .strip());
    }

    private static String shell(TestCluster cluster, String place, String script) {
        return cluster.in(place, "sh", "-ec", script).run().assertSuccess().stdout();
    }

    private static Jobs lone(TestCluster cluster, String place, Class<?> main, String... arguments) {
        Stream<String> java = Stream.of(
                Jobs.SCRIPT.toString(),
                "java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Jobs.classPathOf(main),
                main.getName());
        return cluster.in(place, Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }
}
