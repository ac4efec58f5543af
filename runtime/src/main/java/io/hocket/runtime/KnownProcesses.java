package io.hocket.runtime;

import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.ProcessTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The process table as users see it: the world, and the members of the communicators that are open.
record KnownProcesses(ProcessTable ofWorld, Communicators communicators) implements ProcessTable {
    @Override
    public ProcessInfo self() {
        return ofWorld.self();
    }

    @Override
    public List<ProcessInfo> world() {
        return ofWorld.world();
    }

    @Override
    public List<ProcessInfo> all() {
        Map<ProcessName, ProcessInfo> known = new LinkedHashMap<>();
        for (ProcessInfo process : world()) known.put(process.name(), process);
        for (Communicator comm : communicators.open()) {
            for (Member member : comm.members)
                known.putIfAbsent(member.process().name(), member.process());
        }
        return List.copyOf(known.values());
    }

    @Override
    public Optional<ProcessInfo> find(ProcessName name) {
        return ofWorld.find(name)
                .or(() -> all().stream()
                        .filter(process -> process.name().equals(name))
                        .findFirst());
    }
}
