package io.hocket.runtime;

import io.hocket.Comm;
import io.hocket.Group;
import io.hocket.Intercomm;
import io.hocket.Job;
import io.hocket.Launch;
import io.hocket.Messages;
import io.hocket.ProcessName;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.core.engine.LooseMatching;
import io.hocket.core.engine.Messenger;
import io.hocket.core.memory.Memory;
import io.hocket.runtime.launch.SupervisedRank;
import io.hocket.runtime.window.ByteWindow;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Program;
import io.hocket.spawnd.client.TaskOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/// What package `mpi` needs of the runtime beyond the public API. Each `Messages` here is a [Comm] or an [Intercomm].
public final class Extensions {
    /// The lowest tag on [Lines#side] that the runtime does not use itself.
    public static final int FIRST_SIDE_TAG = 1 << 16;

    /// A communicator's contexts, on which `BYTE` matches any type.
    ///
    /// @param side for messages that the program's own receives must not see
    /// @param sideOffset the number on `side` of the program's destination 0
    public record Lines(Messenger messenger, LooseMatching matching, Messenger side, int sideOffset) {}

    /// A duplicate in the making. Once `agreement` has finished, `rest` makes it, on any thread.
    public record Duplication(Request agreement, Supplier<Messages> rest) {}

    /// A program to spawn.
    ///
    /// @param isCommand whether the launch names a file to execute, in place of a class. Its ranks get PMI
    public record Child(Launch launch, boolean isCommand) {}

    /// Work of the root's.
    public interface RootTask {
        byte[] call() throws IOException;
    }

    private Extensions() {}

    public static Lines lines(Messages messages) {
        Communicator all = whole(messages);
        var engine = all.ends.engine();
        var side = all.ends.get(Ends.COLLECTIVES);
        var _ = new LooseMatching(engine, side);
        var main = all.ends.get(messages instanceof Intercomm ? Ends.BETWEEN : Ends.MESSAGES);
        int offset = messages instanceof Intercomm inter && isFirst(inter) ? inter.size() : 0;
        return new Lines(
                ((MessageCalls) messages).messenger(),
                new LooseMatching(engine, main),
                new Messenger(engine, side),
                offset);
    }

    private static Communicator whole(Messages messages) {
        return messages instanceof Intercommunicator inter ? inter.all : (Communicator) messages;
    }

    private static boolean isFirst(Intercomm inter) {
        return whole(inter).rank() == inter.rank();
    }

    /// Returns a communicator of this process alone.
    public static Comm self(Job job) {
        return ((JoinedJob) job).communicators.self();
    }

    /// Returns whether a daemon shows this rank's failure.
    public static boolean isSupervised(Job job) {
        return ((JoinedJob) job).wiring.membership() instanceof SupervisedRank;
    }

    /// Reports a failure to the launcher, which ends the job.
    public static void fail(Job job, Throwable cause) {
        ((JoinedJob) job).wiring.membership().fail(cause);
    }

    /// A barrier that fails unless every rank gives the same `purpose`.
    public static void agreeOn(Messages messages, String purpose) {
        whole(messages).agreeOn(purpose);
    }

    public static Request startAgreeOn(Messages messages, String purpose) {
        return whole(messages).startAgreeOn(purpose);
    }

    /// Starts an all-gather of both groups, which failures and reports know as `purpose`.
    public static Request startComparing(Messages messages, String purpose, Span own, Span all) {
        return whole(messages).startAllGatherAs(purpose, Memory.readable(own), Memory.writable(all));
    }

    /// Returns how many collectives have been made, which is the same on every rank.
    public static long collectivesMade(Messages messages) {
        return whole(messages).callsMade();
    }

    /// Runs `task` at the root, and gives every rank its result or its failure.
    public static byte[] fromRoot(Comm comm, int root, String purpose, RootTask task) {
        return Rounds.fromRoot(comm, root, purpose, task::call);
    }

