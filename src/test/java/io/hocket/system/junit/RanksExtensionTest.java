package io.hocket.system.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Modex;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.junit.RanksTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a passing `@RanksTest` sees.
class RanksExtensionTest {
    private static int beforeAlls;

    @TempDir
    static Path classFolder;

    @TempDir
    Path fieldFolder;

    private final List<String> calls = new ArrayList<>();

    @BeforeAll
    static void count() {
        beforeAlls++;
        if (System.getProperty("test.host") == null) System.setProperty("test.host", "" + pid());
    }

    @BeforeEach
    void before(Comm world) {
        calls.add("before " + world.allReduce(1, Op.SUM));
    }

    @AfterEach
    void after(Comm world) {
        assertThat(calls).startsWith("before " + world.allReduce(1, Op.SUM));
    }

    private static long pid() {
        return ProcessHandle.current().pid();
    }

    private static void assertSameEverywhere(Comm world, Object value) {
        assertThat(world.allGatherObjects(String.class, value.toString())).containsOnly(value.toString());
    }

    @RanksTest({2, 3})
    void runsOnProcessesOfItsOwn(Comm world, TestInfo test) {
        long[] pids = new long[world.size()];
        world.allGather(Span.of(new long[] {pid()}), Span.of(pids));
        assertThat(pids).doesNotHaveDuplicates().doesNotContain(Long.getLong("test.host"));
        assertThat(test.getDisplayName()).isEqualTo(world.size() + " ranks");
        assertThat(world.job().world()).isSameAs(world);
        assertThat(world.job().processes().world()).hasSize(world.size());
        assertThat(getClass().desiredAssertionStatus()).isTrue();
        assertThat(System.getProperty("project.root")).isNotNull();
    }

    @RanksTest(2)
    @RepeatedTest(3)
    void classesAreKeptAndTheWorldIsNew(Comm world, RepetitionInfo repetition) {
        assertThat(beforeAlls).isOne();
        assertThat(calls).hasSize(1);
        Modex.Key key = new Modex.Key("test", "left", "over");
        assertThat(world.job().modex().get(world.job().processes().self().name(), key))
                .isEmpty();
        assertThat(world.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEmpty();
        world.barrier();
        world.job().modex().set(key, new byte[1]);
        world.send(Span.of(new int[] {repetition.getCurrentRepetition()}), 1 - world.rank(), 1);
        world.startReceive(Span.of(new int[1]), 1 - world.rank(), 2);
        world.duplicate();
    }

    static Stream<IntSupplier> lambdas() {
        return Stream.of(() -> 1, () -> 2);
    }

    @RanksTest({2, 3})
    @ParameterizedTest
    @MethodSource("lambdas")
    void argumentsNeedNotBeSerialisable(IntSupplier number, Comm world, @TempDir Path folder) throws IOException {
        assertThat(world.allReduce(number.getAsInt(), Op.SUM)).isEqualTo(number.getAsInt() * (long) world.size());
        assertSameEverywhere(world, folder);
        Files.createFile(folder.resolve("of rank " + world.rank())); // Each size has a folder of its own.
    }

    @RanksTest(2)
    void ranksShareEachTemporaryFolder(Comm world, @TempDir Path folder, @TempDir File another) {
        List<Path> folders = List.of(classFolder, fieldFolder, folder, another.toPath());
        assertThat(folders).doesNotHaveDuplicates().allMatch(Files::isDirectory);
        assertSameEverywhere(world, folders);
    }

    @Nested
    class Inner {
        @RanksTest(2)
        void theOuterClassIsSetUp(Comm world) {
            assertThat(calls).containsExactly("before 2");
            assertThat(beforeAlls).isOne();
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class OneInstance {
        private int tests;

        @RanksTest(2)
        @RepeatedTest(2)
        void keepsItsFields(RepetitionInfo repetition) {
            assertThat(++tests).isEqualTo(repetition.getCurrentRepetition());
        }
    }

    @Nested
    @ParameterizedClass
    @ValueSource(ints = {5, 7})
    class ClassWithArguments {
        @Parameter
        int number;

        @RanksTest(2)
        void getsThem(Comm world) {
            assertThat(world.allReduce(number, Op.SUM)).isEqualTo(2L * number).isIn(10L, 14L);
        }
    }
}
