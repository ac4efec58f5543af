package io.hocket.collectives.plan;

import io.hocket.collectives.plan.Region.Buffer;
import java.util.ArrayList;
import java.util.List;

/// One rank's part in one collective call.
///
/// @param scratchRecords how large `SCRATCH` must be
public record Plan(List<Step> steps, long scratchRecords) {
    public Plan {
        steps = List.copyOf(steps);
    }

    /// Collects steps, and leaves out those with no effect, so that algorithms need no special cases for them.
    ///
    /// Of the transfers added in a row, the receives are issued first: a message that finds its receive waiting
    /// does not have to be stored.
    public static final class Builder {
        private static final Region NOTHING = new Region(Buffer.SCRATCH, 0, 0);

        private final List<Step> steps = new ArrayList<>();
        private final List<Step> heldSends = new ArrayList<>();
        private boolean transferring;
        private long scratchRecords;

        public void send(int peer, Region source) {
            if (source.count() > 0) addTransfer(new Step.Send(peer, use(source)));
        }

        public void receive(int peer, Region target) {
            if (target.count() > 0) addTransfer(new Step.Receive(peer, use(target)));
        }

        public void receiveAndFold(int peer, Region operand, Region target, boolean peerFirst) {
            if (target.count() > 0) addTransfer(new Step.ReceiveAndFold(peer, use(operand), use(target), peerFirst));
        }

        /// Sends an empty message.
        public void signal(int peer) {
            addTransfer(new Step.Send(peer, NOTHING));
        }

        /// Receives an empty message.
        public void receiveSignal(int peer) {
            addTransfer(new Step.Receive(peer, NOTHING));
        }

        public void copy(Region source, Region target) {
            if (target.count() > 0 && !source.equals(target)) addAfterSends(new Step.Copy(use(source), use(target)));
        }

        public void fold(Region left, Region right, Region target) {
            if (target.count() > 0) addAfterSends(new Step.Fold(use(left), use(right), use(target)));
        }

        public void await() {
            if (transferring) addAfterSends(new Step.Await());
            transferring = false;
        }

        public Plan build() {
            releaseSends();
            if (!steps.isEmpty() && steps.getLast() instanceof Step.Await) steps.removeLast();
            return new Plan(steps, scratchRecords);
        }

        private void addTransfer(Step transfer) {
            (transfer instanceof Step.Send ? heldSends : steps).add(transfer);
            transferring = true;
        }

        private void addAfterSends(Step step) {
            releaseSends();
            steps.add(step);
        }

        private void releaseSends() {
            steps.addAll(heldSends);
            heldSends.clear();
        }

        private Region use(Region region) {
            if (region.buffer() == Buffer.SCRATCH) {
                scratchRecords = Math.max(scratchRecords, region.offset() + region.count());
            }
            return region;
        }
    }
}
