package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Overlaps
class StreamsTest {
    @TempDir
    Path folder;

    /// Writes lines that repeat its pid, in pieces, to both streams in turn.
    static final class Chatter {
        static void main(String[] arguments) {
            String piece = ProcessHandle.current().pid() + ";";
            for (long line = 0; line < Long.parseLong(arguments[0]); line++) {
                PrintStream stream = line % 2 == 0 ? System.out : System.err;
                for (int i = 0; i < 10; i++) stream.print(piece.repeat(Integer.parseInt(arguments[1])));
                stream.println();
            }
        }
    }

    static final class Copy {
        static void main() throws IOException {
            System.in.transferTo(System.out);
        }
    }

    /// Runs a shell command in which `"$@"` is the job, and `$FOLDER` is [#folder].
    private JobResult shell(boolean fresh, String command, int ranks, Class<?> main, String arguments) {
        String job = "mode=" + (fresh ? "--fresh" : "") + "; set -- \"$1\" run $mode -n " + ranks
                + " -cp \"$2\" \"$3\" " + arguments;
        return Jobs.command(
                        "bash",
                        "-o",
                        "pipefail",
                        "-c",
                        job + "; " + command,
                        "bash",
                        Jobs.SCRIPT.toString(),
                        Jobs.classPathOf(main),
                        main.getName())
                .env("FOLDER", folder.toString())
                .run();
    }

    @ParameterizedTest
    @CsvSource({
        "2000, 1, '', false",
        "2000, 1, 2>&1, false",
        "4, 20000, '', false",
        "4, 20000, 2>&1 | cat, false",
        "2000, 1, 2>&1, true"
    })
    void linesNeverMix(int lines, int repeats, String redirection, boolean fresh) {
        JobResult result = shell(fresh, "\"$@\" " + redirection, 4, Chatter.class, lines + " " + repeats);
        assertThat(result.status()).isZero();
        List<String> all = (result.stdout() + result.stderr()).lines().toList();
        assertThat(all.size()).isEqualTo(4 * lines);
        assertThat(all.stream()
                        .filter(line -> !line.equals(
                                line.substring(0, line.indexOf(';') + 1).repeat(10 * repeats)))
                        .count())
                .as("broken lines")
                .isZero();
    }

    @Test
    void linesThatAreWrittenSlowlyStayWhole() {
        JobResult result = Jobs.run(3, Scripted.class, "print=a", "sleep=300", "print=b", "sleep=300", "print=c\\n");
        assertThat(result.assertSuccess().stdout()).isEqualTo("abc\n".repeat(3));
    }

    @Test
    void lastLinesWithoutANewlineAreKeptApart() {
        JobResult result = Jobs.run(3, Scripted.class, "print=out", "warn=err");
        assertThat(result).isEqualTo(new JobResult(0, "out\nout\nout", "err\nerr\nerr"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bytesPassUnchanged(boolean fresh) throws IOException {
        byte[] bytes = new byte[3_000_001];
        new Random(1).nextBytes(bytes);
        Files.write(folder.resolve("in"), bytes);
        shell(fresh, "\"$@\" <$FOLDER/in >$FOLDER/out", 2, Copy.class, "").assertSuccess();
        assertThat(Files.mismatch(folder.resolve("in"), folder.resolve("out"))).isEqualTo(-1);
    }

    @Test
    void inputIsReadFromWhereTheShellLeftIt() throws IOException {
        Files.writeString(folder.resolve("in"), "first\nsecond\n");
        JobResult result = shell(false, "{ read -r; \"$@\"; } <$FOLDER/in", 1, Copy.class, "");
        assertThat(result.assertSuccess().lines()).containsExactly("second");
    }

    @Test
    void aNamedPipeIsReadAfterItsWriterHasGone() {
        JobResult result =
                shell(false, "p=$FOLDER/pipe; mkfifo $p; echo text >$p & exec <$p; wait; \"$@\"", 1, Copy.class, "");
        assertThat(result.assertSuccess().lines()).containsExactly("text");
    }

    /// With `--fresh`, so that the small heap is that of the JVM which cuts the output into lines.
    @Test
    void anEndlessLineTakesBoundedMemory() {
        JobResult result =
                shell(true, "head -c 200000000 /dev/zero | JDK_JAVA_OPTIONS=-Xmx64m \"$@\" | wc -c", 1, Copy.class, "");
        assertThat(result.status()).isZero();
        assertThat(result.lines()).containsExactly("200000000");
    }

    @Test
    void onlyRankZeroReadsInput() {
        JobResult result =
                Scripted.job("read=0:", "read=1:").stdin("text").run().assertSuccess();
        assertThat(result.lines()).containsExactlyInAnyOrder("0:text", "1:");
    }

    @Test
    void aPromptAppearsAndDoesNotSilenceOtherRanksForEver() throws IOException {
        Path prompted = folder.resolve("prompted");
        try (RunningJob job = Scripted.job("print=name? read", "await=" + prompted + " print=other\\n")
                .start()) {
            job.awaitLines("name?", 1);
            Files.createFile(prompted);
            job.awaitLines("other", 1);
            job.endInput("answer");
            assertThat(job.await().assertSuccess().lines()).containsExactly("name?", "other", "answer");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClosedOutputEndsTheJob(boolean fresh) {
        JobResult result = shell(fresh, "\"$@\" 2>/dev/null | head -n 3", 2, Chatter.class, Long.MAX_VALUE + " 1");
        assertThat(result.assertFailure(141).lines()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void outputThatCannotBeWrittenIsAnError(boolean fresh) {
        shell(fresh, "\"$@\" >/dev/full", 1, Scripted.class, "print=lost")
                .assertFailure(1, "cannot write the job's output");
    }
}
