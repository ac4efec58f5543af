package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Shape;
import io.hocket.collectives.plan.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/// Runs all ranks of one call on one thread, and fails unless their plans keep the rules of [Step] and give the serial
/// result. The random source picks who works in place, who runs next, and which sends wait for their receives.
final class Simulation {
    private final Call call;
    private final SplittableRandom random;
    private final Serial serial;
    private final List<Rank> ranks = new ArrayList<>();
    private final List<Rank> runnable = new ArrayList<>();

    /// For each ordered pair of ranks, the oldest transfer that has no match yet. All behind it are of the same kind.
    private final Transfer[] unmatched;

    private final double eagerShare;

    Simulation(Call call, Function<Shape, Plan> planner, SplittableRandom random) {
        this.call = call;
        this.random = random;
        serial = new Serial(call);
        unmatched = new Transfer[call.size() * call.size()];
        eagerShare = random.nextInt(3) / 2.0;
        double inPlaceShare = random.nextInt(3) / 2.0;
        for (int rank = 0; rank < call.size(); rank++) {
            Shape shape = call.shape(rank, random.nextDouble() < inPlaceShare, random);
            ranks.add(new Rank(shape, planner.apply(shape)));
        }
    }

    static void check(boolean condition, String problem) {
        if (!condition) throw new AssertionError(problem);
    }

    /// Returns the ranks, finished.
    List<Rank> run() {
        runnable.addAll(ranks);
        while (!runnable.isEmpty()) {
            int pick = random.nextInt(runnable.size());
            Rank rank = runnable.get(pick);
            runnable.set(pick, runnable.getLast());
            runnable.removeLast();
            rank.advance(random.nextInt(1, 2 * call.size() + 1));
        }
        for (Rank rank : ranks) check(rank.finished, "deadlock: rank " + rank.id + " waits at step " + rank.next);
        for (Transfer transfer : unmatched) check(transfer == null, "a message is never received");
        ranks.forEach(Rank::checkResult);
        return ranks;
    }

    private void post(Transfer transfer, int from, int to) {
        check(from != to, "talks to itself");
        int pair = from * call.size() + to;
        Transfer oldest = unmatched[pair];
        if (oldest == null) {
            unmatched[pair] = transfer;
        } else if (oldest.isSend() == transfer.isSend()) {
            while (oldest.behind != null) oldest = oldest.behind;
            oldest.behind = transfer;
        } else {
            unmatched[pair] = oldest.behind;
            Transfer send = transfer.isSend() ? transfer : oldest;
            Transfer receive = transfer.isSend() ? oldest : transfer;
            receive.rank.deliver(send, receive.step);
            if (!send.eager) send.rank.finishTransfer();
            receive.rank.finishTransfer();
        }
    }

    private static final class Transfer {
        final Rank rank;
        final Step step;
        Value[] payload;
        BitSet arrived;
        int round;
        boolean eager;
        Transfer behind;

        Transfer(Rank rank, Step step) {
            this.rank = rank;
            this.step = step;
        }

        boolean isSend() {
            return step instanceof Step.Send;
        }
    }

    final class Rank {
        final int id;
        final Shape shape;
        final Plan plan;
        final Memory memory;
        int rounds;
        long messagesSent;
        long recordsSent;
        long recordsCopied;

        private final List<Region> claims = new ArrayList<>();

        /// In a barrier, the ranks known to have arrived by the end of the last round, and by now.
        private BitSet arrived = new BitSet();

        private final BitSet heardOf = new BitSet();
        private int latestRoundHeard;
        private int openTransfers;
        private int next;
        private boolean waiting;
        private boolean finished;

        Rank(Shape shape, Plan plan) {
            this.id = shape.rank();
            this.shape = shape;
            this.plan = plan;
            memory = new Memory(call, shape, plan.scratchRecords());
            serial.fill(id, memory);
            serial.forEachOutput(id, memory, (index, _) -> memory.allowWriteToOut(index));
            arrived.set(id);
            heardOf.set(id);
        }

