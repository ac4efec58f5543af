package io.hocket.system.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/// Compiles the manual's Java, and runs it. Jobs run on the shared daemon's warm workers, and the rest in this JVM.
@Overlaps
class SamplesTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    static Path folder;

    private static Path classes;
    private static List<Sample> samples;

    /// The two dialects clash, so each takes a run of the compiler.
    @BeforeAll
    static void compile() throws IOException {
        classes = Files.createDirectory(folder.resolve("classes"));
        samples = Page.all().stream().flatMap(page -> page.samples().stream()).toList();
        for (String api : List.of("mpj", "openmpi")) {
            String dialect = Jobs.ROOT.resolve("mpi/" + api + "/target/classes").toString();
            List<String> arguments = new ArrayList<>(List.of(
                    "-d", classes.toString(), "-cp", dialect + ":" + CLASS_PATH, "-sourcepath", "", "-proc:full"));
            for (Sample sample : samplesThat(sample -> sample.api().equals(api))) {
                Path file = Files.createDirectory(folder.resolve(sample.packageName()))
                        .resolve(sample.classes().getFirst() + ".java");
                arguments.add(Files.writeString(file, sample.source()).toString());
            }
            StringWriter errors = new StringWriter();
            PrintWriter out = new PrintWriter(errors);
            int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
            assertThat(status)
                    .as("docs/developing.md has the rules for samples%n%s", errors)
                    .isZero();
        }
    }

    private static List<Sample> samplesThat(Predicate<Sample> condition) {
        List<Sample> found = samples.stream().filter(condition).toList();
        assertThat(found).isNotEmpty();
        return found;
    }

    static List<Sample> programs() {
        return samplesThat(sample -> !sample.isTest() && !sample.isBenchmark());
    }

    @ParameterizedTest
    @MethodSource
    void programs(Sample sample) throws Exception {
        List<RunningJob> jobs = new ArrayList<>();
        try (URLClassLoader loader = loader()) {
            for (String name : sample.classes()) {
                String main = sample.packageName() + "." + name;
                if (sample.classes().size() > 1 && !hasMain(loader.loadClass(main))) continue;
                jobs.add(Jobs.hocket("run", "-n", "4", "--api", sample.api(), "-cp", classes.toString(), main)
                        .start());
            }
            assertThat(jobs).as("the jobs of %s", sample).isNotEmpty();
            for (RunningJob job : jobs)
                assertThatCode(() -> job.await().assertSuccess())
                        .as("%s", sample)
                        .doesNotThrowAnyException();
        } finally {
            jobs.forEach(RunningJob::close);
        }
    }

    private static boolean hasMain(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("main"));
    }

    @Test
    void tests() throws Exception {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (URLClassLoader loader = loader()) {
            // By name, the test that kills a rank comes last, which saves starting the ranks again.
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                    .configurationParameter(
                            MethodOrderer.DEFAULT_ORDER_PROPERTY_NAME, MethodOrderer.MethodName.class.getName());
            for (Sample sample : samplesThat(Sample::isTest)) {
                for (String name : sample.classes())
                    request.selectors(
                            DiscoverySelectors.selectClass(loader.loadClass(sample.packageName() + "." + name)));
            }
            LauncherFactory.create().execute(request.build(), listener);
        }
        TestExecutionSummary summary = listener.getSummary();
        assertThat(summary.getFailures())
                .extracting(TestExecutionSummary.Failure::getException)
                .isEmpty();
        assertThat(summary.getTestsSucceededCount()).isPositive().isEqualTo(summary.getTestsFoundCount());
    }

    /// JMH locks a file to keep runs apart, which matters only to timings.
    @Test
    void benchmarks() {
        String briefly =
                "-Djmh.ignoreLock=true org.openjdk.jmh.Main ^manual -foe true -f 0 -wi 0 -i 1 -r 1ms -p ranks=2";
        List<String> command =
                new ArrayList<>(List.of("java", "-XX:TieredStopAtLevel=1", "-cp", classes + ":" + CLASS_PATH));
        command.addAll(List.of(briefly.split(" ")));
        JobResult result = Jobs.hocket(command.toArray(String[]::new)).run().assertSuccess();
        for (Sample sample : samplesThat(Sample::isBenchmark))
            assertThat(result.stdout()).contains("Result \"" + sample.packageName() + ".");
    }

    private static URLClassLoader loader() throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, SamplesTest.class.getClassLoader());
    }
}
