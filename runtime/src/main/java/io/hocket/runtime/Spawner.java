package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Subworld;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/// A communicator's ways to start jobs: on any workers, or in its subworlds.
final class Spawner {
    private final Communicator comm;
    private final Map<Integer, ReservedWorkers> subworlds = new ConcurrentHashMap<>();

    Spawner(Communicator comm) {
        this.comm = comm;
    }

    Intercomm spawn(Launch[] launches) {
        if (!subworlds.isEmpty()) {
            Fields.Reader choice = new Fields.Reader(Rounds.fromRoot(comm, 0, "spawn", () -> chooseSubworld(launches)));
            if (choice.getFlag())
                return Objects.requireNonNull(subworlds.get(choice.getInt())).spawnFrom(() -> launches[0]);
        }
        return comm.job.children.spawn(comm, () -> {
            List<Program> programs = new ArrayList<>();
            for (Launch launch : launches) {
                if (launch.colour().isPresent()) throw refusal(launch.colour().getAsInt());
                programs.add(Launches.programOf(launch, comm.job.wiring.membership()));
            }
            return programs;
        });
    }

    private byte[] chooseSubworld(Launch[] launches) {
        int colour = launches.length == 1 ? launches[0].colour().orElse(0) : 0;
        boolean reserved = launches.length == 1 && launches[0].colour().isPresent() && subworlds.containsKey(colour);
        return new Fields.Writer().putFlag(reserved).putInt(colour).toBytes();
    }

    private HocketException refusal(int colour) {
        return new HocketException(
                subworlds.containsKey(colour)
                        ? "a job in a subworld has one program"
                        : "the launch has colour " + colour + ", but the communicator's subworlds have "
                                + new TreeSet<>(subworlds.keySet()));
    }

    Subworld reserve(int colour, int ranks, Subworld.Classes classes) {
        comm.agreeOn("reserve of " + ranks + " ranks, colour " + colour + ", classes " + classes);
        if (subworlds.containsKey(colour)) {
            throw new HocketException(
                    "rank " + comm.rank() + ": the communicator already has a subworld of colour " + colour);
        }
        ReservedWorkers subworld = new ReservedWorkers(comm, colour, ranks, classes, () -> subworlds.remove(colour));
        subworlds.put(colour, subworld);
        return subworld;
    }
}