        private void advance(int steps) {
            for (int i = 0; i < steps; i++, next++) {
                boolean atEnd = next == plan.steps().size();
                Step step = atEnd ? new Step.Await() : plan.steps().get(next);
                waiting = step instanceof Step.Await && openTransfers > 0;
                if (waiting) return;
                try {
                    issue(step);
                } catch (AssertionError e) {
                    throw new AssertionError("%s, step %d, %s: %s".formatted(shape, next, step, e.getMessage()), e);
                }
                finished = atEnd;
                if (finished) return;
            }
            runnable.add(this);
        }

        private void issue(Step step) {
            switch (step) {
                case Step.Send(int peer, Region source) -> send(step, peer, source);
                case Step.Receive(int peer, Region target) -> receive(step, peer, claim(target));
                case Step.ReceiveAndFold fold -> receive(step, fold.peer(), claim(fold.target(), fold.operand()));
                case Step.Copy(Region source, Region target) -> {
                    check(!memory.same(source, target), "copies onto itself");
                    claim(target, source).forEach(memory::release);
                    memory.write(target, memory.read(source));
                    recordsCopied += target.count();
                }
                case Step.Fold(Region left, Region right, Region target) -> {
                    claim(target, left, right).forEach(memory::release);
                    memory.write(target, fold(memory.read(left), memory.read(right)));
                }
                case Step.Await _ -> endRound();
            }
        }

        /// An operand that overlaps the target without being it fails as a hazard.
        private List<Region> claim(Region target, Region... operands) {
            List<Region> claimed = new ArrayList<>(operands.length + 1);
            for (Region operand : operands) {
                memory.claimToRead(operand);
                if (memory.same(operand, target)) memory.release(operand);
                else claimed.add(operand);
            }
            memory.claimToWrite(target);
            claimed.add(target);
            return claimed;
        }

        private void send(Step step, int peer, Region source) {
            check(source.count() > 0 || call.collective() == Collective.BARRIER, "sends an empty message");
            memory.claimToRead(source);
            claims.add(source);
            Transfer send = new Transfer(this, step);
            send.payload = memory.read(source);
            send.arrived = arrived;
            send.round = rounds + 1;
            send.eager = random.nextDouble() < eagerShare;
            if (!send.eager) openTransfers++;
            messagesSent++;
            recordsSent += source.count();
            post(send, id, peer);
        }

        private void receive(Step step, int peer, List<Region> claimed) {
            claims.addAll(claimed);
            openTransfers++;
            post(new Transfer(this, step), peer, id);
        }

        private void deliver(Transfer send, Step receive) {
            if (receive instanceof Step.ReceiveAndFold(int _, Region operand, Region target, boolean peerFirst)) {
                Value[] own = memory.read(operand);
                memory.write(target, peerFirst ? fold(send.payload, own) : fold(own, send.payload));
            } else {
                memory.write(((Step.Receive) receive).target(), send.payload);
            }
            if (call.collective() == Collective.BARRIER) heardOf.or(send.arrived);
            latestRoundHeard = Math.max(latestRoundHeard, send.round);
        }

        private void finishTransfer() {
            if (--openTransfers == 0 && waiting) {
                waiting = false;
                runnable.add(this);
            }
        }

        private void endRound() {
            if (!claims.isEmpty()) rounds = Math.max(rounds + 1, latestRoundHeard);
            claims.forEach(memory::release);
            claims.clear();
            if (call.collective() == Collective.BARRIER) arrived = (BitSet) heardOf.clone();
        }

        private Value[] fold(Value[] left, Value[] right) {
            check(left.length == right.length, "has counts that differ");
            Value[] result = new Value[left.length];
            for (int i = 0; i < result.length; i++) result[i] = left[i].fold(right[i], call.commutative());
            return result;
        }

        private void checkResult() {
            if (call.collective() == Collective.BARRIER) {
                check(arrived.cardinality() == call.size(), "rank " + id + " may leave before all have arrived");
            }
            serial.forEachOutput(id, memory, (index, expected) -> {
                Value actual = memory.out(index);
                if (actual == null || actual.exact() != expected.exact()) {
                    throw new AssertionError("%s: wrong result at record %d".formatted(shape, index));
                }
            });
        }

        /// Returns the output, with the expressions that made it.
        List<Value> output() {
            List<Value> output = new ArrayList<>();
            serial.forEachOutput(id, memory, (index, _) -> output.add(memory.out(index)));
            return output;
        }
    }
}
