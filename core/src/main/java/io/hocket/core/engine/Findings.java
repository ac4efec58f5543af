package io.hocket.core.engine;

import io.hocket.ProcessName;
import io.hocket.core.inspect.Ranges;
import io.hocket.core.transport.Link;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/// What the ranks that a [Survey] has reached say of their waits. Ranks that say the same share a line.
final class Findings {
    private static final int MAX_LINE_CHARS = 400;

    private record Line(long job, String text) {}

    private final Map<Line, BitSet> lines = new LinkedHashMap<>();
    private int linesLeftOut;
    /// Whether some rank has a thread that could still act, and whether one such is computing.
    boolean hasFreeThreads;

    boolean computes;
    /// How long all the ranks have been still.
    long stillNanos = Long.MAX_VALUE;

    void add(ProcessName rank, String text) {
        ranksOf(rank.job(), text.substring(0, Math.min(text.length(), MAX_LINE_CHARS)))
                .set(rank.rank());
    }

    private BitSet ranksOf(long job, String text) {
        return lines.computeIfAbsent(new Line(job, text), _ -> new BitSet());
    }

    /// Leaves out lines that do not fit in `limitBytes`.
    byte[] toBytes(int limitBytes) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        int count = 0;
        for (Map.Entry<Line, BitSet> line : lines.entrySet()) {
            ByteArrayOutputStream one = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(one);
            BitSet ranks = line.getValue();
            byte[] bits = ranks.get(ranks.nextSetBit(0), ranks.length()).toByteArray();
            out.writeLong(line.getKey().job());
            out.writeUTF(line.getKey().text());
            out.writeInt(ranks.nextSetBit(0));
            out.writeInt(bits.length);
            out.write(bits);
            if (kept.size() + one.size() > limitBytes) continue;
            one.writeTo(kept);
            count++;
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(all);
        out.writeBoolean(hasFreeThreads);
        out.writeBoolean(computes);
        out.writeLong(stillNanos);
        out.writeInt(linesLeftOut + lines.size() - count);
        out.writeInt(count);
        kept.writeTo(all);
        return all.toByteArray();
    }

    /// Adds what [#toBytes] gave at another rank.
    void merge(DataInput in) throws IOException {
        hasFreeThreads |= in.readBoolean();
        computes |= in.readBoolean();
        stillNanos = Math.min(stillNanos, in.readLong());
        linesLeftOut += in.readInt();
        for (int left = in.readInt(); left > 0; left--) {
            BitSet ranks = ranksOf(in.readLong(), in.readUTF());
            int first = in.readInt();
            int length = in.readInt();
            if (first < 0 || first >= Frames.RANK_LIMIT || length < 0 || length > Link.MIN_PAYLOAD_LIMIT)
                throw new IOException("a survey's findings are malformed");
            byte[] bits = new byte[length];
            in.readFully(bits);
            BitSet.valueOf(bits).stream().forEach(offset -> ranks.set(first + offset));
        }
    }

    /// Returns the lines, each after a newline, with those of `ownJob` first.
    String describe(long ownJob) {
        StringBuilder text = new StringBuilder();
        lines.entrySet().stream()
                .sorted(Comparator.comparing(
                                (Map.Entry<Line, BitSet> line) -> line.getKey().job() != ownJob)
                        .thenComparingLong(line -> line.getKey().job())
                        .thenComparingInt(line -> line.getValue().nextSetBit(0)))
                .forEach(line -> {
                    long job = line.getKey().job();
                    text.append("\n  ").append(Ranges.ofRanks(line.getValue()));
                    if (job != ownJob) text.append(" of job ").append(Long.toHexString(job));
                    text.append(": ").append(line.getKey().text());
                });
        if (linesLeftOut > 0) text.append("\n  and ").append(linesLeftOut).append(" more lines");
        return text.toString();
    }
}
