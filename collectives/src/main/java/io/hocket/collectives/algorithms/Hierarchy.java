package io.hocket.collectives.algorithms;

import io.hocket.Blocks;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Hosts;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Shape;
import io.hocket.collectives.plan.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Collectives on several hosts, as plans of the other algorithms put one after another.
///
/// Idea: one rank of each host, its *head*, speaks for it. Data is folded or gathered at the head through shared
/// memory, crosses the network among the heads alone, and is broadcast within each host. The root is the head of its
/// host.
/// Cost: the network carries what it would for one rank on each host, and only heads have connections.
/// Small data goes by tree or doubling between hosts, and large data by ring or chain. Calls in which each rank has
/// data of its own for others stay flat, as do those whose order the hosts' ranks do not follow.
public final class Hierarchy {
    /// From about here on, bytes cost more than rounds on a network.
    private static final long LARGE_BYTES = 128 * 1024;

    private final Shape whole;
    private final Hosts hosts;
    private final int host;
    private final List<Integer> mates;
    private final List<Step> steps = new ArrayList<>();
    private long scratchRecords;

    private Hierarchy(Shape whole, Hosts hosts) {
        this.whole = whole;
        this.hosts = hosts;
        this.host = hosts.hostOf(whole.rank());
        this.mates = hosts.ranksOf(host);
    }

    /// Returns one rank's steps.
    public static Plan plan(Shape shape, Hosts hosts) {
        Hierarchy levels = new Hierarchy(shape, hosts);
        boolean keepsOrder = shape.commutative() || hosts.areRuns();
        switch (shape.collective()) {
            case BROADCAST -> levels.broadcast();
            case REDUCE, ALL_REDUCE -> {
                if (!keepsOrder) return flat(shape);
                if (shape.collective() == Collective.REDUCE) levels.reduce();
                else levels.allReduce();
            }
            case ALL_GATHER -> {
                if (shape.uneven() || !hosts.areRuns()) return flat(shape);
                levels.allGather();
            }
            default -> {
                return flat(shape);
            }
        }
        return new Plan(levels.steps, levels.scratchRecords);
    }

    /// Returns a plan that suits a network, for ranks that are all treated alike.
    private static Plan flat(Shape shape) {
        long blocks = shape.collective() == Collective.ALL_GATHER ? shape.size() : 1;
        boolean large = shape.uneven() || blocks * shape.count() * shape.recordBytes() >= LARGE_BYTES;
        List<Algorithm> choices = switch (shape.collective()) {
            case BROADCAST, REDUCE -> List.of(large && shape.size() > 2 ? Algorithm.PIPELINED : Algorithm.BINOMIAL);
            case ALL_REDUCE -> large ? List.of(Algorithm.RING, Algorithm.HALVING) : List.of(Algorithm.DOUBLING);
            case BARRIER, ALL_GATHER, SCAN, EXCLUSIVE_SCAN -> List.of(large ? Algorithm.RING : Algorithm.DOUBLING);
            case GATHER, SCATTER -> large ? List.of() : List.of(Algorithm.BINOMIAL);
            case ALL_TO_ALL, REDUCE_SCATTER -> large ? List.of(Algorithm.RING) : List.of();
        };
        return choices.stream()
                .filter(algorithm -> algorithm.supports(shape))
                .findFirst()
                .orElse(Algorithm.DIRECT)
                .plan(shape);
    }

    private void broadcast() {
        if (isHead()) amongHeads(Collective.BROADCAST, whole.count(), null, false, UnaryOperator.identity());
        onHost(Collective.BROADCAST, whole.count(), false, UnaryOperator.identity());
    }

    private void allReduce() {
        boolean alone = mates.size() == 1;
        onHost(Collective.REDUCE, whole.count(), whole.inPlace(), inputAt(0));
        if (isHead()) {
            amongHeads(Collective.ALL_REDUCE, whole.count(), null, whole.inPlace() || !alone, UnaryOperator.identity());
        }
        onHost(Collective.BROADCAST, whole.count(), false, UnaryOperator.identity());
    }

    /// A head other than the root has no output, and keeps its host's fold at the start of its scratch space.
    private void reduce() {
        boolean alone = mates.size() == 1;
        boolean isRoot = whole.rank() == whole.root();
        boolean borrows = isHead() && !isRoot && !alone;
        onHost(
                Collective.REDUCE,
                whole.count(),
                isRoot && whole.inPlace(),
                borrows ? borrowing(Buffer.OUT) : UnaryOperator.identity());
        if (!isHead()) return;
        boolean inPlace = isRoot && (whole.inPlace() || !alone);
        amongHeads(
                Collective.REDUCE,
                whole.count(),
                null,
                inPlace,
                borrows ? borrowing(Buffer.IN) : UnaryOperator.identity());
    }

