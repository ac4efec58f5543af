package io.hocket.spawnd.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PmiLineTest {
    @Test
    void readsRepliesAsServersWriteThem() throws IOException {
        PmiLine reply = PmiLine.parse("rc=-1  cmd=get_result msg=key not found value=a=b \r");
        assertThat(reply.command()).isEqualTo("get_result");
        assertThat(reply.get("value")).isEqualTo("a=b");
        assertThat(reply.succeeded()).isFalse();
        assertThat(PmiLine.parse("cmd=barrier_out").succeeded()).isTrue();
        assertThatThrownBy(() -> reply.get("size")).hasMessageContaining("has no size");
    }

    @Test
    void refusesWhatTheProtocolCannotCarry() {
        assertThatIllegalArgumentException().isThrownBy(() -> PmiLine.of("put").with("value", "a\ncmd=abort"));
        assertThatThrownBy(() -> PmiLine.read(new ByteArrayInputStream(new byte[PmiLine.MAX_BYTES + 1])))
                .hasMessageContaining("over 4096 bytes");
    }

    @Test
    void carriesRandomLinesAndSurvivesNoise() throws IOException {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            byte[] noise = new byte[random.nextInt(300)];
            random.nextBytes(noise);
            PmiLine line =
                    PmiLine.of("put").with("k" + seed, Base64.getEncoder().encodeToString(noise));
            InputStream in = new ByteArrayInputStream(line.bytes());
            assertThat(PmiLine.read(in)).as("seed %d", seed).contains(line);
            assertThat(PmiLine.read(in)).isEmpty();
            try {
                PmiLine.read(new ByteArrayInputStream(noise))
                        .ifPresent(read ->
                                assertThat(PmiLine.parse(read.toString())).isEqualTo(read));
            } catch (EOFException cut) {
                assertThat(noise).as("seed %d", seed).doesNotContain('\n');
            }
        }
    }
}
