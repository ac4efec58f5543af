package io.hocket.system.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Job;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.Span;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/// Ports, published names, and joining over a socket.
@Overlaps
class PortsTest extends DynamicChecks {
    private static final Duration BRIEFLY = Duration.ofMillis(50);

    @Test
    void aNameIsReadBackAndAnythingElseIsRefused() {
        PortName name = new PortName("some-host", 42, -2, "");
        assertThat(PortName.parse(" " + name + "\r\n")).isEqualTo(name);
        for (String text :
                List.of("", "hocket://host/42", name + "0", name.toString().replace("42", "x"))) {
            assertRefused(() -> PortName.parse(text), "hocket://HOST/PID/KEY");
        }
    }

    @Check
    void timeRunsOutOnBothSidesAndThePortStillWorks(Comm world) {
        try (Port port = world.job().openPort();
                Comm alone = world.split(world.rank(), 0)) {
            PortName name = PortName.parse(
                    world.broadcastObject(String.class, port.name().toString(), 1));
            for (Duration timeout : List.of(BRIEFLY, Duration.ZERO, BRIEFLY.negated())) {
                assertRefused(() -> world.accept(port, 1, timeout), "nothing connected");
                assertRefused(() -> world.connect(name, 0, timeout), "did not accept");
            }
            Duration forever = ChronoUnit.FOREVER.getDuration();
            assertSwapsRanks(
                    world, world.rank() == 1 ? alone.accept(port, 0, forever) : alone.connect(name, 0, forever));
        }
    }

    private static void assertSwapsRanks(Comm world, Intercomm link) {
        try (link;
                Comm both = link.merge()) {
            long[] data = pattern(100_000, world.rank());
            link.sendReceive(Span.of(data), 0, 0, Span.of(data), 0, 0);
            assertPattern(data, 1 - world.rank());
            assertThat(both.allGatherObjects(Integer.class, both.rank())).containsExactly(0, 1);
        }
    }

    @Check
    void closedOrMissingPortIsRefused(Comm world) throws Exception {
        Port port = world.job().openPort();
        FutureTask<Void> closer = new FutureTask<>(() -> {
            Thread.sleep(100); // The call most likely waits by now; the outcome is the same if not.
            port.close();
            return null;
        });
        Thread.ofPlatform().start(closer);
        assertRefused(() -> world.accept(port, 0, PATIENCE), "closed");
        closer.get();
        port.close();
        assertRefused(() -> world.connect(port.name(), 0, PATIENCE), "closed");
        assertRefused(() -> port.publish("late"), "closed");
        assertRefused(() -> world.accept(null, 0, PATIENCE), "needs a port");
        assertRefused(() -> world.connect(null, 0, PATIENCE), "needs a port");
        assertRefused(() -> world.connect(port.name(), 2, PATIENCE), "root 2");
    }

    @Check
    void aPublishedNameBelongsToOnePortAtATime(Comm world) {
        Job job = world.job();
        String service = "any text/../\u00e9 of rank " + world.rank();
        try (Port first = job.openPort();
                Port second = job.openPort()) {
            assertThat(job.lookUp(service, BRIEFLY)).isEmpty();
            first.publish(service);
            first.publish(service);
            assertRefused(() -> second.publish(service), "another open port");
            assertRefused(() -> second.unpublish(service), "not published");
            assertThat(job.lookUp(service, Duration.ZERO)).contains(first.name());
            first.unpublish(service);
            assertThat(job.lookUp(service, Duration.ZERO)).isEmpty();
            second.publish(service);
            assertThat(job.lookUp(service, Duration.ZERO)).contains(second.name());
        }
        assertThat(job.lookUp(service, Duration.ZERO)).isEmpty();
    }

    @Check
    void joinOverASocketLeavesItUsable(Comm world) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback)) {
            int number = world.broadcastObject(Integer.class, server.getLocalPort(), 0);
            try (Socket socket = world.rank() == 0 ? server.accept() : new Socket(loopback, number)) {
                for (int round = 0; round < 5; round++) {
                    assertSwapsRanks(world, world.job().join(socket));
                    socket.getOutputStream().write(round);
                    assertThat(socket.getInputStream().read()).isEqualTo(round);
                }
                if (world.rank() == 0) socket.getOutputStream().write("something else".getBytes(UTF_8));
                else assertRefused(() -> world.job().join(socket), "has not called Job.join");
                world.barrier();
            }
        }
    }

    @Test
    void jobsStartedApartReconnectAndOutliveAKilledServer() {
        try (RunningJob client = Jobs.of(2, Client.class).options("--fresh").start();
                RunningJob server = Jobs.of(2, Server.class).start()) {
            long pid = Long.parseLong(client.awaitLines("kill ", 1).getFirst().substring("kill ".length()));
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            assertThat(client.await().assertSuccess().lines()).endsWith("took the name over");
            server.await().assertFailure(137, "SIGKILL");
        }
    }

    public static final class Server {
        private Server() {}

        public static void main(String[] args) {
            Hocket.run(world -> {
                Port port = world.rank() == 1 ? world.job().openPort() : null;
                if (port != null) port.publish("solver");
                for (int round = 0; round < 20; round++) {
                    try (Intercomm client = world.accept(port, 1, PATIENCE)) {
                        echo(world, client);
                    }
                }
                world.accept(port, 1, PATIENCE);
                waitToBeKilled();
            });
        }
    }

    public static final class Client {
        private Client() {}

        public static void main(String[] args) {
            Hocket.run(world -> {
                PortName name = world.job().lookUp("solver", PATIENCE).orElseThrow();
                for (int round = 0; round < 20; round++) assertEchoes(world.connect(name, round % 2, PATIENCE));
                try (Intercomm server = world.connect(name, 0, PATIENCE)) {
                    world.barrier();
                    if (world.rank() == 0) System.out.println("kill " + name.pid());
                    assertRankFailed(() -> server.receive(NOTHING, 1, 0));
                }
                ProcessHandle.of(name.pid()).ifPresent(dying -> dying.onExit().join());
                assertThat(world.job().lookUp("solver", Duration.ZERO)).isEmpty();
                assertRefused(() -> world.connect(name, 0, PATIENCE), "closed");
                if (world.rank() != 0) return;
                try (Port port = world.job().openPort()) {
                    port.publish("solver");
                    System.out.println("took the name over");
                }
            });
        }
    }
}
