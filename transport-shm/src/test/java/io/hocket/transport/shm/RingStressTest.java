package io.hocket.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs [RingStress] briefly under jcstress.
class RingStressTest {
    @Test
    void noFrameIsEverSeenTorn(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        builder.command().addAll(List.of("-cp", System.getProperty("java.class.path"), "org.openjdk.jcstress.Main"));
        builder.command().addAll(List.of("-v -sc false -f 1 -fsm 1 -iters 2 -time 500 -af NONE".split(" ")));
        builder.command().addAll(List.of("-jvmArgs", "--enable-native-access=ALL-UNNAMED"));
        Process jcstress = builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jcstress.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
            jcstress.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(jcstress.exitValue()).as(output).isZero();
        assertThat(output)
                .contains("[OK] io.hocket.transport.shm.RingStress.InlinePayload")
                .contains("[OK] io.hocket.transport.shm.RingStress.StagedPayload")
                .containsPattern("1, 1 +[1-9]");
    }
}
