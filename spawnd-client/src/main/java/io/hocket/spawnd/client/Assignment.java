package io.hocket.spawnd.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a worker is to do.
///
/// @param component the index of the program in its job
/// @param workers the id of each rank's worker, which is its endpoint on the control plane; none if the job spans hosts
/// @param inCluster whether a launcher of many hosts runs the job
/// @param merged whether errors go to the pipe of the output
/// @param pmiSocket what to connect `PMI_FD` to, or an empty string
public record Assignment(
        long job,
        int rank,
        int size,
        int component,
        List<Integer> workers,
        boolean inCluster,
        Program program,
        Input input,
        boolean merged,
        String pmiSocket,
        @Nullable Parents parents,
        Use use) {
    /// What becomes of the JVM.
    public enum Use {
        /// It has the program's class path, and ends with the job.
        PLAIN,
        /// It ends with the job.
        ONCE,
        /// It serves another job if this one leaves no doubt.
        REUSE,
        /// The job is Hocket's own, and what it loads is the state that later jobs start from.
        WARM_UP
    }

    public byte[] toBytes() {
        Fields.Writer out = new Fields.Writer()
                .putLong(job)
                .putInt(rank)
                .putInt(size)
                .putInt(component)
                .putInt(workers.size());
        for (int worker : workers) out.putInt(worker);
        input.write(program.write(out.putFlag(inCluster))).putFlag(merged).putText(pmiSocket);
        return Parents.write(parents, out).putText(use.name()).toBytes();
    }

    public static Assignment read(Fields.Reader in) {
        long job = in.getLong();
        int rank = in.getInt();
        int size = in.getInt();
        int component = in.getInt();
        List<Integer> workers = new ArrayList<>();
        for (int left = in.getCount(); left > 0; left--) workers.add(in.getInt());
        return new Assignment(
                job,
                rank,
                size,
                component,
                workers,
                in.getFlag(),
                Program.read(in),
                Input.read(in),
                in.getFlag(),
                in.getText(),
                Parents.read(in),
                Use.valueOf(in.getText()));
    }
}
