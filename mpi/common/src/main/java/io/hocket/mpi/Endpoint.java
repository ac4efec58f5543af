package io.hocket.mpi;

import io.hocket.Comm;
import io.hocket.Group;
import io.hocket.Intercomm;
import io.hocket.Messages;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.core.engine.LooseMatching;
import io.hocket.core.engine.Messenger;
import io.hocket.core.engine.Requests;
import io.hocket.core.engine.WholeReceive;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.Extensions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A communicator of either kind, as MPI has it: its messages, and the making of others from it.
public final class Endpoint {
    /// The result of [#compare].
    public enum Likeness {
        IDENTICAL,
        CONGRUENT,
        SIMILAR,
        UNEQUAL
    }

    /// What the root of a collective between two groups passes as the root.
    public static final int ROOT = -4;

    private static final int GROUP_TAGS = Extensions.FIRST_SIDE_TAG + Exchange.TAGS;
    private static final int TAG_MASK = 0xfffffff;
    private static final Request SENT = Requests.finished(Status.EMPTY);

    final Session session;
    final Messenger side;
    final int sideOffset;
    /// Null in an intercommunicator.
    final @Nullable Comm intra;

    private final Messages messages;
    private final Messenger messenger;
    private final LooseMatching matching;
    private final int rank;
    private final int size;
    private final int peers;
    private final Moves moves;
    private final Reductions reductions;

