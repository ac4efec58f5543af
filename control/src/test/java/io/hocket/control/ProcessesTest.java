package io.hocket.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ProcessesTest {

    private static final ProcessName NAME = new ProcessName(0x0102030405060708L, 9);
    private static final ProcessInfo PROCESS = new ProcessInfo(NAME, "hé", "x", 0x0A0B, false);
    private static final byte[] PACKED = HexFormat.of()
            .parseHex("0102030405060708" + "00000009" + "0000000000000a0b" + "00000002006800e9" + "000000010078");

    @Test
    void everyRankLearnsEveryRecord() {
        long job = 77;
        List<byte[]> records = IntStream.range(0, 4)
                .mapToObj(rank -> Processes.ownRecord(new ProcessName(job, rank)))
                .toList();
        IntStream.range(0, 4).forEach(rank -> {
            Processes table = Processes.of(new ProcessName(job, rank), records);
            table.markLocal(rank);
            assertThat(table.self().name()).isEqualTo(new ProcessName(job, rank));
            assertThat(table.all()).isEqualTo(table.world()).allSatisfy(row -> {
                assertThat(row.pid()).isEqualTo(ProcessHandle.current().pid());
                assertThat(row.host()).isNotBlank().doesNotContain("\n");
                assertThat(row.architecture()).isEqualTo(System.getProperty("os.arch"));
                assertThat(row.local()).isEqualTo(row.name().rank() == rank);
            });
            assertThat(table.world()).map(row -> row.name().rank()).containsExactly(0, 1, 2, 3);
            table.markLocal(3);
            assertThat(table.find(new ProcessName(job, 3)).orElseThrow().local())
                    .isTrue();
            assertThat(table.find(new ProcessName(job, 4))).isEmpty();
            assertThat(table.find(new ProcessName(job + 1, 0))).isEmpty();
            assertThatThrownBy(() -> table.markLocal(-1)).hasMessageContaining("no rank -1");
        });
    }

    @Test
    void aRecordIsBigEndian() {
        assertThat(Processes.pack(PROCESS)).isEqualTo(PACKED);
        assertThat(Processes.unpack(PACKED, NAME)).isEqualTo(PROCESS);
    }

    @Test
    void aRecordOfAnyOtherLengthIsRefused() {
        for (int length = 0; length < PACKED.length + 3; length++) {
            if (length == PACKED.length) continue;
            byte[] cut = Arrays.copyOf(PACKED, length);
            assertThatThrownBy(() -> Processes.unpack(cut, NAME))
                    .hasMessageContaining("process record from rank 9 is malformed");
        }
    }

    @Test
    void aDamagedRecordIsRefusedOrReadExactly() {
        long seed = Long.getLong("seed", System.nanoTime());
        System.out.println("seed " + seed);
        Random random = new Random(seed);
        for (int round = 0; round < 20_000; round++) {
            byte[] damaged = PACKED.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                assertThat(Processes.pack(Processes.unpack(damaged, NAME))).isEqualTo(damaged);
            } catch (HocketException e) {
                assertThat(e).hasMessageContaining("malformed");
            }
        }
    }
}
