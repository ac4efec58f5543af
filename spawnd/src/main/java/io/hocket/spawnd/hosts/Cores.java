package io.hocket.spawnd.hosts;

import io.hocket.spawnd.client.ProcFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/// The cores that this process may use.
public final class Cores {
    private Cores() {}

    /// Returns for each core the list of its hardware threads, as `taskset` takes it.
    public static List<String> allowed() throws IOException {
        BitSet left = parse(ProcFiles.field(ProcFiles.read("/proc/self/status"), "Cpus_allowed_list"));
        List<String> cores = new ArrayList<>();
        for (int cpu; (cpu = left.nextSetBit(0)) >= 0; ) {
            Path siblings = Path.of("/sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list");
            BitSet core =
                    Files.exists(siblings) ? parse(Files.readString(siblings).strip()) : new BitSet();
            core.set(cpu);
            core.and(left);
            left.andNot(core);
            cores.add(core.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")));
        }
        return cores;
    }

    private static BitSet parse(String list) {
        BitSet cpus = new BitSet();
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", 2);
            cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return cpus;
    }
}
