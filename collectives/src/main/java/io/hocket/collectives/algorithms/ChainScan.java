package io.hocket.collectives.algorithms;

import io.hocket.collectives.algorithms.Pieces.Piece;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Region;
import java.util.List;

/// A scan in which each rank gets the fold of all below it from its neighbour, adds its own data and passes that on.
final class ChainScan {
    private ChainScan() {}

    static void add(Planner call, List<Piece> pieces) {
        boolean inclusive = call.shape.collective() == Collective.SCAN;
        for (Piece piece : pieces) {
            Region in = piece.of(call.data.in());
            Region out = piece.of(call.data.out());
            if (call.rank == 0) {
                call.plan.await();
                call.plan.send(1, in);
                if (inclusive) call.plan.copy(in, out);
            } else if (inclusive) {
                call.foldInRankOrder(call.rank - 1, in, out);
                call.plan.await();
                if (call.rank < call.size - 1) call.plan.send(call.rank + 1, out);
            } else if (call.rank == call.size - 1) {
                call.plan.receive(call.rank - 1, out);
                call.plan.await();
            } else {
                relayExclusive(call, in, out, piece.slot(piece.turn(), call.data.out()));
            }
        }
    }

    private static void relayExclusive(Planner call, Region in, Region out, Region outgoing) {
        Region own = in.equals(out) ? outgoing : in;
        call.plan.copy(in, own);
        call.plan.receive(call.rank - 1, out);
        call.plan.await();
        call.plan.fold(out, own, outgoing);
        call.plan.send(call.rank + 1, outgoing);
    }
}
