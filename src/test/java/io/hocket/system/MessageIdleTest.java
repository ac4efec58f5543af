package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Span;
import java.time.Duration;
import java.util.List;

/// A waiting rank sleeps.
@Overlaps
class MessageIdleTest extends MessageChecks {
    MessageIdleTest() {
        super(5);
    }

    @Check
    void everyKindOfWaitTakesUnderTwoPercentOfACore(Comm world) throws InterruptedException {
        world.barrier();
        switch (world.rank()) {
            case 0 -> watchThenRelease(world);
            case 1 -> world.receive(NOTHING, 0, 0);
            case 2 -> world.startSend(Span.of(new long[LARGE]), 0, 0).await();
            case 3 ->
                Thread.ofVirtual().start(() -> world.receive(NOTHING, 0, 0)).join();
            default -> {}
        }
        world.barrier();
    }

    private static void watchThenRelease(Comm world) throws InterruptedException {
        List<ProcessHandle> ranks = world.job().processes().world().stream()
                .map(process -> ProcessHandle.of(process.pid()).orElseThrow())
                .toList();
        world.probe(2, 0);
        // On a busy machine the JIT goes on long after the start. A rank that spins never settles, and fails below.
        Duration used = Duration.ZERO;
        for (int looks = 0; looks < 20; looks++) {
            Duration earlier = used;
            used = ranks.stream().skip(1).map(MessageIdleTest::processorTime).reduce(Duration.ZERO, Duration::plus);
            if (used.minus(earlier).toMillis() <= 40) break;
            Thread.sleep(1_000);
        }
        long start = System.nanoTime();
        List<Duration> before =
                ranks.stream().map(MessageIdleTest::processorTime).toList();
        Thread.sleep(3_000);
        for (int rank = 1; rank < world.size(); rank++) {
            assertThat(processorTime(ranks.get(rank)).minus(before.get(rank)))
                    .as("the processor time of rank %d", rank)
                    .isLessThan(Duration.ofNanos((System.nanoTime() - start) / 50));
        }
        world.send(NOTHING, 1, 0);
        world.receive(Span.of(new long[LARGE]), 2, 0);
        world.send(NOTHING, 3, 0);
    }

    private static Duration processorTime(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow();
    }
}
