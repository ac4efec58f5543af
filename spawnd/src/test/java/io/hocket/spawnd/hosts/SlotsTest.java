package io.hocket.spawnd.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.client.TaskOptions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlotsTest {
    private static JobSpec job(int ranks, String... hosts) {
        Program program = new Program(
                ranks,
                List.of(),
                List.of(),
                "Main",
                List.of(),
                new Environment(""),
                "/",
                TaskOptions.onHosts(List.of(hosts)));
        return new JobSpec(List.of(program), Input.EMPTY, false, null);
    }

    private static Slots slots(String hosts, Slots.MapBy mapBy) {
        return new Slots(HostList.parse(hosts), mapBy);
    }

    @Test
    void ranksFillTheSlotsAndThenFillThemAgain() {
        assertThat(slots("a:3,b,c:2", Slots.MapBy.SLOT).take(job(10), 0)).containsExactly(0, 0, 0, 1, 2, 2, 0, 0, 0, 1);
        assertThat(slots("a:3,b,c:2", Slots.MapBy.HOST).take(job(6), 0)).containsExactly(0, 1, 2, 0, 2, 0);
    }

    @Test
    void childrenTakeTheFreeSlotsNearestToTheirParent() {
        Slots slots = slots("a:2,b:2,c:2", Slots.MapBy.SLOT);
        assertThat(slots.take(job(3), 0)).containsExactly(0, 0, 1);
        int[] children = slots.take(job(2), 1);
        assertThat(children).containsExactly(1, 2);
        slots.release(children);
        assertThat(slots.take(job(3, "C", "a"), 1)).containsExactly(2, 0, 2);
    }

    @Test
    void aRefusalTakesNoSlot() {
        Slots slots = slots("a slots=1 max_slots=2,b max_slots=1", Slots.MapBy.SLOT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> slots.take(job(4), 0))
                .withMessageContaining("room for only 3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> slots.take(job(2, "b"), 0))
                .withMessageContaining("host b has room");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> slots.take(job(2, "a", "z"), 0))
                .withMessageContaining("host z is not");
        assertThat(slots.take(job(3), 0)).containsExactly(0, 1, 0);
    }

    @Test
    void noHostIsOverfilledWhileAnotherHasASlot() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            List<Host> hosts = random.ints(1 + random.nextInt(6), 1, 5)
                    .mapToObj(count -> new Host("h", count, 1000))
                    .toList();
            int total = hosts.stream().mapToInt(Host::slots).sum();
            int ranks = 1 + random.nextInt(3 * total);
            int[] used = new int[hosts.size()];
            Slots slots = new Slots(hosts, random.nextBoolean() ? Slots.MapBy.SLOT : Slots.MapBy.HOST);
            for (int host : slots.take(job(ranks), random.nextInt(used.length))) used[host]++;
            for (int host = 0; host < used.length; host++) {
                int each = hosts.get(host).slots();
                assertThat(used[host])
                        .as("seed %d", seed)
                        .isBetween(each * (ranks / total), each * Math.ceilDiv(ranks, total));
            }
        }
    }
}