    private UnaryOperator<Region> borrowing(Buffer replaced) {
        return region -> region.buffer() == replaced
                ? Planner.scratch(region.offset(), region.count())
                : region.buffer() == Buffer.SCRATCH ? region.slice(whole.count(), region.count()) : region;
    }

    private void allGather() {
        long count = whole.count();
        long first = mates.getFirst() * count;
        UnaryOperator<Region> input = inputAt(whole.rank() * count);
        onHost(
                Collective.GATHER,
                count,
                whole.inPlace(),
                region -> region.buffer() == Buffer.OUT ? region.slice(first, region.count()) : input.apply(region));
        if (isHead()) {
            long[] counts = new long[hosts.count()];
            Arrays.setAll(counts, other -> hosts.ranksOf(other).size() * count);
            boolean even = Arrays.stream(counts).allMatch(each -> each == counts[0]);
            boolean inPlace = whole.inPlace() || mates.size() > 1;
            amongHeads(
                    Collective.ALL_GATHER,
                    counts[host],
                    even ? null : Blocks.of(counts),
                    inPlace,
                    UnaryOperator.identity());
        }
        onHost(Collective.BROADCAST, whole.size() * count, false, UnaryOperator.identity());
    }

    /// In place, a rank's input goes by its name in the output, even in a part of the call that has none.
    private UnaryOperator<Region> inputAt(long offset) {
        return region -> whole.inPlace() && region.buffer() == Buffer.IN
                ? new Region(Buffer.OUT, offset + region.offset(), region.count())
                : region;
    }

    private int headOf(int other) {
        return hosts.hostOf(whole.root()) == other
                ? whole.root()
                : hosts.ranksOf(other).getFirst();
    }

    private boolean isHead() {
        return headOf(host) == whole.rank();
    }

    private void onHost(Collective collective, long count, boolean inPlace, UnaryOperator<Region> regions) {
        if (mates.size() == 1) return;
        Shape part = part(
                collective,
                mates.indexOf(whole.rank()),
                mates.size(),
                mates.indexOf(headOf(host)),
                count,
                null,
                inPlace);
        append(Algorithm.BINOMIAL.plan(part), mates::get, regions);
    }

    private void amongHeads(
            Collective collective,
            long count,
            @Nullable Blocks blocks,
            boolean inPlace,
            UnaryOperator<Region> regions) {
        append(
                flat(part(collective, host, hosts.count(), hosts.hostOf(whole.root()), count, blocks, inPlace)),
                this::headOf,
                regions);
    }

    private Shape part(
            Collective collective, int rank, int size, int root, long count, @Nullable Blocks blocks, boolean inPlace) {
        return new Shape(
                collective,
                rank,
                size,
                root,
                count,
                whole.recordBytes(),
                blocks != null,
                null,
                blocks,
                inPlace,
                whole.commutative());
    }

    private void append(Plan part, IntUnaryOperator peers, UnaryOperator<Region> regions) {
        UnaryOperator<Region> moved = region -> use(regions.apply(region));
        if (!steps.isEmpty() && !part.steps().isEmpty()) steps.add(new Step.Await());
        for (Step step : part.steps()) {
            steps.add(
                    switch (step) {
                        case Step.Send(int peer, Region source) ->
                            new Step.Send(peers.applyAsInt(peer), moved.apply(source));
                        case Step.Receive(int peer, Region target) ->
                            new Step.Receive(peers.applyAsInt(peer), moved.apply(target));
                        case Step.ReceiveAndFold(int peer, Region operand, Region target, boolean peerFirst) ->
                            new Step.ReceiveAndFold(
                                    peers.applyAsInt(peer), moved.apply(operand), moved.apply(target), peerFirst);
                        case Step.Copy(Region source, Region target) ->
                            new Step.Copy(moved.apply(source), moved.apply(target));
                        case Step.Fold(Region left, Region right, Region target) ->
                            new Step.Fold(moved.apply(left), moved.apply(right), moved.apply(target));
                        case Step.Await await -> await;
                    });
        }
    }

    private Region use(Region region) {
        if (region.buffer() == Buffer.SCRATCH)
            scratchRecords = Math.max(scratchRecords, region.offset() + region.count());
        return region;
    }
}
