package io.hocket.system.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.HocketException;
import io.hocket.PortName;
import io.hocket.ProcessName;
import io.hocket.core.inspect.StatusPage;
import io.hocket.core.inspect.Traffic;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Parents;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.client.TaskOptions;
import io.hocket.spawnd.hosts.HostList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Damages valid input at random. A parser may accept the result or refuse it in its own way, and do nothing else.
/// The other parsers are fuzzed in their own tests.
class ParserFuzzTest {
    private static final int MUTANTS = 10_000;
    private static final byte[] EDGES = {0, 1, 0x7f, -1, -128, '/', ':', '9'};
    private static final Parents PARENTS = new Parents(7, new byte[] {1, 2, 3});
    private static final Program PROGRAM = new Program(
            2,
            List.of("-Xmx1g"),
            List.of("a.jar"),
            "Main",
            List.of("x", ""),
            Environment.of(Map.of("A", "b")),
            "/",
            TaskOptions.onHosts(List.of("host")));

    private static void fuzz(byte[] valid, Class<? extends Exception> refusal, Consumer<byte[]> parser) {
        parser.accept(valid);
        for (int seed = 0; seed < MUTANTS; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            byte[] mutant =
                    Arrays.copyOf(valid, random.nextInt(8) > 0 ? valid.length : random.nextInt(1, 2 * valid.length));
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                mutant[random.nextInt(mutant.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : EDGES[random.nextInt(EDGES.length)];
            }
            try {
                parser.accept(mutant);
            } catch (RuntimeException failure) {
                assertThat(failure).as("seed %d", seed).isInstanceOf(refusal);
            }
        }
    }

    @Test
    void theDaemonsMessages() {
        fuzz(
                new JobSpec(List.of(PROGRAM, PROGRAM), Input.EMPTY, true, PARENTS).toBytes(),
                IllegalArgumentException.class,
                bytes -> JobSpec.read(new Fields.Reader(bytes)));
        fuzz(
                new Assignment(
                                1,
                                0,
                                2,
                                0,
                                List.of(3, 4),
                                false,
                                PROGRAM,
                                Input.EMPTY,
                                false,
                                "",
                                PARENTS,
                                Assignment.Use.ONCE)
                        .toBytes(),
                IllegalArgumentException.class,
                bytes -> Assignment.read(new Fields.Reader(bytes)));
        fuzz(
                Note.ofText(Note.Kind.THREW, 1, "trace")
                        .write(new Fields.Writer())
                        .toBytes(),
                IllegalArgumentException.class,
                bytes -> Note.read(new Fields.Reader(bytes)));
    }

    @Test
    void portNames() {
        byte[] valid = new PortName("node1", 4242, -5, "10.0.0.1,fe80::1/40000")
                .toString()
                .getBytes(ISO_8859_1);
        fuzz(valid, HocketException.class, bytes -> {
            PortName name = PortName.parse(new String(bytes, ISO_8859_1));
            assertThat(PortName.parse(name.toString())).isEqualTo(name);
        });
    }

    @Test
    void hostFiles(@TempDir Path folder) {
        byte[] valid = "# rack 1\r\na slots=2 max_slots=4\nme@b:3\n\n[2001:db8::1]:2\n".getBytes(ISO_8859_1);
        Path file = folder.resolve("hosts");
        fuzz(valid, IllegalArgumentException.class, bytes -> {
            try {
                Files.deleteIfExists(file); // Some file systems flush a file that is written over.
                assertThat(HostList.read(Files.write(file, bytes)))
                        .allMatch(host -> host.slots() > 0 && host.name().matches("[\\w:][\\w.@:%-]*"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Test
    void statusPages() {
        StatusPage page =
                new StatusPage(new ProcessName(1, 2), 3, 4, 5, new Traffic(6, 7, 8, 9), 1, 10, "Main", "in barrier");
        byte[] valid = page.toBytes();
        assertThat(StatusPage.of(valid)).contains(page);
        fuzz(
                valid,
                HocketException.class,
                bytes -> StatusPage.of(Arrays.copyOf(bytes, valid.length))
                        .ifPresent(read -> assertThat(read.waitsFor()).doesNotContainPattern("\\p{Cntrl}")));
    }
}
