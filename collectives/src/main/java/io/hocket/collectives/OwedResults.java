package io.hocket.collectives;

import java.util.ArrayList;
import java.util.List;

/// The confined outputs of a communicator's started calls that have not been awaited. Their results are still in a
/// [Mirror], so another call would read old data there, or have its own result overwritten. Guarded by the engine's
/// lock.
final class OwedResults {
    private final List<Mirror> mirrors = new ArrayList<>();

    void add(Mirror mirror) {
        mirrors.add(mirror);
    }

    void remove(Mirror mirror) {
        mirrors.remove(mirror);
    }

    boolean isEmpty() {
        return mirrors.isEmpty();
    }

    boolean concern(Call call) {
        if (mirrors.isEmpty()) return false;
        mirrors.removeIf(mirror -> !mirror.isOpen());
        return mirrors.stream()
                .anyMatch(mirror -> mirror.covers(call.in, call.inBlocks) || mirror.covers(call.out, call.outBlocks));
    }
}
