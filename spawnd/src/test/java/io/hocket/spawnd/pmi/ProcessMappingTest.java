package io.hocket.spawnd.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProcessMappingTest {
    @Test
    void regularLayoutsAreShortAndHopelessOnesAreLeftOut() {
        assertThat(ProcessMapping.of(
                        IntStream.range(0, 65_536).map(rank -> rank / 64).toArray()))
                .contains("(vector,(0,1024,64))");
        assertThat(ProcessMapping.of(
                        IntStream.range(0, 65_536).map(rank -> rank % 1024).toArray()))
                .contains("(vector,(0,1024,1))");
        assertThat(ProcessMapping.of(new Random(1).ints(1000, 0, 50).toArray())).isEmpty();
    }

    @Test
    void aReaderFindsWhichRanksShareAHost() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            int[] hosts = random.ints(1 + random.nextInt(12), 3, 4 + random.nextInt(4))
                    .toArray();
            List<Integer> read = new ArrayList<>();
            Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)")
                    .matcher(ProcessMapping.of(hosts).orElseThrow())
                    .results()
                    .forEach(block -> {
                        for (int i = 0; i < Integer.parseInt(block.group(2)); i++) {
                            read.addAll(Collections.nCopies(
                                    Integer.parseInt(block.group(3)), Integer.parseInt(block.group(1)) + i));
                        }
                    });
            List<Integer> inOrder = Arrays.stream(hosts).distinct().boxed().toList();
            for (int rank = 0; rank < hosts.length; rank++) {
                assertThat(inOrder.get(read.get(rank % read.size())))
                        .as("seed %d", seed)
                        .isEqualTo(hosts[rank]);
            }
        }
    }
}
