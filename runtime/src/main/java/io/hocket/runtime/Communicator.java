package io.hocket.runtime;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.Group;
import io.hocket.HocketException;
import io.hocket.Job;
import io.hocket.ProcessInfo;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import io.hocket.collectives.Board;
import io.hocket.collectives.SpanCollectives;
import io.hocket.control.ControlGroup;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Messenger;
import io.hocket.core.reduce.Folder;
import io.hocket.runtime.Communicators.Wish;
import io.hocket.runtime.grid.CartesianGrid;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// A [Comm]: puts messages, collectives and objects behind one face.
final class Communicator extends SpanCollectives implements Comm {
    final ControlGroup control;
    final int[] worldRanks;
    private final JoinedJob job;
    private final Engine engine;
    private final Context context;
    private final Messenger messenger;
    private final ObjectCollectives objects;
    private final int rank;
    private final AtomicBoolean closed = new AtomicBoolean();
    /// Null for the world, which lasts as long as the job.
    private final @Nullable Runnable onClose;

    Communicator(
            JoinedJob job,
            Engine engine,
            Context messages,
            Context collectives,
            Board board,
            Folder folder,
            ControlGroup control,
            int[] worldRanks,
            @Nullable Runnable onClose) {
        super(engine, collectives, board, folder);
        this.job = job;
        this.engine = engine;
        this.context = messages;
        this.messenger = new Messenger(engine, messages);
        this.control = control;
        this.worldRanks = worldRanks;
        this.rank = messages.rank();
        this.onClose = onClose;
        this.objects = new ObjectCollectives(this, job.objects);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return worldRanks.length;
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Group group() {
        return new Group(processes().stream().map(ProcessInfo::name).toList());
    }

    private List<ProcessInfo> processes() {
        return Arrays.stream(worldRanks).mapToObj(job.processes().world()::get).toList();
    }

    @Override
    public SharedSpan allocate(Type type, long count) {
        context.checkOpen();
        return job.sharedSpans.allocate(type, count);
    }

    @Override
    public void send(Span span, int to, int tag) {
        messenger.send(span, to, tag);
    }

    @Override
    public void sendSynchronous(Span span, int to, int tag) {
        messenger.sendSynchronous(span, to, tag);
    }

    @Override
    public Status receive(Span span, int from, int tag) {
        return messenger.receive(span, from, tag);
    }

    @Override
    public Status sendReceive(Span outgoing, int to, int sendTag, Span incoming, int from, int receiveTag) {
        return messenger.sendReceive(outgoing, to, sendTag, incoming, from, receiveTag);
    }

    @Override
    public Request startSend(Span span, int to, int tag) {
        return messenger.startSend(span, to, tag);
    }

    @Override
    public Request startSendSynchronous(Span span, int to, int tag) {
        return messenger.startSendSynchronous(span, to, tag);
    }

    @Override
    public Request startReceive(Span span, int from, int tag) {
        return messenger.startReceive(span, from, tag);
    }

    @Override
    public Status probe(int from, int tag) {
        return messenger.probe(from, tag);
    }

    @Override
    public Optional<Status> tryProbe(int from, int tag) {
        return messenger.tryProbe(from, tag);
    }

    @Override
    public void sendObject(Object value, int to, int tag) {
        messenger.sendObject(objects.encode(value), to, tag);
    }

    @Override
    public <T> T receiveObject(Class<T> type, int from, int tag) {
        byte[] encoded = messenger.receiveObject(from, tag);
        return job.objects.decode(type, encoded, 0, encoded.length);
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
        int firstLocalRank =
                processes().stream().map(ProcessInfo::local).toList().indexOf(true);
        return split("splitByHost", firstLocalRank, 0);
    }

    private Comm split(String purpose, int colour, int key) {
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
    public Grid grid(int[] dimensions, boolean[] periodic) {
        return CartesianGrid.create(this, dimensions, periodic);
    }

    @Override
    public void close() {
        if (onClose == null) {
            throw new HocketException("rank " + rank + ": the world cannot be closed; it ends with its Job");
        }
        if (closed.getAndSet(true)) return;
        engine.close(context);
        closeCollectives();
        onClose.run();
    }

    @Override
    public String toString() {
        return "rank " + rank + " of " + size();
    }
}
