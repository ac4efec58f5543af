package io.hocket.system.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/// Runs JUnit on some classes, and keeps the outcomes by the name of the method, or else of the class.
final class SampleRun implements TestExecutionListener {
    private final Map<String, List<TestExecutionResult>> results = new HashMap<>();
    private final Map<String, List<Map<String, String>>> entries = new HashMap<>();

    SampleRun(Map<String, String> settings, Class<?>... classes) {
        System.setProperty("samples.host", "" + ProcessHandle.current().pid());
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(Stream.of(classes)
                                        .map(DiscoverySelectors::selectClass)
                                        .toList())
                                .configurationParameter("junit.platform.output.capture.stdout", "true")
                                .configurationParameter("junit.platform.output.capture.stderr", "true")
                                .configurationParameters(settings)
                                .build(),
                        this);
    }

    private static String nameOf(TestIdentifier test) {
        return test.getSource().orElse(null) instanceof MethodSource method
                ? method.getMethodName()
                : test.getDisplayName();
    }

    @Override
    public synchronized void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
        entries.computeIfAbsent(nameOf(test), _ -> new ArrayList<>()).add(entry.getKeyValuePairs());
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getThrowable().isPresent())
            results.computeIfAbsent(nameOf(test), _ -> new ArrayList<>()).add(result);
    }

    void assertPassed(String name, int times) {
        assertThat(results.get(name)).hasSize(times);
        for (TestExecutionResult result : results.get(name)) {
            if (result.getThrowable().isPresent())
                throw new AssertionError(name, result.getThrowable().get());
        }
    }

    Throwable thrownBy(String name) {
        assertThat(results.get(name)).as(name).hasSize(1);
        return results.get(name).getFirst().getThrowable().orElseThrow();
    }

    List<Map<String, String>> entriesOf(String name) {
        return entries.getOrDefault(name, List.of());
    }

    /// @param stream `stdout` or `stderr`
    List<String> linesOf(String name, String stream) {
        return entriesOf(name).stream()
                .flatMap(entry -> entry.getOrDefault(stream, "").lines())
                .toList();
    }
}
