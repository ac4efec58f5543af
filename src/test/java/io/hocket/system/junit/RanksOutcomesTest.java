package io.hocket.system.junit;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import io.hocket.RankFailedException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/// What JUnit reports of the [Samples].
class RanksOutcomesTest {
    private static SampleRun run;

    @BeforeAll
    static void runSamples() {
        run = new SampleRun(
                Map.of(),
                Samples.Failures.class,
                Samples.Programs.class,
                Samples.SeveralSizes.class,
                Samples.BadBeforeAll.class,
                Samples.BadBeforeEach.class,
                Samples.BadAfters.class,
                Samples.Losses.class);
    }

    @Test
    void anAssertionKeepsItsValuesAndNamesItsRank() {
        assertThat(run.thrownBy("assertion")).isInstanceOfSatisfying(AssertionFailedError.class, error -> {
            assertThat(error).hasMessage("rank 1 of 2: expected: <[0]> but was: <[1]>");
            assertThat(error.getExpected().getValue()).isEqualTo(List.of(0));
            assertThat(error.getActual().getValue()).isEqualTo(List.of(1));
            assertThat(error.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("assertion"));
            assertThat(error.getSuppressed()).hasSize(1);
        });
        assertThat(((AssertionFailedError) run.thrownBy("valuesThatCannotTravel"))
                        .getActual()
                        .getStringRepresentation())
                .isEqualTo("[Point[x=1]]");
    }

    @Test
    void anExceptionKeepsItsTypeFieldsAndCause() {
        assertThat(run.thrownBy("exception"))
                .isInstanceOf(Samples.OwnException.class)
                .hasMessage("of its own")
                .hasFieldOrPropertyWithValue("code", 42)
                .hasRootCauseMessage("the cause")
                .hasStackTraceContaining("thrown on rank 1 of 2");
    }

    @Test
    void aNullPointerExceptionStillSaysWhatWasNull() {
        assertThat(run.thrownBy("dereference"))
                .isInstanceOf(NullPointerException.class)
                .hasMessageMatching("rank . of 2: .*getProperty.* is null");
    }

    @Test
    void anAssumptionAtOneSizeLeavesTheOthers() {
        assertThat(run.thrownBy("failsAtTheSecond")).isInstanceOf(ArithmeticException.class);
        run.assertPassed("passesAtTheSecond", 1);
        assertThat(run.thrownBy("abortsAtBoth")).isInstanceOf(TestAbortedException.class);
    }

    @Test
    void aTestThatRanksWouldNotRunAsNamedIsRefused() {
        assertThat(run.thrownBy("otherArguments")).hasMessageContaining("has the arguments [b]");
        assertThat(run.thrownBy("factory")).hasMessageContaining("@TestFactory");
    }

    @Test
    void ranksOfOneSizeMakeWayForAnother() {
        Properties before = (Properties) System.getProperties().clone();
        System.setProperty("hocket.spawnd.max.workers", "2");
        System.setProperty("hocket.spawnd.idle.seconds", "1");
        try {
            SampleRun crowded = new SampleRun(Map.of(), Samples.MoreRanksThanWorkers.class);
            crowded.assertPassed("eachFits", 2);
            assertThat(crowded.thrownBy("JUnit Jupiter")).hasStackTraceContaining("on the team that made way");
        } finally {
            System.setProperties(before);
        }
    }

    @Test
    void everyRanksOwnFailureIsShown() {
        assertThat(run.thrownBy("everyRank"))
                .hasStackTraceContaining("rank 0 of 2: no 0")
                .hasStackTraceContaining("rank 1 of 2: no 1");
    }

