package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Span;
import java.util.ArrayList;
import java.util.List;

/// Prints the one-way time of an 8-byte message between two ranks: over a job's first 1,000, and once all is compiled.
public final class FirstMessages {
    private static final int ROUND_TRIPS = 500;
    private static final int BATCHES = 2000;

    private FirstMessages() {}

    public static void main(String[] arguments) {
        Hocket.run(world -> {
            world.barrier();
            double first = nanosPerMessage(world);
            List<Double> later = new ArrayList<>();
            for (int batch = 0; batch < BATCHES; batch++) later.add(nanosPerMessage(world));
            if (world.rank() == 0)
                System.out.println(first + " " + StartUp.median(later.subList(BATCHES / 2, BATCHES)));
        });
    }

    private static double nanosPerMessage(Comm world) {
        long[] count = {0};
        Span span = Span.of(count);
        int other = 1 - world.rank();
        long start = System.nanoTime();
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            if (other == 1) world.send(span, other, 0);
            world.receive(span, other, 0);
            count[0]++;
            if (other == 0) world.send(span, other, 0);
        }
        long nanos = System.nanoTime() - start;
        if (count[0] < 2 * ROUND_TRIPS - 1) throw new IllegalStateException("a message was lost");
        return nanos / (2.0 * ROUND_TRIPS);
    }
}
