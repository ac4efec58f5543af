package io.hocket.spawnd;

import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.hosts.Branches;
import io.hocket.spawnd.hosts.Frame;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The ranks of a job, as the launcher commands them through the hosts' daemons. [HostedRanks] is the other end.
final class RemoteRanks implements Ranks {
    private final long id;
    private final Order order;
    private final int[] hostOfRank;
    private final List<String> hostNames;
    private final Branches branches;
    private final BitSet hosts = new BitSet();
    private final Set<Integer> gone = ConcurrentHashMap.newKeySet();
    private final Answers killed = new Answers();
    private final Answers drained = new Answers();
    private volatile @Nullable Events events;
    private volatile Culprit culprit = Culprit.UNKNOWN;

    /// The hosts that have yet to answer.
    private static final class Answers {
        final BitSet missing = new BitSet();
        final CompletableFuture<?> all = new CompletableFuture<>();

        synchronized void have(int first, int last) {
            missing.clear(first, last + 1);
            if (missing.isEmpty()) all.complete(null);
        }
    }

    RemoteRanks(long id, Order order, int[] hostOfRank, List<String> hostNames, Branches branches) {
        this.id = id;
        this.order = order;
        this.hostOfRank = hostOfRank;
        this.hostNames = hostNames;
        this.branches = branches;
        for (int host : hostOfRank) hosts.set(host);
        killed.missing.or(hosts);
        drained.missing.or(hosts);
    }

    @Override
    public void start(Events listener) {
        events = listener;
        Fields.Writer body = order.write(new Fields.Writer());
        for (int host : hostOfRank) body.putInt(host);
        send(Frame.Kind.START, body.toBytes());
    }

    private void send(Frame.Kind kind, byte[] body) {
        branches.send(new Frame(kind, hosts.nextSetBit(0), hosts.length() - 1, id, body));
    }

    /// Takes a host's frame about this job.
    void receive(Frame frame, HostOutput output) {
        Events listener = Objects.requireNonNull(events);
        Fields.Reader in = frame.fields();
        int host = frame.first();
        switch (frame.kind()) {
            case REPORTED -> {
                for (int left = in.getCount(); left > 0; left--) listener.reported(in.getInt(), Note.read(in));
            }
            case ENDED -> listener.ended(in.getInt(), in.getInt());
            case GONE -> gone.add(in.getInt());
            case STOPPED -> listener.stop(Outcome.failure("on the host " + hostNames.get(host) + ", " + in.getText()));
            case KILL -> {
                String process = in.getText();
                if (!process.isEmpty()) culprit = new Culprit(process + " on " + hostNames.get(host), in.getInt());
                killed.have(host, host);
            }
            case DRAIN -> {
                var _ = output.written().thenRun(() -> drained.have(host, host));
            }
            default -> throw new IllegalArgumentException("a host sent " + frame.kind());
        }
    }

    /// Stops waiting for hosts that are out of reach.
    void lose(int first, int last) {
        killed.have(first, last);
        drained.have(first, last);
    }

    @Override
    public void showOutput() {
        send(Frame.Kind.SHOW, new byte[0]);
    }

    @Override
    public boolean isGone(int rank) {
        return gone.contains(rank);
    }

    @Override
    public void answer(Note parts) {
        send(Frame.Kind.EXCHANGE, parts.body());
    }

    @Override
    public Culprit kill(int rank) {
        if (rank != Fault.NOBODY) culprit = new Culprit("on " + hostNames.get(hostOfRank[rank]), 0);
        send(Frame.Kind.KILL, new Fields.Writer().putInt(rank).toBytes());
        killed.all.join();
        return culprit;
    }

    @Override
    public CompletableFuture<?> finish() {
        send(Frame.Kind.DRAIN, new byte[0]);
        return drained.all;
    }
}
