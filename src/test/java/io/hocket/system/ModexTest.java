package io.hocket.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Modex;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.ProcessTable;
import io.hocket.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// The process table and the modex, as a user's program sees them.
@Overlaps
class ModexTest extends MessageChecks {
    ModexTest() {
        super(3);
    }

    private static ProcessName name(Comm world, int rank) {
        return world.job().processes().world().get(rank).name();
    }

    private static byte[] noise(int length, int seed) {
        byte[] bytes = new byte[length];
        random(seed).nextBytes(bytes);
        return bytes;
    }

    @Check
    void tableDescribesEveryRank(Comm world) throws IOException {
        ProcessTable table = world.job().processes();
        long job = table.self().name().job();
        long[] pids = new long[world.size()];
        world.allGather(Span.of(new long[] {ProcessHandle.current().pid()}), Span.of(pids));
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        assertThat(table.world()).hasSize(world.size());
        for (int rank = 0; rank < world.size(); rank++) {
            ProcessName name = new ProcessName(job, rank);
            ProcessInfo expected = new ProcessInfo(name, host, System.getProperty("os.arch"), pids[rank], true);
            assertThat(table.world().get(rank)).isEqualTo(expected);
            assertThat(table.find(name)).contains(expected);
        }
        assertThat(table.self()).isEqualTo(table.world().get(world.rank()));
        assertThat(table.all()).containsAll(table.world());
        assertThat(table.find(new ProcessName(job, world.size()))).isEmpty();
        assertThat(table.find(new ProcessName(job + 1, 0))).isEmpty();
    }

    @Check
    void peersSeeAnAttributeAfterEachExchange(Comm world) {
        Modex modex = world.job().modex();
        Modex.Key key = new Modex.Key("test", "exchange", "value");
        ProcessName peer = name(world, (world.rank() + 1) % 3);
        byte[] seen = null;
        for (int length : List.of(5, 0, 50_000)) {
            modex.set(key, noise(length, world.rank()));
            world.barrier();
            assertThat(modex.get(name(world, world.rank()), key)).contains(noise(length, world.rank()));
            assertThat(modex.get(peer, key).orElse(null)).isEqualTo(seen);
            modex.exchange();
            seen = noise(length, peer.rank());
            for (int rank = 0; rank < 3; rank++) {
                assertThat(modex.get(name(world, rank), key)).contains(noise(length, rank));
            }
        }
    }

    @Check
    void keysDifferInEachPartAndValuesAreCopies(Comm world) {
        Modex modex = world.job().modex();
        List<Modex.Key> keys = List.of(
                new Modex.Key("a", "b", "c"),
                new Modex.Key("a.b", "c", "d"),
                new Modex.Key("a", "b.c", "d"),
                new Modex.Key("a", "b", "\u00e9\0"));
        for (Modex.Key key : world.rank() == 1 ? keys : List.<Modex.Key>of()) {
            byte[] value = key.toString().getBytes(UTF_8);
            modex.set(key, value);
            value[0] = 0;
        }
        modex.exchange();
        for (Modex.Key key : keys) {
            modex.get(name(world, 1), key).orElseThrow()[0] = 0;
            assertThat(modex.get(name(world, 1), key)).contains(key.toString().getBytes(UTF_8));
            assertThat(modex.get(name(world, 2), key)).isEmpty();
        }
    }

    @Check
    void purgeForgetsOnOneRankOnlyAndMessagesStillFlow(Comm world) {
        Modex modex = world.job().modex();
        Modex.Key key = new Modex.Key("test", "purge", "value");
        modex.set(key, noise(3, world.rank()));
        modex.exchange();
        if (world.rank() == 0) modex.purge();
        world.barrier();
        for (int rank = 0; rank < 3; rank++) {
            assertThat(modex.get(name(world, rank), key).isPresent()).isEqualTo(world.rank() != 0);
        }
        if (world.rank() == 0) sendPattern(world, 40_000, 2, 1);
        if (world.rank() == 2) receivePattern(world, 40_000, 0, 1);
    }
}
