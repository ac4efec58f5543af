package io.hocket.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Compares the queue with a plain list, while it grows past the size at which it builds indices and shrinks again.
class MatchQueueTest {
    private static final class Entry extends Queued {
        Entry(int source, int tag) {
            this.source = source;
            this.tag = tag;
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void findsTheEarliestMatchLikeAList(long seed) {
        Random random = new Random(seed);
        boolean entriesHaveWildcards = seed % 2 == 0;
        int sources = 1 + random.nextInt(8);
        int tags = 1 + random.nextInt(300);
        MatchQueue<Entry> queue = new MatchQueue<>();
        List<Entry> model = new ArrayList<>();
        for (int step = 0; step < 12_000; step++) {
            boolean growing = step / 2000 % 2 == 0;
            if (random.nextInt(100) < (growing ? 70 : 20)) {
                Entry entry = new Entry(
                        pick(random, sources, entriesHaveWildcards), pick(random, tags, entriesHaveWildcards));
                queue.add(entry);
                model.add(entry);
                continue;
            }
            int source = pick(random, sources, !entriesHaveWildcards);
            int tag = pick(random, tags, !entriesHaveWildcards);
            Entry expected = model.stream()
                    .filter(entry -> same(entry.source, source) && same(entry.tag, tag))
                    .findFirst()
                    .orElse(null);
            assertThat(queue.find(source, tag)).as("step %d", step).isSameAs(expected);
            Entry taken = expected != null || model.isEmpty() ? expected : model.get(random.nextInt(model.size()));
            if (taken != null && random.nextInt(10) > 0) {
                queue.remove(taken);
                model.remove(taken);
            }
            assertThat(queue.isEmpty()).isEqualTo(model.isEmpty());
        }
    }

    private static int pick(Random random, int bound, boolean wildcards) {
        return wildcards && random.nextInt(8) == 0 ? -1 : random.nextInt(bound);
    }

    private static boolean same(int a, int b) {
        return a == -1 || b == -1 || a == b;
    }
}
