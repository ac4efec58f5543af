package io.hocket.system.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.junit.Faults;
import io.hocket.junit.RanksTest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Tests, many of which fail, whose outcomes [RanksOutcomesTest] checks.
final class Samples {
    private Samples() {}

    private static void printProcess() {
        System.out.println("process " + ProcessHandle.current().pid());
    }

    private static boolean isRank() {
        return ProcessHandle.current().pid() != Long.getLong("samples.host");
    }

    static final class OwnException extends IOException {
        final int code = 42;
        final Object notSerialisable = new Object();

        OwnException() {
            super("of its own", new ArithmeticException("the cause"));
        }
    }

    record Point(int x) {}

    /// None of these costs the ranks their lives.
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    static class Failures {
        @AfterEach
        void after(Comm world) {
            System.err.print("after");
            world.barrier();
        }

        @RanksTest(2)
        @Order(0)
        void first(Comm world, TestReporter reporter, @TempDir Path folder) {
            printProcess();
            System.out.println("\u00e9 in " + folder);
            reporter.publishEntry("size", "" + world.size());
        }

        @RanksTest(2)
        void assertion(Comm world) {
            assertEquals(List.of(0), List.of(world.rank()));
            world.receive(Span.of(new int[1]), 1, 0);
        }

        @RanksTest(2)
        void valuesThatCannotTravel(Comm world) {
            assertEquals(List.of(new Point(0)), List.of(new Point(world.rank())));
        }

        @RanksTest(2)
        void exception(Comm world) throws Exception {
            if (world.rank() == 1) throw new OwnException();
            new CountDownLatch(1).await();
        }

        @RanksTest(2)
        void everyRank(Comm world) {
            throw new IllegalStateException("no " + world.rank());
        }

        @RanksTest(2)
        void assumption(Comm world) {
            assumeTrue(world.rank() == 0);
            world.duplicate().barrier();
        }

        @RanksTest(2)
        void failsAfterAnAssumption(Comm world) {
            assumeTrue(world.rank() == 0);
            while (!Thread.interrupted()) Thread.onSpinWait(); // Until the host has given up on the test.
            throw new ArithmeticException();
        }

        @RanksTest(2)
        @Timeout(value = 1500, unit = TimeUnit.MILLISECONDS)
        void deadlock(Comm world) {
            world.receive(Span.of(new int[1]), 1 - world.rank(), 0);
        }

        @RanksTest(2)
        @Timeout(value = 500, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void deadlockOnAnotherThread(Comm world) {
            world.receive(Span.of(new int[1]), 1 - world.rank(), 0);
        }

        @RanksTest(2)
        void dereference(Comm world) {
            assertEquals(0, System.getProperty("no.such.property").length());
        }

        static Stream<String> differentInRanks() {
            return Stream.of(isRank() ? "b" : "a");
        }

        @RanksTest(2)
        @ParameterizedTest
        @MethodSource("differentInRanks")
        void otherArguments(String letter) {}

        @RanksTest(2)
        @TestFactory
        Stream<DynamicTest> factory() {
            return Stream.of(DynamicTest.dynamicTest("in the host", () -> {}));
        }

        @RanksTest(0)
        void noRanks() {}

        @RanksTest(2)
        @Order(Integer.MAX_VALUE)
        void last(Comm world) {
            printProcess();
            assertEquals(1, world.duplicate().allReduce(world.rank(), Op.SUM));
        }
    }

    static class Programs {
        @RanksTest(2)
        void joinsTheTestsJob() {
            Hocket.run(world -> assertEquals(2, world.allReduce(1, Op.SUM)));
        }

        @RanksTest(2)
        void failsInHocketRun() {
            Hocket.run(world -> {
                if (world.rank() == 1) throw new ArithmeticException("in the program");
                world.barrier();
            });
        }

        @RanksTest(2)
        void closesOnTheWayOut(Comm world) {
            try (Comm copy = world.duplicate()) {
                if (world.rank() == 1) throw new ArithmeticException("the cause");
                copy.barrier();
            }
        }

        @RanksTest(2)
        void waitsForARankThatHasFinished(Comm world) {
            if (world.rank() == 0) world.receive(Span.of(new int[1]), 1, 0);
        }
    }

    static class SeveralSizes {
        @BeforeEach
        void setUp(Comm world) {
            assumeTrue(world.size() > 1);
        }

        @RanksTest({1, 2})
        @RepeatedTest(1)
        void failsAtTheSecond() {
            throw new ArithmeticException();
        }

        @RanksTest({1, 2})
        @RepeatedTest(1)
        void passesAtTheSecond() {}

        @RanksTest({1, 2})
        @RepeatedTest(1)
        void abortsAtBoth() {
            assumeTrue(false);
        }
    }

    static class MoreRanksThanWorkers {
        private static int size;

        @RanksTest({1, 2})
        void eachFits(Comm world) {
            size = world.size();
        }

        @AfterAll
        static void tearDown() {
            if (size == 1) throw new IllegalStateException("on the team that made way");
        }
    }

    static class BadBeforeAll {
        @BeforeAll
        static void setUp() {
            if (isRank()) throw new IllegalStateException("before all");
        }

        @RanksTest(2)
        void neverBegins() {}
    }

    static class BadBeforeEach {
        @BeforeEach
        void setUp(Comm world) {
            if (world.rank() == 1) throw new IllegalStateException("before each");
        }

        @RanksTest(2)
        void neverBeginsEither() {
            System.out.println("begun");
        }
    }

    static class BadAfters {
        @AfterEach
        void tearDown(Comm world) {
            if (world.rank() == 1) throw new IllegalStateException("after each");
        }

        @AfterAll
        static void tearDownAll() {
            if (isRank()) throw new IllegalStateException("after all");
        }

        @RanksTest(2)
        void endsBadly() {}
    }

    /// Each of these ends its ranks.
    static class Losses {
        @RanksTest(3)
        void recovery(Comm world, Faults faults) {
            Span word = Span.of(new int[1]);
            world.barrier();
            if (world.rank() == 0) {
                faults.freeze(1);
                world.send(word, 1, 0);
                Request reply = world.startReceive(word, 1, 0);
                LockSupport.parkNanos(200_000_000);
                assertThat(reply.test()).isFalse();
                faults.thaw(1);
                reply.await();
                faults.kill(1);
            } else if (world.rank() == 1) {
                world.receive(word, 0, 0);
                world.send(word, 0, 0);
                world.receive(word, 0, 1);
                throw new AssertionError("still alive");
            }
            assertThatThrownBy(() -> world.receive(word, 1, 2))
                    .isInstanceOfSatisfying(
                            RankFailedException.class,
                            loss -> assertThat(loss.rank()).isOne());
            world.sendReceive(Span.of(new int[1]), 2 - world.rank(), 3, word, 2 - world.rank(), 3);
            assertThatThrownBy(world::barrier).isInstanceOf(RankFailedException.class);
            if (world.rank() == 2) faults.freeze(2);
            System.out.println("recovered");
        }

        @RanksTest(2)
        void exit(Comm world) {
            if (world.rank() == 1) System.exit(7);
            world.barrier();
        }

        @RanksTest(value = 1, jvmOptions = "-XX:+NoSuchOption")
        void badOption() {}
    }

    /// The two pass only if they run at once.
    static class Meeting {
        @TempDir
        static Path folder;

        @RanksTest(1)
        @RepeatedTest(2)
        @Timeout(60)
        void meet() throws IOException {
            Files.createFile(folder.resolve("" + ProcessHandle.current().pid()));
            while (folder.toFile().list().length < 2) LockSupport.parkNanos(1_000_000);
        }
    }

    static class Debugged {
        @RanksTest(2)
        void tellsWhoIsDebugged() {
            System.out.println(ManagementFactory.getRuntimeMXBean()
                    .getInputArguments()
                    .toString()
                    .contains("jdwp"));
        }
    }
}
