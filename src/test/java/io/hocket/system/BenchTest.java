package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/// The shape of what `hocket bench` prints. No test looks at how long anything took.
@Overlaps
class BenchTest {
    private static final String TIME = "(\\d{1,3}\\.\\d|\\d{4,})";

    /// Runs the command, and returns its table with single spaces between the cells.
    private static List<String> table(String arguments, String... more) {
        String[] words = Stream.concat(Stream.of(("bench " + arguments).split(" ")), Stream.of(more))
                .toArray(String[]::new);
        JobResult result = Jobs.hocket(words).timeout(Duration.ofMinutes(5)).run();
        assertThat(result.status()).as("the status of %s", result).isZero();
        assertThat(result.stderr()).contains(" done");
        assertThat(result.lines())
                .allSatisfy(
                        line -> assertThat(line).hasSameSizeAs(result.lines().getFirst()));
        return result.lines().stream().map(line -> line.replaceAll(" +", " ")).toList();
    }

    @Test
    void touchingCasesRunWithoutAPeer() {
        List<String> trials = List.of(
                "pingpong:13",
                "stream:8",
                "barrier:0",
                "bcast:70000",
                "allreduce:8",
                "allgather:9",
                "alltoall:9",
                "put:9",
                "fetchadd:8");
        List<String> table = table("--brief --fresh --no-peer -n 3 --touch " + String.join(" ", trials));
        assertThat(table.getFirst()).isEqualTo("case bytes ranks hocket ns");
        assertThat(table.subList(1, table.size()))
                .zipSatisfy(trials, (row, trial) -> assertThat(row).matches(trial.replace(':', ' ') + " 3 " + TIME));
    }

    @Test
    void everyCaseRunsThroughEachInterfaceThatHasIt() {
        String messages = " pingpong:13 stream:8 sendrecv:9 barrier:0 bcast:9 reduce:16 allreduce:8 reducescatter:16"
                + " scan:16 gather:9 scatter:9 allgather:9 alltoall:9";
        List<String> table = table("--brief --fresh --no-peer --api hocket,openmpi,mpj object:9 get:9" + messages);
        assertThat(table).startsWith("case bytes ranks through hocket ns");
        Map.of("hocket", 15, "openmpi", 13, "mpj", 13)
                .forEach((api, rows) -> assertThat(table)
                        .filteredOn(row -> row.matches("\\w+ \\d+ 2 " + api + "/heap " + TIME))
                        .hasSize(rows));
    }

    @Test
    void sweepIsSummedUpAndDrawn(@TempDir Path folder) throws Exception {
        Path peer = peerThatSays(
                "for trial in \"$@\"; do printf '%s\\t2\\t123456\\tmock-mpi\\n' \"$trial\"; done | tr : '\\t'", folder);
        Path chart = folder.resolve("chart.svg");
        String options = "bench --brief --fresh --sweep 2 --seed 4 --memory strided --mixed --threads 2 gather --peer ";
        JobResult result =
                Jobs.hocket((options + peer + " --chart " + chart).split(" ")).run();
        assertThat(result.status()).as("the status of %s", result).isZero();
        assertThat(folder.resolve("peer.arguments")).content().matches("--strided --threads=2 2( gather:\\d+){2}\n");
        assertThat(result.stderr()).contains("done (1 of 2)", "--seed 4");
        assertThat(result.lines().getLast()).matches("hocket/strided, 2 ranks +2 +\\d( +[\\d.]+x){2} +gather:\\d+");
        Document picture =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(chart.toFile());
        assertThat(picture.getElementsByTagName("circle").getLength())
                .as("a key, and two points")
                .isEqualTo(3);
    }

    @Test
    void programsStandBesideThePeers(@TempDir Path folder) throws IOException {
        Path peer = peerThatSays("printf 'heatcomm\\t20\\t2\\t123456\\tmock-mpi\\n'", folder);
        List<String> table = table("--brief --programs --peer", peer.toString());
        assertThat(folder.resolve("peer.arguments")).hasContent("--programs 2 heat:20 cg:20");
        assertThat(table).hasSize(9).filteredOn(row -> row.contains("mock-mpi")).hasSize(2);
    }

    private static Path peerThatSays(String command, Path folder) throws IOException {
        Path peer = Files.writeString(folder.resolve("peer"), "#!/bin/sh\necho \"$@\" >\"$0.arguments\"\n" + command);
        return Files.setPosixFilePermissions(peer, PosixFilePermissions.fromString("rwx------"));
    }

