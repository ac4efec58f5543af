package io.hocket.spawnd.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What to run as one world. Ranks are numbered through the programs in order.
///
/// @param input what rank 0 reads
/// @param merged whether output and errors lead to the same place, so that their lines could mix
public record JobSpec(
        List<Program> programs,
        Input input,
        boolean merged,
        @Nullable Parents parents) {
    /// The most ranks that one host runs for one job.
    public static final int MAX_RANKS = 1024;

    /// The most on all hosts together. A round of wire-up, at about 120 bytes a rank, must fit in one [Note].
    public static final int MAX_CLUSTER_RANKS = 1 << 16;

    public JobSpec {
        programs = List.copyOf(programs);
        for (Program program : programs) merged &= !program.tasks().tagged(); // A tag names the stream.
        long size = 0;
        for (Program program : programs) size += program.ranks() < 1 ? Integer.MAX_VALUE : program.ranks();
        if (size < 1 || size > MAX_CLUSTER_RANKS) {
            throw new IllegalArgumentException("a job has 1 to " + MAX_CLUSTER_RANKS + " ranks, not " + size);
        }
    }

    public int size() {
        int size = 0;
        for (Program program : programs) size += program.ranks();
        return size;
    }

    public byte[] toBytes() {
        Fields.Writer out = new Fields.Writer().putInt(programs.size());
        for (Program program : programs) program.write(out);
        return Parents.write(parents, input.write(out).putFlag(merged)).toBytes();
    }

    public static JobSpec read(Fields.Reader in) {
        List<Program> programs = new ArrayList<>();
        for (int left = in.getCount(); left > 0; left--) programs.add(Program.read(in));
        return new JobSpec(programs, Input.read(in), in.getFlag(), Parents.read(in));
    }
}