    public static Request startBarrier(Messages messages) {
        return whole(messages).startBarrier();
    }

    /// Returns whether closing waits for the other ranks.
    public static boolean disconnects(Messages messages) {
        return whole(messages).disconnects;
    }

    public static ByteWindow window(Comm comm, Span own) {
        return Windows.ofBytes(whole(comm), own);
    }

    /// Merges with the group that is `high` last.
    public static Comm merge(Intercomm inter, boolean high) {
        return whole(inter).split("merge", 0, high ? 1 : 0);
    }

    public static Duplication startDuplicate(Messages messages) {
        Communicator all = whole(messages);
        Ends ends =
                messages instanceof Intercomm ? Ends.ofIntercomm(all.ends.engine()) : Ends.ofComm(all.ends.engine());
        int each = ends.contexts().size();
        long[] flat = new long[each * all.size()];
        return new Duplication(all.startAllGather(Span.of(ends.channels()), Span.of(flat)), () -> {
            List<long[]> channels = cut(flat, each);
            if (!(messages instanceof Intercomm inter)) {
                return all.job.communicators.assemble(ends, all.members, channels, all.rank(), false);
            }
            int firstSize = isFirst(inter) ? inter.size() : inter.remoteSize();
            return Intercommunicator.assemble(all.job, ends, all.members, channels, firstSize, all.rank());
        });
    }

    /// Makes a communicator of `group`, whose members alone call this.
    ///
    /// @param share gives the channels of every member, in rank order, for this one's
    public static Comm createAmong(Comm parent, Group group, UnaryOperator<long[]> share) {
        Communicator all = whole(parent);
        Group whole = all.group();
        List<Member> members = new ArrayList<>();
        for (ProcessName name : group.members())
            members.add(all.members.get(whole.rankOf(name).orElseThrow()));
        Ends ends = Ends.ofComm(all.ends.engine());
        try {
            List<long[]> channels =
                    cut(share.apply(ends.channels()), ends.contexts().size());
            int rank = members.indexOf(all.members.get(all.rank()));
            return all.job.communicators.assemble(ends, members, channels, rank, false);
        } catch (RuntimeException failure) {
            ends.close();
            throw failure;
        }
    }

    /// Connects two groups that have no member in common. Collective over both.
    ///
    /// @param swap runs at each group's `leader`, and gives it what the other's was given
    public static Intercomm connect(Comm group, int leader, UnaryOperator<byte[]> swap) {
        return Pairing.connect(whole(group), leader, swap);
    }

    /// Spawns what `root` asks for.
    public static Intercomm spawn(Comm parents, int root, List<Child> children) {
        Communicator comm = whole(parents);
        Fields.Reader in = new Fields.Reader(Rounds.fromRoot(comm, root, "spawn", () -> {
            Fields.Writer out = new Fields.Writer().putInt(children.size());
            for (Child child : children) programOf(child, comm).write(out);
            return out.toBytes();
        }));
        List<Program> programs = new ArrayList<>();
        for (int left = in.getCount(); left > 0; left--) programs.add(Program.read(in));
        return comm.job.children.spawn(comm, () -> programs);
    }

    private static Program programOf(Child child, Communicator parents) throws IOException {
        Program java = Launches.programOf(child.launch, parents.job.wiring.membership());
        if (!child.isCommand) return java;
        TaskOptions tasks =
                new TaskOptions(true, false, true, false, java.tasks().hosts());
        return new Program(
                java.ranks(),
                List.of(),
                List.of(),
                java.mainClass(),
                java.arguments(),
                java.environment(),
                java.folder(),
                tasks);
    }

    private static List<long[]> cut(long[] flat, int each) {
        List<long[]> channels = new ArrayList<>();
        for (int at = 0; at < flat.length; at += each) channels.add(Arrays.copyOfRange(flat, at, at + each));
        return channels;
    }
}