    /// This one is not brief, so it checks the data that fully compiled code has moved.
    @Test
    void peerGetsTheCasesAndStandsBesideHocket(@TempDir Path folder) throws IOException {
        Path spaced = Files.createDirectory(folder.resolve("a b"));
        Path peer = peerThatSays("printf 'pingpong\\t8\\t2\\t123456\\tmock-mpi\\n'", spaced);
        List<String> table = table("--fresh --memory shared pingpong:8 barrier --peer", peer.toString());
        assertThat(spaced.resolve("peer.arguments")).hasContent("2 pingpong:8 barrier:0");
        assertThat(table).hasSize(3).startsWith("case bytes ranks hocket ns peer ns peer peer/hocket");
        assertThat(table.get(1)).matches("pingpong 8 2 " + TIME + " 123456 mock-mpi \\d+\\.\\d\\dx");
        assertThat(table.get(2)).matches("barrier 0 2 " + TIME + " - - -");
        String[] cells = table.get(1).split("x?( |$)", -1);
        double ratio = 123456 / Double.parseDouble(cells[3]);
        assertThat(Double.parseDouble(cells[6])).isCloseTo(ratio, within(0.01 + ratio / 100));
    }

    @Test
    void installedPeersRunByDefault() {
        boolean installed = Jobs.command("sh", "-c", "command -v mpicc && command -v mpiexec")
                        .run()
                        .status()
                == 0;
        String peer = "( " + TIME + " \\S+ \\d+\\.\\d\\dx)" + (installed ? "" : "?");
        assertThat(table("--brief --fresh --touch allreduce:1024"))
                .hasSize(2)
                .last()
                .asString()
                .matches("allreduce 1024 2 " + TIME + peer);
    }

    @Test
    void startUpCasesStandBesideThePeersSpawnAndHello(@TempDir Path folder) throws IOException {
        Path peer = peerThatSays("printf '%s\\t0\\t%s\\t123456\\tmock-mpi\\n' \"$2\" \"$1\"", folder);

        List<String> table = table("--brief --start 1 --peer", peer.toString());

        assertThat(table)
                .filteredOn(row -> row.matches("(spawn|hello)\\w* 0 [14] " + TIME + " 123456 mock-mpi .*x"))
                .hasSize(6);
        assertThat(table)
                .filteredOn(row -> row.matches("message_\\w+ 0 2 " + TIME + " - - -"))
                .hasSize(2);
    }

    @Test
    void percentilesRise() {
        List<String> table = table("--brief --fresh --no-peer --percentiles --api openmpi --memory native");
        List<String[]> rows =
                table.stream().skip(1).map(row -> row.split(" ", -1)).toList();
        assertThat(rows).extracting(row -> row[0]).containsExactly("p50", "p90", "p99", "p99.9", "p99.99");
        assertThat(rows.stream().map(row -> Double.valueOf(row[3])).toList()).isSorted();
    }

    @Test
    void everyJmhBenchmarkRuns() {
        String briefly = "bench --jmh -foe true -f 0 -wi 0 -i 1 -r 1ms -p bytes=1024 -p pending=100 -p kind=STRIDED";
        JobResult result = Jobs.hocket(briefly.split(" ")).run();
        assertThat(result.status()).as("the status of %s", result).isZero();
        assertThat(result.lines())
                .filteredOn(line -> line.matches("\\w+\\.\\w+ .* avgt .* ns/op"))
                .hasSize(11);
    }

    @Test
    void badArgumentsAreRefusedBeforeAnythingRuns() {
        assertRefused("barrier pingpang", "no case 'pingpang'");
        assertRefused("pingpong:1k", "'1k'");
        assertRefused("stream:99999999999999999999", "from 0 to");
        assertRefused("allreduce:12", "multiple of 8, not 12");
        assertRefused("barrier:8", "cannot be 8");
        assertRefused("-n 1 pingpong", "at least 2 ranks");
        assertRefused("--memory disk", "'disk'");
        assertRefused("--percentiles bcast", "not bcast");
        assertRefused("--peer no-such-script", "no-such-script is not an executable file");
        assertRefused("gather", "needs a size");
        assertRefused("--start --touch", "no case or option");
        assertRefused("--touch --jmh", "only JMH's own");
    }

    private static void assertRefused(String arguments, String message) {
        JobResult result = Jobs.hocket(("bench " + arguments).split(" ")).run().assertFailure(2, message);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).doesNotContain("done (");
    }
}
