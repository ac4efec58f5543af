package io.hocket.system.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Package `mpi` and its command lines. The two dialects cannot be on one class path, so the programs are among the
/// test sources of each one's module.
class DialectsTest {
    private static final String OPEN_MPI = classPathOf("openmpi");
    private static final String MPJ = classPathOf("mpj");
    private static final String OPEN_MPI_HELLO = "io.hocket.openmpi.Hello";
    private static final String MPJ_HELLO = "io.hocket.mpj.Hello";

    @TempDir
    Path folder;

    private static String classPathOf(String dialect) {
        return Jobs.ROOT.resolve("mpi/" + dialect + "/target/test-classes") + ":"
                + Jobs.classPathOf(DialectsTest.class);
    }

    /// Runs words that are separated by spaces, of which `OPEN_MPI` and `MPJ` stand for the class paths.
    private JobResult hocket(String words) {
        Map<String, String> paths = Map.of("OPEN_MPI", OPEN_MPI, "MPJ", MPJ);
        return Jobs.hocket(Stream.of(words.split(" "))
                        .map(word -> paths.getOrDefault(word, word))
                        .toArray(String[]::new))
                .in(folder)
                .run();
    }

    /// On the network, windows and their locks have only messages to work with.
    @ParameterizedTest
    @ValueSource(strings = {"auto", "udp"})
    void openMpisCallsWork(String transport) {
        String script = transport.equals("auto") ? " " + Jobs.SCRIPT : "";
        assertThat(hocket("run -n 3 -Dhocket.transport=" + transport + " -cp OPEN_MPI io.hocket.openmpi.Checks ."
                                + script)
                        .assertSuccess()
                        .lines())
                .containsExactly("checked", "checked", "checked");
    }

    @Test
    void mpjsCallsWork() {
        assertThat(hocket("run --api mpj -n 3 -cp MPJ io.hocket.mpj.Checks")
                        .assertSuccess()
                        .lines())
                .containsExactly("checked", "checked", "checked");
    }

    @Test
    void anAbortOrAFatalErrorGivesTheExitStatus() {
        hocket("run -n 2 -cp OPEN_MPI io.hocket.openmpi.Ending abort")
                .assertFailure(42, "rank 1: the program called abort");
        hocket("run -n 2 -cp OPEN_MPI io.hocket.openmpi.Ending error")
                .assertFailure(6, "MPI_ERR_RANK", "the destination is 99");
    }

    @Test
    void mpiexecTakesOpenMpisOptions() throws IOException {
        Files.createDirectory(folder.resolve("inner"));
        JobResult result =
                hocket("mpiexec --oversubscribe --mca btl self --map-by slot --bind-to none --tag-output -x GREETING=hi"
                        + " -np 1 java -cp OPEN_MPI " + OPEN_MPI_HELLO
                        + " a : -n 1 -wdir inner /usr/bin/java -cp OPEN_MPI " + OPEN_MPI_HELLO + " b");
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "[1,0]<stdout>:0 of 2, program 0, hi, " + folder.getFileName() + ", [a]",
                        "[1,1]<stdout>:1 of 2, program 1, hi, inner, [b]");
        result.assertFailure(
                0,
                "ignored, having no meaning here: --oversubscribe, --mca btl self",
                "[1,0]<stderr>:done",
                "[1,1]<stderr>:done");
        assertThat(hocket("mpiexec -n 2 " + Jobs.SCRIPT + " java -cp OPEN_MPI " + OPEN_MPI_HELLO)
                        .lines())
                .extracting(line -> line.split(",", 2)[0])
                .containsExactlyInAnyOrder("0 of 2", "1 of 2");
        hocket("mpiexec --frobnicate java Main").assertFailure(2, "no option --frobnicate");
    }

    @Test
    void mpiexecFillsAHeterogeneousAllocation() {
        int slots = Runtime.getRuntime().availableProcessors() + 1;
        JobResult result = Jobs.hocket("mpiexec", "--launch-agent", "exec /bin/sh #", "echo", "here")
                .env("SLURM_JOB_ID", "7")
                .env("SLURM_JOB_NODELIST_HET_GROUP_0", "localhost")
                .env("SLURM_TASKS_PER_NODE_HET_GROUP_0", Integer.toString(slots))
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(slots);
    }

    @Test
    void mpjrunGivesMainItsLeadingArguments() throws IOException {
        Files.writeString(folder.resolve("machines"), "\uFEFFlocalhost\r\n\r\n");
        JobResult result = hocket("mpjrun -np 2 --api mpj -dev niodev -dport 1234 -cp MPJ " + MPJ_HELLO + " : x");
        assertThat(result.lines())
                .containsExactlyInAnyOrder("0 [0, 2, smpdev, :, x] [:, x]", "1 [1, 2, smpdev, :, x] [:, x]");
        result.assertFailure(0, "-dport 1234");
        assertThat(hocket("java --api mpj -cp MPJ " + MPJ_HELLO).assertSuccess().lines())
                .containsExactly("0 [0, 1, smpdev] []");
    }

    @Test
    void theWrongDialectIsNamed() throws IOException {
        hocket("run -cp MPJ " + MPJ_HELLO).assertFailure(1, "--api mpj");
        hocket("run --api mpj -cp OPEN_MPI " + OPEN_MPI_HELLO).assertFailure(1, "--api openmpi");
        hocket("java -cp MPJ " + MPJ_HELLO).assertFailure(1, "--api mpj");
        hocket("java --api mpj -cp OPEN_MPI " + OPEN_MPI_HELLO).assertFailure(1, "--api openmpi");
        Files.writeString(folder.resolve("Old.java"), "void main() { mpi.MPI.COMM_WORLD.Barrier(); }");
        hocket("run Old.java").assertFailure(1, "--api mpj");
    }
}
