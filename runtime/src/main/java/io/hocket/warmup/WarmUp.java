package io.hocket.warmup;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Op;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.core.transport.TransportProvider;
import java.time.Duration;
import java.util.List;

/// Makes the calls that programs make most, on two ranks, so that the JIT compiles them. Its arguments are the first
/// and the last round to run. Rounds start small, so that none takes long in a cold JVM.
public final class WarmUp {
    private static final int SMALL_CALLS = 400;
    private static final int[] COUNTS = {4, 128, 2048, 8192, 40_000};
    private static final int WINDOW = 16;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private record Sample(int number, String text, List<Double> values) {}

    private WarmUp() {}

    public static void main(String[] arguments) {
        System.setProperty(TransportProvider.CHOICE.name(), "shm"); // So that its ports do not listen on the network.
        Hocket.run(world -> {
            for (int round = Integer.parseInt(arguments[0]); round <= Integer.parseInt(arguments[1]); round++) {
                int calls = Math.min(round * round, SMALL_CALLS);
                exchange(world, Span.of(new byte[8]), Span.of(new byte[8]), calls);
                exchange(world, Span.of(new long[1]), Span.of(new long[1]), calls / 10);
                collectives(world, 1, calls);
                for (int size = 0; size < Math.min(round / 2, COUNTS.length); size++) {
                    int bytes = COUNTS[size] * Double.BYTES;
                    exchange(world, Span.of(new byte[bytes]), Span.of(new byte[bytes]), 1 + 200 / COUNTS[size]);
                    collectives(world, COUNTS[size], 1 + 200 / COUNTS[size]);
                }
                if (round % 4 == 0)
                    world.allGatherObjects(Sample.class, new Sample(round, "rank " + world.rank(), List.of(1.0)));
                if (round % 3 == 0) connections(world);
            }
        });
    }

    private static void exchange(Comm world, Span out, Span in, int calls) {
        int other = 1 - world.rank();
        for (int call = 0; call < calls; call++) {
            if (other == 1) world.send(out, other, 0);
            world.receive(in, other, 0);
            if (other == 0) world.send(out, other, 0);
        }
        Request[] requests = new Request[WINDOW];
        for (int window = 0; window < calls / WINDOW; window++) {
            boolean sends = window % 2 == other;
            for (int i = 0; i < WINDOW; i++)
                requests[i] = sends ? world.startSend(out, other, 1) : world.startReceive(in, other, 1);
            Request.awaitAll(requests);
            world.sendReceive(out, other, 2, in, other, 2);
        }
    }

    private static void collectives(Comm world, int count, int calls) {
        Span mine = Span.of(new double[count]);
        Span total = Span.of(new double[count]);
        Span all = Span.of(new double[2 * count]);
        for (int call = 0; call < calls; call++) {
            world.barrier();
            world.broadcast(mine, call % 2);
            world.allReduce(mine, total, Op.SUM);
            world.allGather(mine, all);
        }
        world.allReduce(1.0, Op.MAX);
    }

    /// Connecting shares most of its code with a spawn.
    private static void connections(Comm world) {
        try (Comm alone = world.split(world.rank(), 0);
                Port port = world.job().openPort()) {
            String name = world.broadcastObject(String.class, port.name().toString(), 0);
            try (Intercomm other = world.rank() == 0
                    ? alone.accept(port, 0, TIMEOUT)
                    : alone.connect(PortName.parse(name), 0, TIMEOUT)) {
                other.barrier();
            }
        }
    }
}
