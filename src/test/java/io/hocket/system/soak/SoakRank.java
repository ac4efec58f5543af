package io.hocket.system.soak;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Request;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.Type;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

/// A rank of a [Soak] job: runs seeded rounds, and checks every element, until input comes. Its arguments are the seed
/// and whether the job outlives failures.
public final class SoakRank {
    static final String WRONG = "WRONG";
    static final String UNDER_WAY = "under way";
    private static final int ROUNDS_TO_GET_UNDER_WAY = 150;

    // When the second of two spawned ranks halts, in a job that outlives failures.
    private static final int BEFORE_MERGE = 0;
    private static final int AFTER_MERGE = 1;

    private final long seed;
    private final boolean survives;
    private Comm comm;
    private long round;
    private long checks;
    private long spawns;

    private SoakRank(Comm world, long seed, boolean survives) {
        this.comm = world;
        this.seed = seed;
        this.survives = survives;
    }

    public static void main(String[] args) {
        Hocket.run(world -> {
            if (world.parent().isPresent()) {
                SoakRank child = new SoakRank(world, 0, Boolean.parseBoolean(args[0]));
                child.round = Long.parseLong(args[1]);
                child.serveParents(Integer.parseInt(args[2]), Integer.parseInt(args[3]));
                return;
            }
            new SoakRank(world, Long.parseLong(args[0]), Boolean.parseBoolean(args[1])).run();
        });
    }

    private void run() throws IOException {
        if (survives) comm.job().outliveFailures();
        System.out.println(
                "rank " + comm.rank() + " is " + ProcessHandle.current().pid());
        for (boolean going = true; going; ) {
            try {
                round = comm.allReduce(System.in.available() > 0 ? Long.MAX_VALUE : round + 1, Op.MAX);
                going = round != Long.MAX_VALUE;
                if (round == ROUNDS_TO_GET_UNDER_WAY && comm.rank() == 0) System.out.println(UNDER_WAY);
                if (going) play(new Random(seed + round * 0x9E3779B97F4A7C15L));
            } catch (RankFailedException lost) {
                if (!survives) throw lost;
                comm = comm.shrink();
            }
        }
        System.out.println("done " + comm.size() + " " + checks + " " + spawns);
    }

    private void play(Random random) {
        int count = random.nextInt(2 << random.nextInt(17));
        int root = random.nextInt(comm.size());
        switch (random.nextInt(8)) {
            case 0, 1 -> exchange(count, random.nextInt(comm.size()));
            case 2 -> exchangeShared(count + 1, random.nextInt(comm.size()));
            case 3 -> converge(count, root);
            case 4 -> broadcast(count, root);
            case 5 -> allToAll(count / comm.size());
            case 6 -> sum(comm, count);
            default -> {
                if (random.nextInt(16) == 0) spawn(count, 1 + random.nextInt(2), random.nextInt(32));
                else sumInHalves(count);
            }
        }
    }

    private long value(int rank, int index) {
        return (round * 31 + rank) * 1_000_003 + index;
    }

    private long[] dataOf(int rank, int count) {
        long[] data = new long[count];
        Arrays.setAll(data, index -> value(rank, index));
        return data;
    }

    private void check(String what, long[] data, IntToLongFunction expected) {
        checks++;
        for (int i = 0; i < data.length; i++) {
            if (data[i] == expected.applyAsLong(i)) continue;
            System.out.println(WRONG + " " + what + " in round " + round + ", at " + i + " of " + data.length);
            return;
        }
    }

    private int neighbour(int shift) {
        return Math.floorMod(comm.rank() + shift, comm.size());
    }

    private void exchange(int count, int shift) {
        long[] data = new long[count];
        Request.awaitAll(
                comm.startReceive(Span.of(data), neighbour(-shift), 0),
                comm.startSend(Span.of(dataOf(comm.rank(), count)), neighbour(shift), 0));
        check("exchange", data, index -> value(neighbour(-shift), index));
    }

    private void exchangeShared(int count, int shift) {
        try (SharedSpan shared = comm.allocate(Type.LONG, count)) {
            comm.sendReceive(Span.of(dataOf(comm.rank(), count)), neighbour(shift), 1, shared, neighbour(-shift), 1);
            long[] data = shared.memory().toArray(ValueLayout.JAVA_LONG);
            check("shared exchange", data, index -> value(neighbour(-shift), index));
        }
    }

    private void converge(int count, int root) {
        if (comm.rank() != root) {
            comm.send(Span.of(dataOf(comm.rank(), count)), root, 2);
            return;
        }
        long[] data = new long[count];
        for (int left = comm.size() - 1; left > 0; left--) {
            Status status = comm.receive(Span.of(data), Comm.ANY_SOURCE, 2);
            check("wildcard", data, index -> value(status.source(), index));
        }
    }

    private void broadcast(int count, int root) {
        long[] data = dataOf(comm.rank(), count);
        comm.broadcast(Span.of(data), root);
        check("broadcast", data, index -> value(root, index));
    }

    private void allToAll(int each) {
        long[] data = new long[each * comm.size()];
        comm.allToAll(Span.of(dataOf(comm.rank(), data.length)), Span.of(data));
        check("allToAll", data, index -> value(index / each, comm.rank() * each + index % each));
    }

    private void sum(Comm among, int count) {
        long[] data = dataOf(among.rank(), count);
        among.allReduce(Span.of(data), Span.of(data), Op.SUM);
        long size = among.size();
        check("allReduce", data, index -> size * value(0, index) + size * (size - 1) / 2 * 1_000_003);
    }

    private void sumInHalves(int count) {
        try (Comm half = comm.split(comm.rank() % 2, -comm.rank())) {
            sum(half, count);
        }
    }

    private void spawn(int count, int ranks, int fate) {
        Launch launch = Launch.of(SoakRank.class).ranks(ranks).args("" + survives, "" + round, "" + count, "" + fate);
        try (Intercomm children = comm.spawn(launch)) {
            long[] data = new long[count];
            for (int child = 0; child < ranks && comm.rank() == 0; child++) {
                int which = child;
                children.send(Span.of(dataOf(child, count)), child, 0);
                children.receive(Span.of(data), child, 0);
                check("echo", data, index -> value(which, index));
            }
            if (comm.rank() == 0) spawns++;
            try (Comm all = children.merge()) {
                sum(all, count);
            }
        }
    }

    private void serveParents(int count, int fate) {
        if (survives) comm.job().outliveFailures();
        boolean mayHalt = survives && comm.rank() == 1;
        try (Intercomm parents = comm.parent().orElseThrow()) {
            Span data = Span.of(new long[count]);
            parents.receive(data, 0, 0);
            parents.send(data, 0, 0);
            if (mayHalt && fate == BEFORE_MERGE) Runtime.getRuntime().halt(1);
            try (Comm all = parents.merge()) {
                if (mayHalt && fate == AFTER_MERGE) Runtime.getRuntime().halt(1);
                sum(all, count);
            }
        } catch (RankFailedException lost) {
            if (!survives) throw lost;
        }
    }
}
