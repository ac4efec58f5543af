package io.hocket.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.Subworld;
import io.hocket.system.Overlaps;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/// Reserved workers that run job after job.
@Overlaps
class SubworldTest extends DynamicChecks {
    private static final AtomicInteger JOBS_SEEN = new AtomicInteger();
    private static final Launch ECHO = Child.of(2, DynamicChecks::echo);

    private static Launch counting(int ranks) {
        return Child.of(
                ranks,
                (own, parent) -> tell(parent, ProcessHandle.current().pid() + " " + JOBS_SEEN.incrementAndGet()));
    }

    @Override
    protected String unreceivedTags() {
        return "5";
    }

    @Check
    void staticsAreRenewedOrKeptOnTheSameWorkers(Comm world) {
        for (Subworld.Classes classes : Subworld.Classes.values()) {
            try (Subworld pair = world.reserve(7, 2, classes)) {
                List<String> first = answer(pair.spawn(counting(2)));
                assertThat(first).allMatch(answer -> answer.endsWith(" 1"));
                for (int job = 2; job <= 20; job++) {
                    String count = " " + (classes == Subworld.Classes.KEPT ? job : 1);
                    assertThat(answer(pair.spawn(counting(2))))
                            .isEqualTo(first.stream()
                                    .map(answer -> answer.replace(" 1", count))
                                    .toList());
                }
            }
        }
    }

    @Check
    void wrongColourSizeOrMomentIsRefused(Comm world) {
        Subworld pair = world.reserve(7, 2);
        try (pair) {
            assertRefused(() -> pair.spawn(ECHO.colour(8)), "colour 8", "7");
            assertRefused(() -> pair.spawn(ECHO.ranks(3)), "3 ranks", "2");
            assertRefused(() -> world.spawn(ECHO.colour(8)), "colour 8", "7");
            assertRefused(() -> world.spawn(ECHO.colour(7), ECHO), "one program");
            assertRefused(() -> world.reserve(7, 1), "already");
            assertRefused(() -> world.reserve(8, 0), "at least 1");
            assertRefused(() -> world.reserve(8, 129), "pool is full");
            Intercomm running = pair.spawn(ECHO);
            assertRefused(() -> pair.spawn(ECHO), "still has a job");
            assertEchoes(running);
            assertSpawns(world);
        }
        assertRefused(() -> pair.spawn(ECHO), "closed");
        assertRefused(() -> world.spawn(ECHO.colour(7)), "colour 7");
    }

    @Check
    void manyRunAtOnceAndAreFoundByColour(Comm world) {
        List<Subworld> held = IntStream.range(0, 4)
                .mapToObj(colour -> world.reserve(colour, 1, Subworld.Classes.KEPT))
                .toList();
        List<Intercomm> jobs = held.stream().map(one -> one.spawn(counting(1))).toList();
        List<String> first = jobs.stream().map(job -> answer(job).getFirst()).toList();
        assertThat(first).doesNotHaveDuplicates();
        for (Subworld one : held) {
            assertThat(answer(world.spawn(counting(1).colour(one.colour()))))
                    .containsExactly(first.get(one.colour()).replace(" 1", " 2"));
            one.close();
        }
    }

    @Check
    void missingClassOrAJobThatNeverJoinsCostsNoWorkers(Comm world) {
        for (Subworld.Classes classes : Subworld.Classes.values()) {
            try (Subworld pair = world.reserve(7, 2, classes)) {
                String worker = answer(pair.spawn(counting(2))).getFirst().replace(" 1", " ");
                assertRefused(() -> pair.spawn(Launch.of("no.Such").ranks(2)), "no.Such");
                try (Intercomm absent = pair.spawn(Launch.of(NeverJoins.class).ranks(2))) {
                    assertRankFailed(() -> absent.receive(NOTHING, 0, 0));
                }
                assertThat(answer(pair.spawn(counting(2))).getFirst()).startsWith(worker);
            }
        }
    }

    @Check
    void aJobIsAWholeWorldAndLeavesNoMessageToTheNext(Comm world) {
        Launch untidy = Child.of(2, (own, parent) -> {
            boolean found = own.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG).isPresent()
                    || parent.tryProbe(0, 5).isPresent();
            parent.barrier();
            own.send(NOTHING, 1 - own.rank(), 5);
            own.startReceive(NOTHING, 1 - own.rank(), 6);
            long ranks = own.duplicate().allReduce(1, Op.SUM) + parent.merge().allReduce(1, Op.SUM);
            tell(
                    parent,
                    found + " " + ranks + " " + answer(own.spawn(counting(1))).size());
        });
        try (Subworld pair = world.reserve(7, 2, Subworld.Classes.KEPT)) {
            for (int job = 0; job < 3; job++) {
                Intercomm children = pair.spawn(untidy);
                children.barrier();
                children.send(NOTHING, world.rank(), 5);
                try (Comm all = children.merge()) {
                    all.allReduce(1, Op.SUM);
                    assertThat(answer(children)).containsExactly("false 6 1", "false 6 1");
                }
            }
        }
    }

    @Check
    void workersAreReplacedAfterADoubtOrForAnotherEnvironment(Comm world) {
        try (Subworld single = world.reserve(7, 1)) {
            List<String> first = answer(single.spawn(counting(1)));
            single.spawn(Child.of(1, (own, parent) -> Runtime.getRuntime().addShutdownHook(new Thread(() -> {}))))
                    .close();
            assertThat(answer(single.spawn(counting(1)))).isNotEqualTo(first);
            Launch reader = Child.of(1, (own, parent) -> tell(parent, "" + System.getenv("MODE")));
            assertThat(answer(single.spawn(reader.env("MODE", "new")))).containsExactly("new");
            assertThat(answer(single.spawn(reader))).containsExactly("null");
        }
    }
}
