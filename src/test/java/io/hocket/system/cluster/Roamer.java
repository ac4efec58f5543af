package io.hocket.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.RankFailedException;
import io.hocket.core.os.Place;
import java.time.Duration;

/// Two ranks, of which the second spawns on other hosts, and both use a published name.
public final class Roamer {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    void main(String[] arguments) {
        Hocket.run(world -> {
            if (world.parent().isPresent()) child(world, arguments.length > 0);
            else if (world.rank() == 0) serve(world.split(0, 0));
            else roam(world.split(1, 0));
            world.barrier();
            if (world.parent().isEmpty())
                assertThat(world.job().lookUp("solver", Duration.ZERO)).isEmpty();
        });
    }

    private static void child(Comm world, boolean fails) {
        Intercomm parent = world.parent().orElseThrow();
        if (fails) {
            parent.receiveObject(String.class, 0, 0);
            throw new IllegalStateException("a child's own fault");
        }
        System.out.println("child " + world.rank() + " of " + world.allReduce(1, Op.SUM) + " on " + Place.HOST_NAME);
        parent.sendObject(Place.HOST_NAME, 0, 0);
    }

    private static void serve(Comm self) {
        try (Port port = self.job().openPort()) {
            port.publish("solver");
            try (Intercomm client = self.accept(port, 0, PATIENCE)) {
                client.sendObject(Place.HOST_NAME, 0, 0);
            }
        }
    }

    private static void roam(Comm self) {
        PortName name = self.job().lookUp("solver", PATIENCE).orElseThrow();
        try (Port rival = self.job().openPort()) {
            assertThatThrownBy(() -> rival.publish("solver")).hasMessageContaining("another open port");
        }
        try (Intercomm server = self.connect(name, 0, PATIENCE)) {
            System.out.println("served from " + server.receiveObject(String.class, 0, 0));
        }
        try (Intercomm children = self.spawn(Launch.of(Roamer.class).ranks(2).hosts("host2", "host0"))) {
            System.out.println("heard from " + children.receiveObject(String.class, 0, 0) + " and "
                    + children.receiveObject(String.class, 1, 0));
        }
        assertThatThrownBy(() -> self.spawn(Launch.of(Roamer.class).hosts("elsewhere")))
                .hasMessageContaining("the host elsewhere is not one of the job's");
        try (Intercomm doomed = self.spawn(Launch.of(Roamer.class).args("fail"))) {
            doomed.sendObject("go", 0, 0);
            assertThatThrownBy(() -> doomed.receiveObject(String.class, 0, 0)).isInstanceOf(RankFailedException.class);
        }
    }
}
