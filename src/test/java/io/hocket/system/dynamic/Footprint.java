package io.hocket.system.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What a JVM holds after a full collection.
///
/// @param sharedMappings how many ranges of `/dev/shm` it has mapped
record Footprint(long heapKiB, long metaspaceKiB, long threads, long descriptors, long sharedMappings) {
    /// A JVM that starts to listen only when it is asked would gain a thread and a socket by being measured.
    static final String JVM_OPTION = "-XX:+StartAttachListener";

    static Footprint of(long pid) {
        try {
            String report = ask(pid, "GC.run\nGC.heap_info\nVM.metaspace basic scale=K\n");
            Path proc = Path.of("/proc/" + pid);
            return new Footprint(
                    sum("total.*used (\\d+)K", report),
                    sum("Metaspace +used (\\d+)K", report),
                    entries(proc.resolve("task")),
                    entries(proc.resolve("fd")),
                    Files.readAllLines(proc.resolve("maps")).stream()
                            .filter(line -> line.contains("/dev/shm/"))
                            .count());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String ask(long pid, String commands) throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process process = new ProcessBuilder(jcmd.toString(), "-J-XX:TieredStopAtLevel=1", "" + pid, "-f", "/dev/stdin")
                .redirectErrorStream(true)
                .start();
        try (var in = process.getOutputStream()) {
            in.write(commands.getBytes(UTF_8));
        }
        try (var out = process.getInputStream()) {
            return new String(out.readAllBytes(), UTF_8);
        }
    }

    private static long sum(String pattern, String report) {
        List<String> numbers = Pattern.compile(pattern)
                .matcher(report)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(numbers).as("%s in %s", pattern, report).isNotEmpty();
        return numbers.stream().mapToLong(Long::parseLong).sum();
    }

    private static long entries(Path folder) throws IOException {
        try (Stream<Path> listing = Files.list(folder)) {
            return listing.count();
        }
    }
}
