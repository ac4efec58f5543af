package io.hocket.bench;

import java.util.Arrays;
import java.util.SplittableRandom;

/// A pingpong of a record that holds bytes. The peer probes, allocates and receives, as C does for a size unknown.
final class ObjectPingPong extends Workload {
    @SuppressWarnings("ArrayRecordComponent") // It is only sent.
    record Parcel(int number, byte[] content) {}

    private Parcel parcel = new Parcel(0, new byte[bytes]);

    ObjectPingPong(Fixture fixture) {
        super(fixture);
    }

    @Override
    void run(long steps) {
        for (long i = 0; rank <= 1 && i < steps; i++) {
            if (rank == 0) world.sendObject(parcel, 1, 0);
            parcel = world.receiveObject(Parcel.class, 1 - rank, 0);
            if (rank == 1) world.sendObject(parcel, 0, 0);
        }
    }

    @Override
    void check() {
        byte[] content = new byte[bytes];
        new SplittableRandom(1).nextBytes(content);
        if (rank == 0) parcel = new Parcel(1, content.clone());
        runOnce();
        require(rank > 1 || (parcel.number == 1 && Arrays.equals(parcel.content, content)));
    }
}
