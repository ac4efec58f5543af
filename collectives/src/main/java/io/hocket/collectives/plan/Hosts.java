package io.hocket.collectives.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Which of a communicator's ranks share memory. Hosts are numbered in the order of their lowest ranks.
public final class Hosts {
    private final int[] hostOfRank;
    private final List<List<Integer>> ranksOfHost = new ArrayList<>();
    private final boolean inRuns;

    /// @param places for each rank, a number that is equal for the ranks of a host
    public Hosts(long[] places) {
        hostOfRank = new int[places.length];
        Map<Long, Integer> numbers = new HashMap<>();
        boolean rising = true;
        for (int rank = 0; rank < places.length; rank++) {
            int host = numbers.computeIfAbsent(places[rank], _ -> numbers.size());
            if (host == ranksOfHost.size()) ranksOfHost.add(new ArrayList<>());
            ranksOfHost.get(host).add(rank);
            hostOfRank[rank] = host;
            rising &= rank == 0 || host >= hostOfRank[rank - 1];
        }
        inRuns = rising;
    }

    public int count() {
        return ranksOfHost.size();
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /// Returns a host's ranks, lowest first.
    public List<Integer> ranksOf(int host) {
        return Collections.unmodifiableList(ranksOfHost.get(host));
    }

    /// Returns whether each host has consecutive ranks, so that folding host by host keeps rank order.
    public boolean areRuns() {
        return inRuns;
    }
}
