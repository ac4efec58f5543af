package io.hocket.runtime;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.Group;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Job;
import io.hocket.Launch;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.RankFailedException;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Subworld;
import io.hocket.Type;
import io.hocket.Window;
import io.hocket.collectives.Board;
import io.hocket.collectives.SpanCollectives;
import io.hocket.collectives.Venue;
import io.hocket.control.ControlGroup;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Messenger;
import io.hocket.core.reduce.Folder;
import io.hocket.runtime.Communicators.Wish;
import io.hocket.runtime.grid.CartesianGrid;
import io.hocket.runtime.objects.ObjectCodec;
import io.hocket.runtime.ports.Introductions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A [Comm]: puts messages, collectives and objects behind one face.
final class Communicator extends SpanCollectives implements Comm, MessageCalls {
    final JoinedJob job;
    final List<Member> members;
    final Ends ends;

    /// Null if the members are on several hosts.
    final @Nullable Board board;

    /// Null if the members have no control plane in common.
    final @Nullable ControlGroup control;

    /// Whether closing this is collective.
    final boolean disconnects;

    /// The collective area, at the rank that allocated it, unless it lasts as long as the engine.
    final Areas.@Nullable Area area;

    private final Context context;
    private final Messenger messenger;
    private final ObjectCollectives objects;
    private final Spawner spawner = new Spawner(this);
    private final int rank;

    Communicator(
            JoinedJob job,
            List<Member> members,
            Ends ends,
            @Nullable Board board,
            @Nullable ControlGroup control,
            boolean disconnects,
            Areas.@Nullable Area area) {
        Context collectives = ends.get(Ends.COLLECTIVES);
        Folder folder = job.wiring.folder();
        super(
                ends.engine(),
                board != null
                        ? Venue.onBoard(collectives, folder, board)
                        : Venue.acrossHosts(ends.engine(), collectives, folder, Member.hostsOf(members)));
        this.job = job;
        this.members = members;
        this.ends = ends;
        this.board = board;
        this.control = control;
        this.disconnects = disconnects;
        this.area = area;
        this.context = ends.get(Ends.MESSAGES);
        this.messenger = new Messenger(ends.engine(), context);
        this.rank = context.rank();
        this.objects = new ObjectCollectives(this, job.objects);
    }

    @Override
    public Messenger messenger() {
        return messenger;
    }

    @Override
    public ObjectCodec codec() {
        return job.objects;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return members.size();
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Group group() {
        return Member.groupOf(members);
    }

    @Override
    public SharedSpan allocate(Type type, long count) {
        context.checkOpen();
        return job.sharedSpans.allocate(type, count);
    }

    @Override
    public Window allocateWindow(Type type, long count) {
        return Windows.allocate(this, type, count);
    }

    @Override
    public Window window(Span local) {
        return Windows.over(this, local);
    }

    @Override
    public <T> T broadcastObject(Class<T> type, @Nullable T value, int root) {
        return objects.broadcast(type, value, root);
    }

    @Override
    public <T> List<T> gatherObjects(Class<T> type, T value, int root) {
        return objects.gather(type, value, root);
    }

    @Override
    public <T> T scatterObjects(Class<T> type, @Nullable List<? extends T> values, int root) {
        return objects.scatter(type, values, root);
    }

    @Override
    public <T> List<T> allGatherObjects(Class<T> type, T value) {
        return objects.allGather(type, value);
    }

    @Override
    public Comm duplicate() {
        return split("duplicate", 0, 0);
    }

    @Override
    public Comm split(int colour, int key) {
        return split("split", colour, key);
    }

    @Override
    public Comm splitByHost() {
        int firstLocalRank = members.stream()
                .map(member -> member.process().local())
                .toList()
                .indexOf(true);
        return split("splitByHost", firstLocalRank, 0);
    }

    Communicator split(String purpose, int colour, int key) {
        return Objects.requireNonNull(
                job.communicators.divide(this, purpose, new Wish(true, colour, key, 0), offers -> {}));
    }

    @Override
    public Optional<Comm> create(Group group) {
        Group own = group();
        return Optional.ofNullable(job.communicators.divide(
                this, "create", GroupWishes.of(group, own, rank), offers -> GroupWishes.review(offers, own)));
    }

    @Override
    public Comm shrink() {
        return Shrinking.shrink(this);
    }

    @Override
    public Grid grid(int[] dimensions, boolean[] periodic) {
        return CartesianGrid.create(this, dimensions, periodic);
    }

    @Override
    public Intercomm spawn(Launch... programs) {
        return spawner.spawn(programs);
    }

    @Override
    public Optional<Intercomm> parent() {
        return Optional.ofNullable(job.parent());
    }

    @Override
    public Subworld reserve(int colour, int ranks, Subworld.Classes classes) {
        return spawner.reserve(colour, ranks, classes);
    }

    @Override
    public Intercomm accept(@Nullable Port port, int root, Duration timeout) {
        return Bridge.build(this, root, "accept", Bridge.Side.FIRST, ours -> Introductions.accept(port, timeout, ours))
                .proven();
    }

    @Override
    public Intercomm connect(@Nullable PortName port, int root, Duration timeout) {
        String host = job.processes().self().host();
        return Bridge.build(
                        this,
                        root,
                        "connect",
                        Bridge.Side.SECOND,
                        ours -> Introductions.connect(port, host, timeout, ours))
                .proven();
    }

    @Override
    public boolean isDynamic() {
        return Member.anyForeign(members);
    }

    @Override
    public void close() {
        if (equals(job.world())) {
            throw new HocketException("rank " + rank + ": the world cannot be closed; it ends with its Job");
        }
        if (context.isClosed()) return;
        job.communicators.close(List.of(this));
        if (disconnects) reportLoss();
    }

    /// The first step of closing. Collectives that were started run to their end.
    void refuseCalls() {
        for (int which = 0; which < ends.contexts().size(); which++) {
            if (which != Ends.COLLECTIVES) ends.engine().close(ends.get(which));
        }
        closeCollectives();
    }

    /// Throws if a member has died and no call has said so.
    void reportLoss() {
        RankFailedException loss = context.unreportedLoss();
        if (loss != null) throw loss;
    }

    @Override
    public String toString() {
        return "rank " + rank + " of " + size();
    }
}
