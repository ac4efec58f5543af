package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Overlaps
class FailureTest {
    private static final String WAITER = "join hang";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "join fail=boom",
                "thread throw=boom",
                "join fail-in-thread=boom hang",
                "join interrupt fail=boom",
                "join report=boom hang"
            })
    void aThrowEndsTheJobAndIsShownOnce(String script) {
        JobResult result =
                Scripted.job(WAITER, "print=last-words " + script, WAITER).run();
        result.assertFailure(1, "hocket: ", "rank 1 (pid ", "IllegalStateException: boom");
        assertThat(result.stderr()).contains("at io.hocket.system.launch.Scripted");
        assertThat(result.stdout()).isEqualTo("last-words");
    }

    @ParameterizedTest
    @CsvSource({
        "join exit=7, 7, exited with status 7",
        "join leave exit=200, 200, exited with status 200",
        "join exit=0, 1, without leaving the job",
        "join, 1, without leaving the job",
        "'', 1, exited without joining the job",
        "join report=boom exit=9, 9, boom",
        "join join, 1, joins only once"
    })
    void aBadEndEndsTheJob(String script, int status, String message) {
        Scripted.job(WAITER, script).run().assertFailure(status, "hocket: ", "rank 1 (pid ", message);
    }

    @Test
    void aRankThatLeftLongBeforeTheFirstJoinIsNoticed() {
        Scripted.job("", "sleep=500 " + WAITER).run().assertFailure(1, "rank 0 (pid ", "while rank 1 waits");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKilledRankIsNamedWithItsSignal(boolean fresh) {
        try (RunningJob job =
                Scripted.job(WAITER, "join ready hang").fresh(fresh).start()) {
            ProcessHandle rank = job.awaitProcesses("ready", 1).getFirst();
            rank.destroyForcibly();
            job.await()
                    .assertFailure(137, "hocket: ", "rank 1 (pid " + rank.pid() + ") was killed by signal 9 (SIGKILL)");
        }
    }

    @Test
    void theLostPeerIsBlamedEvenIfTheSurvivorReportsFirst() {
        Path reported = folder.resolve("reported");
        JobResult result = Scripted.job(
                        "join blame=1 touch=" + reported + " exit=1", "join await=" + reported + " exit=5")
                .run();
        result.assertFailure(5, "hocket: ", "rank 1 (pid ");
        assertThat(result.stderr()).doesNotContain("lost a peer");
    }

    @Test
    void theSurvivorIsNamedIfTheLostPeerDidNothingWrong() {
        Scripted.job("join blame=1 hang", "join leave").run().assertFailure(1, "rank 0 (pid ", "lost a peer");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void manyThrowersGiveOneTrace(boolean fresh) {
        Jobs.of(4, Scripted.class, "join", "fail=boom").fresh(fresh).run().assertFailure(1, "hocket: ", "boom");
    }

    @Test
    void aHugeMessageIsCutInTheMiddle() {
        JobResult result = Scripted.job("throw=" + "é".repeat(50_000)).run();
        result.assertFailure(1, "left out", "MainMethod.call");
        assertThat(result.stderr().length()).isLessThan(40_000);
    }

    @Test
    void aJvmOptionThatEveryRankRefusesIsRefusedOnce() {
        Jobs.of(4, Scripted.class).options("-XX:+NoSuchFlag").run().assertFailure(1, "Unrecognized VM option");
    }
}
