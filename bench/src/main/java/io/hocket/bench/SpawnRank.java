package io.hocket.bench;

import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Subworld;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Spawns two ranks, meets them in a barrier and disconnects, as often as its argument says, in each way of spawning.
/// A time is the median of ten batches, of the first tenth of the spawns or of the last.
public final class SpawnRank {
    private static final int BATCHES = 100;
    private static final int BATCHES_PER_FIGURE = 10;

    /// A job in a subworld that keeps its classes is so short that it takes more to get compiled.
    private static final int KEPT_FACTOR = 5;

    private SpawnRank() {}

    public static void main(String[] arguments) {
        int spawns = Integer.parseInt(arguments[0]);
        Launch launch = Launch.of(Child.class).ranks(2);
        Hocket.run(world -> {
            List<Double> times = measure(spawns, () -> world.spawn(launch));
            print("spawn_early", times.subList(0, BATCHES_PER_FIGURE));
            print("spawn", times);
            try (Subworld subworld = world.reserve(0, 2)) {
                print("spawn_subworld", measure(Math.ceilDiv(spawns, 2), () -> subworld.spawn(launch)));
            }
            try (Subworld subworld = world.reserve(0, 2, Subworld.Classes.KEPT)) {
                print("spawn_subworld_kept", measure(KEPT_FACTOR * spawns, () -> subworld.spawn(launch)));
            }
        });
    }

    private static List<Double> measure(int spawns, Supplier<Intercomm> spawn) {
        int batches = Math.clamp(spawns, BATCHES_PER_FIGURE, BATCHES);
        int perBatch = Math.ceilDiv(spawns, batches);
        List<Double> times = new ArrayList<>();
        for (int batch = 0; batch < batches; batch++) {
            long start = System.nanoTime();
            for (int i = 0; i < perBatch; i++) {
                try (Intercomm children = spawn.get()) {
                    if (children.remoteSize() != 2) throw new IllegalStateException("spawned " + children);
                    children.barrier();
                }
            }
            times.add((double) (System.nanoTime() - start) / perBatch);
        }
        return times;
    }

    private static void print(String name, List<Double> times) {
        double nanoseconds = StartUp.median(times.subList(times.size() - BATCHES_PER_FIGURE, times.size()));
        System.out.println(Timing.of(name, 0, 1, nanoseconds).row());
    }

    /// What is spawned.
    public static final class Child {
        private Child() {}

        public static void main(String[] arguments) {
            Hocket.run(world -> {
                try (Intercomm parent = world.parent().orElseThrow()) {
                    parent.barrier();
                }
            });
        }
    }
}
