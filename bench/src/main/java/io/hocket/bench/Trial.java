package io.hocket.bench;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/// A case at one size: a row of the results.
///
/// @param kind the case
/// @param bytes the size of a message; where a buffer has a block for each rank, of one block
record Trial(Case kind, int bytes) {
    private static final int SPARE_BYTES = 64;
    private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

    /// Reads arguments of the form `CASE[:BYTES]`. None means every case that this many ranks can run.
    static List<Trial> parse(List<String> arguments, int ranks) {
        List<Trial> trials = new ArrayList<>();
        for (String argument : arguments) {
            String[] parts = argument.split(":", 2);
            Case kind = Case.named(parts[0]);
            if (ranks < 2 && kind.isForPair()) {
                throw new IllegalArgumentException("%s needs at least 2 ranks, but -n is %d".formatted(kind, ranks));
            }
            if (parts.length == 1 && kind.usualSizes.isEmpty()) {
                throw new IllegalArgumentException("%s needs a size, as in %s:1024, or --sweep".formatted(kind, kind));
            }
            trials.addAll(parts.length == 1 ? atUsualSizes(kind, ranks) : List.of(of(kind, parts[1], ranks)));
        }
        if (arguments.isEmpty()) {
            for (Case kind : Case.values()) {
                if (ranks >= 2 || !kind.isForPair()) trials.addAll(atUsualSizes(kind, ranks));
            }
        }
        return trials.stream().distinct().toList();
    }

    private static List<Trial> atUsualSizes(Case kind, int ranks) {
        return kind.usualSizes.stream()
                .map(size -> of(kind, size.toString(), ranks))
                .toList();
    }

    private static Trial of(Case kind, String size, int ranks) {
        int limit = (MAX_ARRAY_BYTES - SPARE_BYTES) / kind.blocks(ranks);
        if (!size.matches("[0-9]+") || new BigInteger(size).compareTo(BigInteger.valueOf(limit)) > 0) {
            throw new IllegalArgumentException(
                    "the size of %s is '%s', but must be a number of bytes from 0 to %d".formatted(kind, size, limit));
        }
        int bytes = Integer.parseInt(size);
        if (kind == Case.BARRIER && bytes != 0) {
            throw new IllegalArgumentException("barrier moves no data, so its size cannot be " + bytes);
        }
        if (kind.addsDoubles() && bytes % Double.BYTES != 0) {
            throw new IllegalArgumentException(
                    kind + " adds doubles, so its size must be a multiple of 8, not " + bytes);
        }
        if (kind == Case.FETCHADD && bytes != Long.BYTES) {
            throw new IllegalArgumentException("fetchadd adds to one long, so its size cannot be " + bytes);
        }
        return new Trial(kind, bytes);
    }

    int bufferBytes(int ranks) {
        return bytes * kind.blocks(ranks) + SPARE_BYTES;
    }

    @Override
    public String toString() {
        return kind + ":" + bytes;
    }
}
