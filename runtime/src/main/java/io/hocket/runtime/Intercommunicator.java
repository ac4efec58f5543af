package io.hocket.runtime;

import io.hocket.Comm;
import io.hocket.Group;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.core.engine.Messenger;
import io.hocket.runtime.objects.ObjectCodec;
import java.util.List;

/// An [Intercomm]: a hidden communicator of both groups, and a context on which each sees only the other.
final class Intercommunicator extends CrossCollectives implements Intercomm, MessageCalls {
    private final Messenger messenger;
    private final List<Member> own;
    private final List<Member> remote;

    private Intercommunicator(Communicator all, int firstSize, List<Member> own, List<Member> remote) {
        super(all, firstSize);
        this.messenger = new Messenger(all.ends.engine(), all.ends.get(Ends.BETWEEN));
        this.own = own;
        this.remote = remote;
    }

    /// @param members the first group and then the second
    /// @param rank this process's place among them
    static Intercommunicator assemble(
            JoinedJob job, Ends ends, List<Member> members, List<long[]> channels, int firstSize, int rank) {
        boolean first = rank < firstSize;
        int remoteFrom = first ? firstSize : 0;
        int remoteTo = first ? members.size() : firstSize;
        List<Member> remote = members.subList(remoteFrom, remoteTo);
        ends.bind(Ends.BETWEEN, remote, channels.subList(remoteFrom, remoteTo), first ? rank : rank - firstSize, true);
        Communicator all = job.communicators.assemble(ends, members, channels, rank, true);
        return new Intercommunicator(
                all,
                firstSize,
                first ? members.subList(0, firstSize) : members.subList(firstSize, members.size()),
                remote);
    }

    @Override
    public Messenger messenger() {
        return messenger;
    }

    @Override
    public ObjectCodec codec() {
        return all.codec();
    }

    @Override
    public Group group() {
        return Member.groupOf(own);
    }

    @Override
    public Group remoteGroup() {
        return Member.groupOf(remote);
    }

    @Override
    public Comm merge() {
        return all.split("merge", 0, 0);
    }

    /// Returns this once all ranks have shown that they can reach each other.
    Intercommunicator proven() {
        try {
            barrier();
            return this;
        } catch (HocketException failure) {
            disconnect();
            throw failure;
        }
    }

    boolean isClosed() {
        return all.ends.get(Ends.BETWEEN).isClosed();
    }

    /// Closes this without a word about ranks that have died.
    void disconnect() {
        all.job.communicators.close(communicators());
    }

    @Override
    public void close() {
        if (isClosed()) return;
        disconnect();
        all.reportLoss();
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + ", connected to " + remoteSize();
    }
}