    @Test
    void oneRanksAssumptionAbortsTheTest() {
        assertThat(run.thrownBy("assumption")).isInstanceOf(TestAbortedException.class);
        assertThat(run.thrownBy("failsAfterAnAssumption")).isInstanceOf(ArithmeticException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deadlock", "deadlockOnAnotherThread"})
    void aTimeoutShowsEveryRanksStack(String test) {
        assertThat(run.thrownBy(test)).isInstanceOf(TimeoutException.class);
        assertThat(run.thrownBy(test).getSuppressed())
                .anyMatch(stacks ->
                        stacks.toString().matches("(?s).*rank 0 .*Failures.deadlock.*rank 1 .*Failures.deadlock.*"));
    }

    @Test
    void theRanksOutliveAllThoseFailures() {
        run.assertPassed("first", 1);
        run.assertPassed("last", 1);
        assertThat(run.linesOf("last", "stdout")).hasSize(2).isSubsetOf(run.linesOf("first", "stdout"));
    }

    @Test
    void outputAndReportsBelongToTheirTest() {
        assertThat(run.linesOf("assertion", "stderr")).containsExactlyInAnyOrder("[rank 0] after", "[rank 1] after");
        assertThat(run.entriesOf("first")).contains(Map.of("size", "2", "rank", "0"), Map.of("size", "2", "rank", "1"));
        assertThat(run.linesOf("first", "stdout"))
                .filteredOn(line -> line.contains(" in "))
                .hasSize(2)
                .allSatisfy(
                        line -> assertThat(Path.of(line.split(" in ", 2)[1])).doesNotExist());
    }

    @Test
    void aWholeProgramRunsInTheTestsJob() {
        run.assertPassed("joinsTheTestsJob", 1);
        assertThat(run.thrownBy("failsInHocketRun")).isInstanceOf(ArithmeticException.class);
        assertThat(run.thrownBy("closesOnTheWayOut")).isInstanceOf(ArithmeticException.class);
        assertThat(run.thrownBy("waitsForARankThatHasFinished")).isInstanceOf(RankFailedException.class);
    }

    @Test
    void beforeAndAfterMethodsCanFail() {
        assertThat(run.thrownBy("neverBegins")).hasMessageEndingWith("before all");
        assertThat(run.thrownBy("neverBeginsEither")).hasMessage("rank 1 of 2: before each");
        assertThat(run.linesOf("neverBeginsEither", "stdout")).isEmpty();
        assertThat(run.thrownBy("endsBadly")).hasMessage("rank 1 of 2: after each");
        assertThat(run.thrownBy("Samples$BadAfters")).hasStackTraceContaining("after all");
    }

    @Test
    void aTestRecoversFromRanksThatItHasHarmed() {
        run.assertPassed("recovery", 1);
        assertThat(run.linesOf("recovery", "stdout")).containsExactly("[rank 0] recovered");
    }

    @Test
    void ranksThatEndOrCannotStartFailTheTest() {
        assertThat(run.thrownBy("exit")).hasMessageFindingMatch("rank 1 .*7");
        assertThat(run.thrownBy("badOption")).hasMessageContaining("NoSuchOption");
        assertThat(run.thrownBy("noRanks"))
                .isInstanceOf(ExtensionConfigurationException.class)
                .hasMessageContaining("not [0]");
    }

    @Test
    void parallelTestsHaveRanksEach() {
        Map<String, String> parallel = Map.of(
                "junit.jupiter.execution.parallel.enabled", "true",
                "junit.jupiter.execution.parallel.mode.default", "concurrent",
                "junit.jupiter.execution.parallel.config.strategy", "fixed",
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "3");
        new SampleRun(parallel, Samples.Meeting.class).assertPassed("meet", 2);
    }

    @Test
    void theChosenRankWaitsForADebugger() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        System.setProperty("hocket.junit.debug", "1");
        System.setProperty("hocket.junit.debug.port", "" + port);
        try {
            var running = CompletableFuture.supplyAsync(() -> new SampleRun(Map.of(), Samples.Debugged.class));
            VirtualMachine rank = attach(port, running);
            assertThat(rank.classesByName(Samples.Debugged.class.getName())).isEmpty();
            assertThat(running).isNotDone();
            rank.dispose();
            assertThat(running.get().linesOf("tellsWhoIsDebugged", "stdout"))
                    .contains("[rank 0] false", "[rank 1] true");
        } finally {
            System.clearProperty("hocket.junit.debug");
            System.clearProperty("hocket.junit.debug.port");
        }
    }

    private static VirtualMachine attach(int port, Future<?> running) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.name().endsWith("SocketAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("localhost");
        arguments.get("port").setValue("" + port);
        while (true) {
            try {
                return connector.attach(arguments);
            } catch (ConnectException notYet) {
                assertThat(running).isNotDone();
                Thread.sleep(50);
            }
        }
    }
}
