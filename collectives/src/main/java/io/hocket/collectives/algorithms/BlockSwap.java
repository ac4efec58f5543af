package io.hocket.collectives.algorithms;

import io.hocket.collectives.algorithms.Pieces.Piece;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;

/// The part of an all-to-all in which a rank swaps blocks with some of its peers at once.
///
/// A rank that works in place must move what it sends out of the way of what it receives. It does so a piece at a
/// time, and since its peers cannot know, all ranks cut their blocks alike.
final class BlockSwap {
    private BlockSwap() {}

    /// Adds the swap, and leaves its last round open.
    static void add(Plan.Builder plan, Layout data, int... peers) {
        boolean inPlace = data.shape().inPlace();
        long longest = 0;
        for (int peer : peers) {
            longest = Math.max(
                    longest,
                    Math.max(data.inBlock(peer).count(), data.outBlock(peer).count()));
        }
        Region[] outgoing = new Region[peers.length];
        for (Piece piece : Pieces.forRounds(data.shape(), longest, peers.length)) {
            plan.await();
            long staged = 0;
            for (int i = 0; i < peers.length; i++) {
                Region source = piece.of(data.inBlock(peers[i]));
                outgoing[i] = inPlace ? Planner.scratch(staged, source.count()) : source;
                plan.copy(source, outgoing[i]);
                staged += source.count();
            }
            for (int i = 0; i < peers.length; i++) {
                plan.receive(peers[i], piece.of(data.outBlock(peers[i])));
                plan.send(peers[i], outgoing[i]);
            }
        }
    }
}
