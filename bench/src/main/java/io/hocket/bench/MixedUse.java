package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;

/// Uses Hocket in many ways before anything is timed, as a large program would. The JIT then compiles the shared paths
/// for all of them.
final class MixedUse {
    private static final int ELEMENTS = 4096;

    private final Comm world;
    private final List<Span> outs;
    private final List<Span> ins;
    /// Alike on every rank.
    private final SplittableRandom random = new SplittableRandom(0);

    private MixedUse(Comm world, Arena arena) {
        this.world = world;
        this.outs = spans(arena);
        this.ins = spans(arena);
    }

    static void run(Comm world, Rounds rounds) {
        try (Arena arena = Arena.ofShared()) {
            MixedUse use = new MixedUse(world, arena);
            rounds.warmUp(steps -> {
                for (long i = 0; i < steps; i++) use.step();
            });
        }
    }

    private List<Span> spans(Arena arena) {
        int count = ELEMENTS * world.size();
        return List.of(
                Span.of(new byte[count]),
                Span.of(new short[count]),
                Span.of(new int[count]),
                Span.of(new long[count]),
                Span.of(new float[count]),
                Span.of(new double[count]),
                Span.of(ByteBuffer.allocateDirect(count)),
                Span.of(arena.allocate(ValueLayout.JAVA_LONG, count), Type.LONG),
                world.allocate(Type.DOUBLE, count),
                Span.of(new int[3 * count]).strided(0, count, 3));
    }

    private void step() {
        int kind = random.nextInt(outs.size());
        long count = (long) Math.pow(ELEMENTS, random.nextDouble());
        Span out = outs.get(kind).slice(0, count);
        Span in = ins.get(kind).slice(0, count);
        int ranks = world.size();
        int next = (world.rank() + 1) % ranks;
        int previous = (world.rank() + ranks - 1) % ranks;
        int tag = random.nextInt(100);
        switch (random.nextInt(7)) {
            case 0 -> world.sendReceive(out, next, tag, in, previous, tag);
            case 1 -> Request.awaitAll(world.startReceive(in, Comm.ANY_SOURCE, tag), world.startSend(out, next, tag));
            case 2 -> world.allReduce(out, in, random.nextBoolean() ? Op.MAX : Op.SUM);
            case 3 -> world.broadcast(in, random.nextInt(ranks));
            case 4 -> world.allGather(out, ins.get(kind).slice(0, count * ranks));
            case 5 -> world.startAllReduce(out, in, Op.MIN).await();
            default -> world.allGatherObjects(String.class, "rank " + tag);
        }
    }
}
