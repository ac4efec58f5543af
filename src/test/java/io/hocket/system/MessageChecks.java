package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.Messages;
import io.hocket.Span;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// A test class whose [Check] methods run on every rank of one job, in order of name, and are reported one by one.
/// A failed check ends its job, so the checks after it get a new one.
///
/// `-Dchecks=REGEX` picks checks, `-Dseed=N` repeats a seeded run, and `-DhangSeconds=N` sets how long a check may
/// take before its ranks print their stacks and stop.
public abstract class MessageChecks {
    /// Marks a method that takes the world, and leaves no message behind.
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    public @interface Check {}

    protected static final int MIB = 1 << 20;
    /// More longs than any eager limit or staging area holds.
    protected static final int LARGE = 3 * MIB + 1;
    /// Counts of longs on each path that a message can take.
    protected static final List<Integer> COUNTS = List.of(0, 1, 5, 129, 2_000, 40_000, LARGE);

    protected static final Span NOTHING = Span.of(new byte[0]);

    private final int ranks;
    private final List<String> options;
    private final Set<String> passed = new HashSet<>();
    private String failedCheck = "";
    private String failure = "";

    protected MessageChecks(int ranks, String... options) {
        this.ranks = ranks;
        this.options = List.of(options);
    }

    protected String[] launchOptions() {
        return new String[] {"--fresh"};
    }

    protected Jobs adjust(Jobs job) {
        return job;
    }

    protected boolean expectsErrorOutput() {
        return false;
    }

    /// Returns a pattern for the tags of messages that the checks leave unreceived on purpose.
    protected String unreceivedTags() {
        return "none";
    }

    @TestFactory
    Stream<DynamicTest> checks(@TempDir Path folder) {
        List<String> names = Arrays.stream(getClass().getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Check.class))
                .map(Method::getName)
                .filter(name -> name.matches(System.getProperty("checks", ".*")))
                .sorted()
                .toList();
        return names.stream()
                .map(name -> DynamicTest.dynamicTest(name, () -> {
                    if (!passed.contains(name) && !name.equals(failedCheck)) {
                        runFrom(names.subList(names.indexOf(name), names.size()), folder);
                    }
                    if (!passed.contains(name)) throw new AssertionError(name + " failed: " + failure);
                }));
    }

    private void runFrom(List<String> names, Path folder) throws IOException {
        long seed = Long.getLong("seed", System.nanoTime());
        List<String> arguments = new ArrayList<>(List.of(getClass().getName()));
        arguments.addAll(names);
        JobResult result = adjust(Jobs.of(ranks, MessageRank.class, arguments.toArray(String[]::new)))
                .options(launchOptions())
                .options("-Xmx512m", "-Dseed=" + seed, "-Dfolder=" + Files.createTempDirectory(folder, "job"))
                .options("-DhangSeconds=" + Long.getLong("hangSeconds", 120))
                .options(options.toArray(String[]::new))
                .timeout(Duration.ofMinutes(10))
                .run();
        passed.addAll(result.lines());
        String unexpected =
                result.stderr().replaceAll("hocket: .* never received .* \\(tag (" + unreceivedTags() + "), .*\n", "");
        // A job that fails only as it ends counts against its last check.
        if (result.status() != 0 || !(expectsErrorOutput() || unexpected.isEmpty())) passed.remove(names.getLast());
        failedCheck = names.stream()
                .filter(name -> !passed.contains(name))
                .findFirst()
                .orElse("");
        failure = "seed %d, status %d%n%s".formatted(seed, result.status(), result.stderr());
    }

    /// Returns the same numbers on every rank.
    protected static SplittableRandom random(long stream) {
        return new SplittableRandom(Long.getLong("seed") + stream);
    }

    /// Returns a path that is the same on every rank, to signal through without calling Hocket.
    protected static Path file(String name) {
        return Path.of(System.getProperty("folder"), name);
    }

    /// Returns data that differs from place to place and from seed to seed.
    protected static long[] pattern(int count, long seed) {
        return new SplittableRandom(seed).longs(count).toArray();
    }

    protected static void assertPattern(long[] actual, long seed) {
        assertThat(Arrays.mismatch(actual, pattern(actual.length, seed)))
                .as("the first wrong element of %d, in message %d", actual.length, seed)
                .isEqualTo(-1);
    }

    protected static void sendPattern(Messages comm, int count, int to, int tag) {
        comm.send(Span.of(pattern(count, tag)), to, tag);
    }

    protected static void receivePattern(Messages comm, int count, int from, int tag) {
        long[] data = new long[count];
        assertThat(comm.receive(Span.of(data), from, tag).count()).isEqualTo(count);
        assertPattern(data, tag);
    }

    /// Asserts a [HocketException] whose message has each of `words`, whole and in any case.
    protected static void assertRefused(ThrowingCallable call, String... words) {
        var thrown = assertThatThrownBy(call).isInstanceOf(HocketException.class);
        for (String word : words) thrown.hasMessageFindingMatch("(?i)(?<!\\w)(" + word + ")(?!\\w)");
    }
}
