package io.hocket.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Subworld;
import io.hocket.Type;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/// A child's failure is an exception in every parent, which can then spawn again.
@Overlaps
class ChildFailureTest extends DynamicChecks {
    @Override
    protected boolean expectsErrorOutput() {
        return true;
    }

    @Check
    void failureBeforeJoiningIsThrownBySpawn(Comm world) {
        Launch good = Child.of(1, DynamicChecks::echo);
        assertRefused(() -> world.spawn(good.jvmOptions("-XX:+NoSuchOption")), "status 1");
        assertRefused(() -> world.spawn(good.args("no.SuchRole")), "ClassNotFoundException");
        assertRefused(() -> world.spawn(good, Launch.of(NeverJoins.class)), "without joining");
        assertSpawns(world);
    }

    @Check
    void childThrowsWhileTheOthersAreInACollective(Comm world) {
        try (Intercomm children = world.spawn(Child.of(2, (own, parent) -> {
            parent.barrier();
            if (own.rank() == 1) throw new IllegalStateException("on purpose");
            parent.barrier();
        }))) {
            assertThatThrownBy(() -> {
                        while (true) children.barrier();
                    })
                    .isInstanceOfSatisfying(
                            RankFailedException.class,
                            lost -> assertThat(children.remoteGroup().members()).contains(lost.process()));
        }
        assertSpawns(world);
    }

    @Check
    void childExitsWhileItsMessageIsAwaited(Comm world) {
        try (Intercomm child = world.spawn(Child.of(1, (own, parent) -> {
            parent.barrier();
            tell(parent, "last words");
            System.exit(0);
        }))) {
            Request started = child.startReceive(NOTHING, Comm.ANY_SOURCE, 1);
            child.barrier();
            assertRankFailed(() -> child.receive(NOTHING, 0, 1));
            assertRankFailed(started::await);
            assertRankFailed(() -> child.send(NOTHING, 0, 1));
            assertThat(hear(child, 0)).isEqualTo("last words");
        }
        assertSpawns(world);
    }

    @Check
    void childIsKilledInMidMessage(Comm world) {
        try (Intercomm child = world.spawn(Child.of(1, (own, parent) -> {
                    Span shared = own.allocate(Type.LONG, LARGE);
                    while (true) {
                        Request other = parent.startSend(shared, 1, 0);
                        parent.sendReceive(Span.of(new long[LARGE]), 0, 0, Span.of(new long[LARGE]), 0, 0);
                        other.await();
                    }
                }));
                SharedSpan shared = world.allocate(Type.LONG, LARGE)) {
            Runnable round = world.rank() == 0
                    ? () -> child.sendReceive(shared, 0, 0, Span.of(new long[LARGE]), 0, 0)
                    : () -> child.receive(shared, 0, 0);
            round.run();
            assertFailsWhenKilledDuring(round, world, child);
        }
        assertSpawns(world);
    }

    @Check
    void childIsKilledInAMergedCollective(Comm world) {
        try (Intercomm children = world.spawn(Child.of(2, (own, parent) -> {
                    Comm merged = parent.merge();
                    while (true) sumLarge(merged);
                }));
                Comm all = children.merge()) {
            sumLarge(all);
            assertFailsWhenKilledDuring(() -> sumLarge(all), world, children);
        }
        assertSpawns(world);
    }

    private static void sumLarge(Comm comm) {
        Span data = Span.of(new long[200_000]);
        comm.allReduce(data, data, Op.SUM);
    }

    private static void assertFailsWhenKilledDuring(Runnable round, Comm world, Intercomm children) {
        if (world.rank() == 0) {
            ProcessHandle victim = processOf(world, children, children.remoteSize() - 1);
            Thread.ofPlatform().start(() -> {
                LockSupport.parkNanos(random(0).nextInt(30_000_000));
                victim.destroyForcibly();
            });
        }
        assertRankFailed(() -> {
            while (true) round.run();
        });
    }

    @Check
    void closeReportsALossThatNoCallHas(Comm world) {
        Intercomm child = world.spawn(Child.of(1, (own, parent) -> waitToBeKilled()));
        kill(world, child, 0);
        assertRankFailed(child::close);
        child.close();
        assertSpawns(world);
    }

    @Check
    void subworldReplacesWorkersThatCrashedInAJobOrBetweenTwo(Comm world) {
        try (Subworld single = world.reserve(1, 1)) {
            try (Intercomm child = single.spawn(Child.of(1, (own, parent) -> {
                throw new IllegalStateException("on purpose");
            }))) {
                assertRankFailed(() -> child.receive(NOTHING, 0, 0));
            }
            for (int pauseMillis : new int[] {0, 100}) { // The death is news to the next spawn, or known by then.
                Intercomm child = single.spawn(Child.of(1, DynamicChecks::echo));
                ProcessHandle worker = processOf(world, child, 0);
                assertEchoes(child);
                world.barrier();
                worker.destroyForcibly();
                worker.onExit().join();
                LockSupport.parkNanos(pauseMillis * 1_000_000L);
            }
            assertEchoes(single.spawn(Child.of(1, DynamicChecks::echo)));
        }
    }

    @Test
    void aChildsFailureIsPrintedAndAParentsEndsItsChildren() {
        try (RunningJob job = Jobs.of(1, FailsLast.class).start()) {
            JobResult result = job.await().assertFailure(1, "the child's mistake", "the parent's mistake");
            assertThat(result.stderr()).contains("spawned rank 0");
            long orphan = Long.parseLong(result.stdout().strip());
            job.awaitThat(
                    "the orphan to end",
                    () -> ProcessHandle.of(orphan).filter(RunningJob::isRunning).isEmpty());
        }
    }

    public static final class FailsLast {
        private FailsLast() {}

        public static void main(String[] args) {
            Hocket.run(world -> {
                Intercomm failing = world.spawn(Child.of(1, (own, parent) -> {
                    throw new IllegalStateException("the child's mistake");
                }));
                assertRankFailed(failing::close);
                Intercomm waiting = world.spawn(Child.of(1, (own, parent) -> waitToBeKilled()));
                System.out.println(processOf(world, waiting, 0).pid());
                Thread.sleep(500); // The first child's end is reported apart from this rank's.
                throw new IllegalStateException("the parent's mistake");
            });
        }
    }
}