    public Endpoint(Session session, Messages messages) {
        Extensions.Lines lines = Extensions.lines(messages);
        this.session = session;
        this.messages = messages;
        this.messenger = lines.messenger();
        this.matching = lines.matching();
        this.side = lines.side();
        this.sideOffset = lines.sideOffset();
        this.intra = messages instanceof Comm comm ? comm : null;
        this.rank = intra != null ? intra.rank() : inter().rank();
        this.size = intra != null ? intra.size() : inter().size();
        this.peers = intra != null ? size : inter().remoteSize();
        this.moves = new Moves(this);
        this.reductions = new Reductions(this);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /// Returns the number of ranks that messages can go to.
    public int peers() {
        return peers;
    }

    public boolean isInter() {
        return intra == null;
    }

    public Comm comm() {
        if (intra == null) throw ErrorClass.COMM.error("the call needs an intracommunicator");
        return intra;
    }

    private Intercomm inter() {
        return (Intercomm) messages;
    }

    Messages messages() {
        return messages;
    }

    public Moves moves() {
        return moves;
    }

    public Reductions reductions() {
        return reductions;
    }

    public Group group() {
        return intra != null ? intra.group() : inter().group();
    }

    public Group remoteGroup() {
        return inter().remoteGroup();
    }

    public void send(Memory data, int to, int tag, SendMode mode) {
        checkDestination(to, tag);
        if (mode == SendMode.STANDARD) messenger.send(data, to, tag);
        else if (mode == SendMode.SYNCHRONOUS) messenger.sendSynchronous(data, to, tag);
        else sendBuffered(data, to, tag);
    }

    public Request startSend(Memory data, int to, int tag, SendMode mode) {
        checkDestination(to, tag);
        if (mode == SendMode.STANDARD)
            return Objects.requireNonNullElse(messenger.startSendUnlessDone(data, to, tag), SENT);
        if (mode == SendMode.SYNCHRONOUS) return messenger.startSendSynchronous(data, to, tag);
        sendBuffered(data, to, tag);
        return SENT;
    }

    /// The copy is on the heap, so the buffer that the program attached sets no limit.
    private void sendBuffered(Memory data, int to, int tag) {
        session.remember(messenger.startSend(Spans.copyOf(Memory.readable(data)), to, tag));
    }

    public Status receive(Memory data, int from, int tag) {
        checkSource(from, tag);
        return messenger.receive(data, from, tag);
    }

    public Request startReceive(Memory data, int from, int tag) {
        checkSource(from, tag);
        return messenger.startReceive(data, from, tag);
    }

    public Status sendReceive(Memory outgoing, int to, int sendTag, Memory incoming, int from, int receiveTag) {
        checkDestination(to, sendTag);
        checkSource(from, receiveTag);
        Memory source = outgoing.overlaps(incoming) ? Spans.copyOf(outgoing) : outgoing;
        return messenger.sendReceive(source, to, sendTag, incoming, from, receiveTag);
    }

    /// Returns null if there is no message and the call is not to `wait`.
    public @Nullable Status probe(int from, int tag, boolean wait) {
        checkSource(from, tag);
        return wait ? messenger.probe(from, tag) : messenger.tryProbe(from, tag).orElse(null);
    }

    /// Starts to receive a message of any type and size. There must be a rank to receive from.
    public WholeReceive startWhole(int from, int tag) {
        checkSource(from, tag);
        return matching.startWhole(from, tag);
    }

    /// Like [#startWhole], but returns null unless the message has come.
    public @Nullable WholeReceive startWholeIfWaiting(int from, int tag) {
        return probe(from, tag, false) == null ? null : matching.startWholeIfWaiting(from, tag);
    }

    /// Returns the first `int` of a message of objects that a probe has found.
    public OptionalInt preview(Status probed) {
        return matching.preview(probed.source(), probed.tag());
    }

    public void checkDestination(int to, int tag) {
        if (to >= peers || (to < 0 && to != Messages.NO_RANK)) throw noSuchRank("destination", to);
        if (tag < 0) throw noSuchTag(tag);
    }

    public void checkSource(int from, int tag) {
        if (from >= peers || from < Messages.NO_RANK) throw noSuchRank("source", from);
        if (tag < Messages.ANY_TAG) throw noSuchTag(tag);
    }

    /// Returns whether this rank is the root. That of an intercommunicator says so with [#ROOT].
    public boolean isRoot(int root) {
        if (root >= 0 && root < peers) return intra != null && root == rank;
        if (intra == null && (root == ROOT || root == Messages.NO_RANK)) return root == ROOT;
        throw ErrorClass.ROOT.error("the root is %d, but the ranks are 0 to %d".formatted(root, peers - 1));
    }

    /// Starts a blocking collective that is made of messages. It fails on every rank unless all are in the same `call`,
    /// where the messages alone might hang, or be taken by a later call.
    public void agreeOn(String call) {
        Extensions.agreeOn(messages, describe(call));
    }

    /// The same for a call on an intracommunicator that has a root.
    public void agreeOn(String call, int root) {
        agreeOn(call + ", root " + root);
    }

    String describe(String call) {
        return intra != null ? call : call + " between groups";
    }

    private MpiError noSuchRank(String role, int other) {
        return ErrorClass.RANK.error("the %s is %d, but the ranks are 0 to %d".formatted(role, other, peers - 1));
    }

    private static MpiError noSuchTag(int tag) {
        return ErrorClass.TAG.error("the tag is " + tag + ", but tags are 0 or more");
    }

    public Endpoint duplicate() {
        Extensions.Duplication duplication = Extensions.startDuplicate(messages);
        duplication.agreement().await();
        return new Endpoint(session, duplication.rest().get());
    }

    /// The duplicate is handed over before the request finishes.
    public Request startDuplicate(Consumer<Endpoint> whenMade) {
        Extensions.Duplication duplication = Extensions.startDuplicate(messages);
        return session.inBackground(() -> {
            duplication.agreement().await();
            whenMade.accept(new Endpoint(session, duplication.rest().get()));
        });
    }

    /// Returns null to a rank that `joins` none.
    public @Nullable Endpoint split(boolean joins, int colour, int key) {
        if (joins && colour < 0) throw ErrorClass.ARG.error("the colour is " + colour + ", but must not be negative");
        Comm made = comm().split(joins ? colour : -1, key);
        if (joins) return new Endpoint(session, made);
        made.close();
        return null;
    }

    /// Splits the ranks by the memory that they share.
    public @Nullable Endpoint splitByHost(boolean joins, int key) {
        try (Comm host = comm().splitByHost()) {
            return new Endpoint(session, host).split(joins, 0, key);
        }
    }

    /// Returns a communicator of the first `count` ranks, and null to the rest.
    @Nullable
    Endpoint firstRanks(int count) {
        if (count > size) {
            throw ErrorClass.ARG.error("the topology has %d nodes, but there are only %d ranks".formatted(count, size));
        }
        return split(rank < count, 0, 0);
    }

    public @Nullable Endpoint create(Group group) {
        return comm().create(group).map(made -> new Endpoint(session, made)).orElse(null);
    }

    /// Like [#create], but only the group's members take part.
    public @Nullable Endpoint createAmong(Group group, int tag) {
        Group own = group();
        if (group.difference(own).size() > 0)
            throw ErrorClass.GROUP.error("the group has members that the communicator lacks");
        if (group.rankOf(session.process().name()).isEmpty()) return null;
        int[] ranks = group.members().stream()
                .mapToInt(name -> own.rankOf(name).orElseThrow())
                .toArray();
        return new Endpoint(
                session, Extensions.createAmong(comm(), group, mine -> shareAmong(ranks, sideTag(tag), mine)));
    }

    private long[] shareAmong(int[] ranks, int tag, long[] mine) {
        long[] all = Arrays.copyOf(mine, mine.length * ranks.length);
        Span whole = Span.of(all);
        if (rank != ranks[0]) {
            side.sendReceive(Span.of(mine), ranks[0], tag, whole, ranks[0], tag);
            return all;
        }
        for (int i = 1; i < ranks.length; i++)
            side.receive(whole.slice((long) i * mine.length, mine.length), ranks[i], tag);
        for (int i = 1; i < ranks.length; i++) side.send(whole, ranks[i], tag);
        return all;
    }

    /// Connects this communicator's ranks to another group, whose leader is a rank of `bridge`.
    ///
    /// @param bridge needed at this group's leader alone
    public Endpoint connect(int leader, Supplier<Endpoint> bridge, int remoteLeader, int tag) {
        isRoot(leader);
        return new Endpoint(
                session, Extensions.connect(comm(), leader, ours -> bridge.get().swap(ours, remoteLeader, tag)));
    }

    private byte[] swap(byte[] ours, int other, int tag) {
        if (other < 0 || other >= peers) throw noSuchRank("remote leader", other);
        Request send = side.startSend(Spans.ofArray(ours, ours.length, Type.OBJECT), sideOffset + other, sideTag(tag));
        byte[] theirs = side.receiveObject(sideOffset + other, sideTag(tag));
        send.await();
        return theirs;
    }

    private static int sideTag(int tag) {
        if (tag < 0) throw noSuchTag(tag);
        return GROUP_TAGS + (tag & TAG_MASK);
    }

    public Endpoint merge(boolean high) {
        return new Endpoint(session, Extensions.merge(inter(), high));
    }

    @SuppressWarnings("ReferenceEquality")
    public Likeness compare(Endpoint other) {
        if (this == other) return Likeness.IDENTICAL;
        if (isInter() != other.isInter()) return Likeness.UNEQUAL;
        Likeness local = Groups.compare(group(), other.group());
        Likeness remote = isInter() ? Groups.compare(remoteGroup(), other.remoteGroup()) : local;
        return Collections.max(List.of(Likeness.CONGRUENT, local, remote));
    }

    /// Frees the communicator without waiting for other ranks.
    public void free() {
        if (Extensions.disconnects(messages)) Session.unattended(this::disconnect);
        else disconnect();
    }

    /// Frees the communicator, together with the other ranks if it joins jobs or groups.
    public void disconnect() {
        if (intra != null) intra.close();
        else inter().close();
    }
}
