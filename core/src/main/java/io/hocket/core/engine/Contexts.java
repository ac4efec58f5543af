package io.hocket.core.engine;

import io.hocket.HocketException;
import org.jspecify.annotations.Nullable;

/// A job's contexts, by channel. An id is reused once its context has closed; the generation beside it keeps a late
/// frame from reaching the id's next owner, and the epoch keeps it from reaching another job.
final class Contexts {
    private static final int ID_BITS = 16;
    private static final int GENERATION_BITS = 28;
    private static final int EPOCH_BITS = 12;
    private static final int ID_MASK = (1 << ID_BITS) - 1;

    private final IdTable<Context> table = new IdTable<>();
    private final Engine engine;
    private final long epoch;
    private int generation;

    boolean hasSeenLoss;

    Contexts(Engine engine, long epoch) {
        this.engine = engine;
        this.epoch = epoch & ((1 << EPOCH_BITS) - 1);
    }

    /// Returns whether a channel carries Hocket's own messages, and none of the program's.
    static boolean isInternal(long channel) {
        return (channel >> ID_BITS & 1) != 0;
    }

    Context open(boolean internal) {
        if (table.size() > ID_MASK) {
            throw new HocketException("rank %d: %d communicators are open, which is the limit. Close some"
                    .formatted(engine.worldRank(), table.size() / 2));
        }
        Context context = new Context(engine);
        generation = (generation + 2) & ((1 << GENERATION_BITS) - 1);
        context.channel = (epoch << GENERATION_BITS | generation | (internal ? 1 : 0)) << ID_BITS | table.add(context);
        return context;
    }

    @Nullable
    Context find(long channel) {
        Context context = table.find((int) channel & ID_MASK);
        return context != null && context.channel == channel ? context : null;
    }

    void close(Context context) {
        if (context.closed) return;
        context.closed = true;
        context.dropUnexpected();
        while (!context.probes.isEmpty()) context.probes.getLast().closed();
        releaseIfIdle(context);
    }

    /// Receives that were posted before the close still get their messages.
    void releaseIfIdle(Context context) {
        if (context.posted.isEmpty() && !context.dynamic) table.remove((int) context.channel & ID_MASK);
    }

    /// Frees a dynamic context, to which no message can come any longer.
    void release(Context context) {
        context.onReleased();
        table.remove((int) context.channel & ID_MASK);
    }

    /// Fails the receives that wait for a lost peer, also those that no thread waits for.
    void onLoss() {
        hasSeenLoss = true;
        for (int id = 0; id < table.limit(); id++) {
            Context context = table.find(id);
            if (context != null) context.forEachPosted(Receive::checkForLoss);
        }
    }

    void closeAll() {
        for (int id = 0; id < table.limit(); id++) {
            Context context = table.find(id);
            if (context != null) close(context);
        }
    }

    /// Removes and returns the unexpected message that `peer` announced as `sendId`.
    @Nullable
    Message takeAnnounced(Peer peer, long channel, int sendId) {
        Context context = find(channel);
        if (context == null) return null;
        for (Queued entry = context.unexpected.first(); entry != null; entry = entry.next) {
            if (entry instanceof Message message && message.peer == peer && message.sendId == sendId) {
                context.unexpected.remove(message);
                return message;
            }
        }
        return null;
    }
}
