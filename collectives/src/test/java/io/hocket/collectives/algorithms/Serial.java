package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Collective;
import java.util.stream.IntStream;

/// The inputs of a call, and the outputs that it must have, worked out the plain way.
final class Serial {
    interface Output {
        void accept(int index, Value expected);
    }

    private final Call call;

    /// For an element-wise call, the fold of ranks 0 to r.
    private final Value[][] prefixes;

    Serial(Call call) {
        this.call = call;
        prefixes = new Value[call.size()][call.hasInBlocks() || call.hasOutBlocks() ? 0 : call.count()];
        for (int rank = 0; rank < call.size(); rank++) {
            for (int i = 0; i < prefixes[rank].length; i++) {
                Value own = input(rank, 0, i);
                prefixes[rank][i] = rank == 0 ? own : prefixes[rank - 1][i].fold(own, call.commutative());
            }
        }
    }

    private static Value input(int rank, int block, int index) {
        return Value.of((long) rank << 44 | (long) block << 24 | index);
    }

    void fill(int rank, Memory memory) {
        if (call.collective() == Collective.BROADCAST && rank == call.root()) {
            for (int i = 0; i < call.count(); i++) memory.setOut(i, input(rank, 0, i));
        }
        if (!call.hasIn(rank)) return;
        for (int block = 0; block < (call.hasInBlocks() ? call.size() : 1); block++) {
            int offset = call.hasInBlocks() ? memory.inOffset(block) : 0;
            for (int i = 0; i < call.count(rank, block); i++) memory.setIn(offset + i, input(rank, block, i));
        }
    }

    /// Gives every record that the call must write on a rank.
    void forEachOutput(int rank, Memory memory, Output output) {
        if (!call.hasOut(rank) || (call.collective() == Collective.BROADCAST && rank == call.root())) return;
        if (call.collective() == Collective.EXCLUSIVE_SCAN && rank == 0) return;
        for (int from = 0; from < (call.hasOutBlocks() ? call.size() : 1); from++) {
            int offset = call.hasOutBlocks() ? memory.outOffset(from) : 0;
            for (int i = 0; i < call.count(from, rank); i++) output.accept(offset + i, expected(from, rank, i));
        }
    }

    private Value expected(int from, int rank, int index) {
        return switch (call.collective()) {
            case BARRIER -> throw new AssertionError("a barrier has no output");
            case BROADCAST -> input(call.root(), 0, index);
            case SCATTER -> input(call.root(), rank, index);
            case GATHER, ALL_GATHER -> input(from, 0, index);
            case ALL_TO_ALL -> input(from, rank, index);
            case REDUCE, ALL_REDUCE -> prefixes[call.size() - 1][index];
            case SCAN -> prefixes[rank][index];
            case EXCLUSIVE_SCAN -> prefixes[rank - 1][index];
            case REDUCE_SCATTER ->
                IntStream.range(0, call.size())
                        .mapToObj(each -> input(each, rank, index))
                        .reduce((left, right) -> left.fold(right, call.commutative()))
                        .orElseThrow();
        };
    }
}
