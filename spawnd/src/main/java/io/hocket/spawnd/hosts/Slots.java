package io.hocket.spawnd.hosts;

import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import java.util.Arrays;
import java.util.List;

/// Places ranks on hosts, and counts those that run there. Thread-safe.
///
/// Ranks take the free slots. When there are none, every host's slots are dealt out again, up to its `maxSlots`.
public final class Slots {
    public enum MapBy {
        /// Fills one host, and then the next.
        SLOT,
        /// Gives the hosts a rank each in turn.
        HOST
    }

    private final List<Host> hosts;
    private final MapBy mapBy;
    private final int[] used;

    public Slots(List<Host> hosts, MapBy mapBy) {
        this.hosts = hosts;
        this.mapBy = mapBy;
        this.used = new int[hosts.size()];
    }

    /// Returns the index of each rank's host.
    ///
    /// @param firstHost where the search for a slot begins
    /// @throws IllegalArgumentException if a program names an unknown host, or there is no room
    public synchronized int[] take(JobSpec job, int firstHost) {
        int[] hostOfRank = new int[job.size()];
        int rank = 0;
        try {
            int next = firstHost;
            for (Program program : job.programs()) {
                List<String> named = program.tasks().hosts();
                for (int i = 0; i < program.ranks(); i++, rank++) {
                    int host = named.isEmpty() ? freeFrom(next) : withRoom(named.get(i % named.size()));
                    hostOfRank[rank] = host;
                    used[host]++;
                    boolean moveOn =
                            mapBy == MapBy.HOST || used[host] % hosts.get(host).slots() == 0;
                    if (named.isEmpty()) next = (host + (moveOn ? 1 : 0)) % used.length;
                }
            }
            return hostOfRank;
        } catch (IllegalArgumentException refusal) {
            release(Arrays.copyOf(hostOfRank, rank));
            throw refusal;
        }
    }

    public synchronized void release(int[] hostOfRank) {
        for (int host : hostOfRank) used[host]--;
    }

    /// Returns the first of the hosts whose slots have been filled the fewest times.
    private int freeFrom(int start) {
        int best = -1;
        for (int step = 0; step < used.length && (best < 0 || timesFilled(best) > 0); step++) {
            int host = (start + step) % used.length;
            if (used[host] < hosts.get(host).maxSlots() && (best < 0 || timesFilled(host) < timesFilled(best)))
                best = host;
        }
        if (best >= 0) return best;
        throw new IllegalArgumentException("the hosts have room for only "
                + Arrays.stream(used).sum() + " ranks: a host takes its max_slots, and at most " + JobSpec.MAX_RANKS);
    }

    private int timesFilled(int host) {
        return used[host] / hosts.get(host).slots();
    }

    private int withRoom(String name) {
        for (int host = 0; host < used.length; host++) {
            if (!hosts.get(host).name().equalsIgnoreCase(name)) continue;
            if (used[host] < hosts.get(host).maxSlots()) return host;
            throw new IllegalArgumentException("the host " + name + " has room for only " + used[host] + " ranks");
        }
        throw new IllegalArgumentException(
                "the host " + name + " is not one of the job's. Add it to --hosts or the host file");
    }
}
