package io.hocket.core.engine;

import io.hocket.ProcessName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/// Counts the program's messages that no receive took, and reports them when the rank leaves.
///
/// A receiver reports what has come by then. It has announced its leaving before it looks, so a sender that sees no
/// such announcement can leave the matter to it; one that does see it reports what stays unread.
final class Unreceived {
    private static final int MAX_LINES = 8;
    private static final long WAIT_FOR_LEAVER_NANOS = 200_000_000;
    private static final long PAUSE_NANOS = 100_000;

    private record Route(ProcessName from, ProcessName to, int tag) {}

    private final Engine engine;
    /// The messages and bytes of each route.
    private final Map<Route, long[]> counts = new LinkedHashMap<>();

    private long others;
    private boolean incomplete;

    Unreceived(Engine engine) {
        this.engine = engine;
    }

    void add(Message message) {
        add(message.peer.name, engine.name, message.channel, message.tag, message.bytes);
    }

    private void add(ProcessName from, ProcessName to, long channel, int tag, long bytes) {
        if (Contexts.isInternal(channel)) return;
        Route route = new Route(from, to, tag);
        if (counts.size() == MAX_LINES && !counts.containsKey(route)) {
            others++;
            return;
        }
        long[] count = counts.computeIfAbsent(route, _ -> new long[2]);
        count[0]++;
        count[1] += bytes;
    }

    /// Adds what this rank has sent to ranks that left without reading it.
    void addUnread() {
        long deadline = System.nanoTime() + WAIT_FOR_LEAVER_NANOS;
        for (Peer peer : engine.worldPeers()) {
            if (peer.self || peer.sentMessages == 0 || !peer.link.isLeaving()) continue;
            while (!peer.remote
                    && !peer.link.isDrained()
                    && !peer.link.isClosed()
                    && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            if (!peer.link.isClosed()) continue;
            incomplete |= !peer.link.forEachUnread((first, envelope, bytes) -> {
                if (Frames.kind(first) > Frames.ANNOUNCE) return;
                add(engine.name, peer.name, Frames.subject(first), Frames.tag(envelope), bytes);
            });
        }
    }

    /// Returns a line for each route, and forgets them.
    String takeReport() {
        if (counts.isEmpty()) return "";
        StringBuilder text = new StringBuilder();
        counts.forEach((route, count) -> text.append("hocket: %s never received %s from %s (tag %d, %d bytes)\n"
                .formatted(
                        name(route.to),
                        (incomplete ? "at least " : "") + (count[0] == 1 ? "a message" : count[0] + " messages"),
                        name(route.from),
                        route.tag,
                        count[1])));
        if (others > 0)
            text.append("hocket: rank %d knows of %d more such messages\n".formatted(engine.worldRank(), others));
        counts.clear();
        others = 0;
        return text.toString();
    }

    private String name(ProcessName process) {
        if (process.job() != engine.name.job()) return "process " + process;
        return (engine.spawned ? "spawned rank " : "rank ") + process.rank();
    }
}
