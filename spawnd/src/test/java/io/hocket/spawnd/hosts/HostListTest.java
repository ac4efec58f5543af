package io.hocket.spawnd.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hocket.spawnd.client.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostListTest {
    private static final int ANY = JobSpec.MAX_RANKS;

    @TempDir
    Path folder;

    private List<Host> read(String text) throws IOException {
        return HostList.read(Files.writeString(folder.resolve("hosts"), text));
    }

    @Test
    void bothFormatsAreReadHoweverTheyWereSaved() throws IOException {
        List<Host> expected =
                List.of(new Host("a", 4, ANY), new Host("me@b.example", 2, ANY), new Host("2001:db8::1", 1, ANY));
        assertThat(HostList.parse("a:3, me@b.example:2,[2001:db8::1],A,")).isEqualTo(expected);
        for (String text : List.of(
                "a slots=4\nme@b.example slots=2\n[2001:db8::1]\n",
                "a:4\nme@b.example:2\n[2001:db8::1]:1",
                "\uFEFF# rack 1\r\n\r\n  a\tSLOTS = 4 # new\r\nme@b.example\u00a0: 2\r[2001:db8::1] \r\n",
                "a\na\nme@b.example\na\nme@b.example\n[2001:db8::1]\na\n")) {
            assertThat(read(text)).as(text).isEqualTo(expected);
        }
        assertThat(read("a slots=2 max-slots=3\nb max_slots=5"))
                .containsExactly(new Host("a", 2, 3), new Host("b", 5, 5));
    }

    @Test
    void aBadLineIsNamed() {
        for (String line : List.of(
                "b slots=0",
                "b:x",
                "b:",
                "b 4",
                "b c",
                "b:2 slots=2",
                "b slots=3 max_slots=2",
                "b:1025",
                "-oProxyCommand=x",
                "b;c",
                "b,c",
                "2001:db8::1",
                "b binding=rr",
                "b".repeat(100_000))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> read("a\n" + line))
                    .withMessageContaining("hosts, line 2: ");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> read("# none\n")).withMessageEndingWith("names no host");
        assertThatIllegalArgumentException().isThrownBy(() -> read("a\0\n\0")).withMessageContaining("not UTF-8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostList.read(Path.of("/dev/zero")))
                .withMessageContaining("over the limit");
        String tooMany = IntStream.rangeClosed(0, HostList.MAX_HOSTS)
                .mapToObj(i -> "n" + i)
                .collect(Collectors.joining("\n"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(tooMany))
                .withMessageContaining("at most 4096 hosts");
    }

    @Test
    void randomTextGivesSafeNamesOrARefusal() {
        String letters = "aabb1122-.@:[], =$'";
        int accepted = 0;
        for (int seed = 0; seed < 5000; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(9), 0, letters.length()).forEach(at -> text.append(letters.charAt(at)));
            try {
                assertThat(HostList.parse(text.toString()))
                        .as("seed %d", seed)
                        .allMatch(host -> host.slots() > 0 && host.name().matches("[\\w:][\\w.@:-]*"));
                accepted++;
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).as("seed %d", seed).hasMessageStartingWith("--hosts");
            }
        }
        assertThat(accepted).isGreaterThan(100);
    }

    @Test
    void anAllocationHasASlotForEachTask() {
        assertThat(HostList.ofSlurm(Map.of(
                        "SLURM_JOB_ID", "7", "SLURM_JOB_NODELIST", "n[1-2,5]", "SLURM_TASKS_PER_NODE", "2(x2),1")))
                .containsExactly(new Host("n1", 2, ANY), new Host("n2", 2, ANY), new Host("n5", 1, ANY));
        assertThat(HostList.ofSlurm(Map.of(
                        "SLURM_JOB_ID",
                        "7",
                        "SLURM_JOB_NODELIST_HET_GROUP_0",
                        "n1",
                        "SLURM_TASKS_PER_NODE_HET_GROUP_0",
                        "2",
                        "SLURM_JOB_NODELIST_HET_GROUP_1",
                        "n2")))
                .containsExactly(new Host("n1", 2, ANY));
        assertThat(HostList.ofSlurm(Map.of())).isEmpty();
    }
}
