package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Collective;

/// The most that an algorithm may cost any rank, as its documentation states it. Sizes are in records.
record Cost(long rounds, long messages, long recordsSent, long scratch) {
    static Cost stated(Algorithm algorithm, Call call) {
        if (call.size() == 1) return new Cost(0, 0, 0, 0);
        Terms terms = new Terms(call);
        return switch (algorithm) {
            case DIRECT -> terms.direct();
            case RING -> terms.ring();
            case BINOMIAL -> terms.binomial();
            case PIPELINED -> terms.pipelined();
            case DOUBLING -> terms.doubling();
            case HALVING -> terms.halving();
        };
    }

    private static final class Terms {
        private final Call call;
        private final Collective collective;
        private final long p;
        private final long log;
        private final long block;
        private final long n;
        private final int notPowerOfTwo;

        Terms(Call call) {
            this.call = call;
            collective = call.collective();
            p = call.size();
            log = 64L - Long.numberOfLeadingZeros(p - 1);
            boolean blocks = call.hasInBlocks() || call.hasOutBlocks();
            block = blocks ? call.count() : Math.ceilDiv(call.count(), p);
            n = blocks ? p * block : call.count();
            notPowerOfTwo = Long.bitCount(p) == 1 ? 0 : 1;
        }

        private long records(long bytes) {
            return Math.max(1, bytes / call.recordBytes());
        }

        Cost direct() {
            long piece = Math.min(block, records(Math.max(64 << 10, (1 << 20) / (p - 1))));
            long pieces = Math.ceilDiv(block, Math.max(1, piece));
            long messages = pieces * (p - 1);
            long others = (p - 1) * block;
            return switch (collective) {
                case BARRIER, SCATTER, ALL_GATHER -> new Cost(1, p - 1, others, 0);
                case BROADCAST -> new Cost(1, p - 1, (p - 1) * n, 0);
                case GATHER -> new Cost(1, 1, block, 0);
                case ALL_TO_ALL -> new Cost(pieces, messages, others, (p - 1) * piece);
                case REDUCE_SCATTER -> new Cost(pieces, messages, others, (p - 2) * piece);
                case ALL_REDUCE -> new Cost(pieces + 1, 2 * messages, 2 * others, (p - 2) * piece);
                case REDUCE -> new Cost(pieces + 1, pieces * p, n, p * piece);
                case SCAN, EXCLUSIVE_SCAN -> new Cost(2 * pieces, 2 * messages, 2 * others, p * piece);
            };
        }

        Cost ring() {
            long piece = Math.min(block, records(1 << 20));
            long pieces = Math.ceilDiv(block, Math.max(1, piece));
            long rounds = pieces * (p - 1);
            long others = (p - 1) * block;
            return switch (collective) {
                case ALL_GATHER -> new Cost(p - 1, p - 1, others, 0);
                case ALL_TO_ALL -> new Cost(pieces * p, rounds, others, piece);
                case REDUCE_SCATTER -> new Cost(rounds, rounds, others, 2 * piece);
                case ALL_REDUCE -> new Cost(2 * rounds, 2 * rounds, 2 * others, 0);
                default -> new Cost(p - 1, 1, n, collective == Collective.SCAN ? 0 : n);
            };
        }

        Cost binomial() {
            return switch (collective) {
                case BROADCAST -> new Cost(log, log, log * n, 0);
                case REDUCE, GATHER -> new Cost(log, 1, n, n);
                case SCATTER -> new Cost(log, log, n, n);
                default -> new Cost(2 * log, log, log * n, 0);
            };
        }

        Cost pipelined() {
            long segment = records(64 << 10);
            long segments = Math.ceilDiv(n, segment);
            boolean twoChains = collective == Collective.REDUCE && call.root() > 0 && call.root() < p - 1;
            return new Cost(twoChains ? p + 2 * segments - 3 : p + segments - 2, segments, n, 2 * segment);
        }

        Cost doubling() {
            return switch (collective) {
                case ALL_REDUCE -> new Cost(log + notPowerOfTwo, log, log * n, n);
                case ALL_GATHER -> new Cost(log + notPowerOfTwo, log, (1 + 2 * notPowerOfTwo) * n, 0);
                case EXCLUSIVE_SCAN -> new Cost(log + 1, log + 1, (log + 1) * n, n);
                default -> new Cost(log, log, log * n, n);
            };
        }

        /// A half of an odd count is rounded up, which may add a record in each round.
        Cost halving() {
            return new Cost(2 * log, 2 * log, (2 + notPowerOfTwo) * n + log, 0);
        }
    }
}
