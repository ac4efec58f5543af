package io.hocket.spawnd.pmi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/// Writes `PMI_process_mapping`, which tells MPICH which ranks share a host. In `(vector,(0,2,4),(2,1,3))`, two hosts
/// from host 0 have four ranks each, and then one from host 2 has three. Readers repeat the blocks until all ranks are
/// placed.
final class ProcessMapping {
    private record Block(int firstHost, int hosts, int ranksEach) {}

    private ProcessMapping() {}

    /// Returns nothing if the text would be too long for a value. MPICH then compares host names.
    static Optional<String> of(int[] hostOfRank) {
        Map<Integer, Integer> numbers = new HashMap<>();
        List<Block> blocks = new ArrayList<>();
        for (int start = 0, end = 0; start < hostOfRank.length; start = end) {
            while (end < hostOfRank.length && hostOfRank[end] == hostOfRank[start]) end++;
            numbers.putIfAbsent(hostOfRank[start], numbers.size());
            Block block = new Block(Objects.requireNonNull(numbers.get(hostOfRank[start])), 1, end - start);
            Block before = blocks.isEmpty() ? block : blocks.getLast();
            if (before.firstHost + before.hosts == block.firstHost && before.ranksEach == block.ranksEach) {
                blocks.set(blocks.size() - 1, new Block(before.firstHost, before.hosts + 1, block.ranksEach));
            } else {
                blocks.add(block);
            }
        }
        StringJoiner text = new StringJoiner(",", "(vector,", ")");
        for (Block block : blocks.stream().distinct().count() == 1 ? blocks.subList(0, 1) : blocks) {
            text.add("(" + block.firstHost + "," + block.hosts + "," + block.ranksEach + ")");
        }
        return text.length() < PmiSession.MAX_VALUE ? Optional.of(text.toString()) : Optional.empty();
    }
}
