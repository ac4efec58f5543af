package io.hocket.runtime.objects;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Codec;
import io.hocket.HocketException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What Chronicle does to a fresh JVM.
@Timeout(120)
class ChronicleTest {
    @TempDir
    Path folder;

    private String run(String flag, String... args) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(
                List.of(java, flag, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(args));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void itPrintsNothingStartsNoThreadAndReadsNoProperties() throws Exception {
        Files.writeString(folder.resolve("system.properties"), "stray=1");
        assertThat(run("--sun-misc-unsafe-memory-access=allow", "copy"))
                .isEqualTo("equal true, new threads [], new properties [chronicle.analytics.disable]\n");
    }

    @Test
    void aMissingFlagGivesOneMessage() throws Exception {
        for (String flag : List.of("-ea", "--sun-misc-unsafe-memory-access=deny")) {
            assertThat(run(flag, "copy").lines())
                    .singleElement()
                    .asString()
                    .contains("--sun-misc-unsafe-memory-access=allow");
        }
    }

    @Test
    void registeringLoadsNothingOfIt() throws Exception {
        assertThat(run("-verbose:class")).contains("objects.UserCodec").doesNotContain("io.hocket.shaded.");
    }

    static final class Main implements Codec<BigInteger> {
        @Override
        public void write(BigInteger value, DataOutput out) throws IOException {
            out.writeUTF(value.toString());
        }

        @Override
        public BigInteger read(DataInput in) throws IOException {
            return new BigInteger(in.readUTF());
        }

        public static void main(String[] args) {
            ObjectCodec codec = new ObjectCodec();
            codec.register(BigInteger.class, new Main());
            if (args.length == 0) return;
            Set<Thread> threads = Thread.getAllStackTraces().keySet();
            Set<String> properties = System.getProperties().stringPropertyNames();
            List<Object> value = List.of("\u20ac".repeat(1 << 20), 1, 2f, 3.0, 4L, 'c', BigInteger.TEN, Set.of("x"));
            try {
                byte[] bytes = codec.encode(value);
                boolean equal = codec.decode(List.class, bytes, 0, bytes.length).equals(value);
                System.out.println("equal " + equal
                        + ", new threads "
                        + added(threads, Thread.getAllStackTraces().keySet())
                        + ", new properties "
                        + added(properties, System.getProperties().stringPropertyNames()));
            } catch (HocketException e) {
                System.out.println(e.getMessage());
            }
        }

        private static <T> Set<T> added(Set<T> before, Set<T> after) {
            Set<T> added = new HashSet<>(after);
            added.removeAll(before);
            return added;
        }
    }
}
