package io.hocket.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AgreedRendezvousTest {
    @Test
    void readsHostAndPort() throws IOException {
        assertThat(AgreedRendezvous.parse("it", "n1:7700")).isEqualTo(InetSocketAddress.createUnresolved("n1", 7700));
        assertThat(AgreedRendezvous.parse("it", "[::1]:1").getHostString()).isEqualTo("[::1]");
        for (String text : List.of("n1", ":7700", "n1:", "n1:0", "n1:65536", "n1:-1")) {
            assertThatThrownBy(() -> AgreedRendezvous.parse("it", text))
                    .hasMessage("it is \"" + text + "\", not HOST:PORT");
        }
    }

    @Test
    void randomTextIsReadOrRefused() {
        String letters = "n:[]. 0169-";
        for (int seed = 0; seed < 5000; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, letters.length()).forEach(at -> text.append(letters.charAt(at)));
            try {
                InetSocketAddress address = AgreedRendezvous.parse("it", text.toString());
                assertThat(text.toString()).matches(Pattern.quote(address.getHostString()) + ":0*" + address.getPort());
            } catch (IOException refusal) {
                assertThat(refusal).as("seed %d", seed).hasMessageEndingWith("not HOST:PORT");
            }
        }
    }
}
