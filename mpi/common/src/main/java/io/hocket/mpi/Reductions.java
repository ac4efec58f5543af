package io.hocket.mpi;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.Request;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Operator;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The collectives that combine data. Each returns a request, unless it is to `wait`. For a call in place, `in` and
/// `out` are the same.
///
/// They are the engine's where those apply. Between two groups, and for items too large for the engine's operations,
/// each rank sends its data to every rank that needs it, which folds what it gets in rank order.
public final class Reductions {
    private final Endpoint endpoint;
    private final @Nullable Comm comm;
    private final int rank;
    private final int peers;

    Reductions(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.comm = endpoint.intra;
        this.rank = endpoint.rank();
        this.peers = endpoint.peers();
    }

    public @Nullable Request reduce(boolean wait, Data in, Data out, Reduction reduction, int root) {
        Operator op = reduction.operatorFor(in.map());
        Memory target = endpoint.isRoot(root) ? numbers(out) : null;
        if (comm == null || op == null) {
            Memory source = root < 0 ? null : numbers(in);
            Exchange exchange =
                    exchange("reduce", source != null ? source : target, op).withRoot(root);
            return fold(exchange, wait, reduction, in.map(), to -> to == root ? source : null, target, peers);
        }
        Memory source = target == null ? numbers(in) : Moves.apart(numbers(in), target, 0);
        if (!wait) return comm.startReduce(source, target, op, root);
        comm.reduce(source, target, op, root);
        return null;
    }

    /// Takes spans from [#numbers], because the JIT could not do away with [Data] that is passed to so large a method.
    public @Nullable Request allReduce(boolean wait, Memory in, Memory target, TypeMap map, Reduction reduction) {
        Operator op = reduction.operatorFor(map);
        Memory source = in.overlaps(target) ? Moves.apart(in, target, 0) : in;
        if (comm == null || op == null) {
            return fold(exchange("allReduce", source, op), wait, reduction, map, _ -> source, target, peers);
        }
        if (!wait) return comm.startAllReduce(source, target, op);
        comm.allReduce(source, target, op);
        return null;
    }

    public @Nullable Request scan(boolean wait, Data in, Data out, Reduction reduction, boolean inclusive) {
        Operator op = reduction.operatorFor(in.map());
        Comm ranks = endpoint.comm();
        // Rank 0 of an exclusive scan gets no result, and so needs no buffer.
        Memory target = !inclusive && rank == 0 && out.buffer() == null ? numbers(in) : numbers(out);
        Memory source = Moves.apart(numbers(in), target, 0);
        int own = inclusive ? 1 : 0;
        if (op == null) {
            Exchange exchange = exchange(inclusive ? "scan" : "exclusiveScan", source, null);
            return fold(exchange, wait, reduction, in.map(), to -> to > rank - own ? source : null, target, rank + own);
        }
        if (!wait)
            return inclusive ? ranks.startScan(source, target, op) : ranks.startExclusiveScan(source, target, op);
        if (inclusive) ranks.scan(source, target, op);
        else ranks.exclusiveScan(source, target, op);
        return null;
    }

    /// Deals out blocks of the result, whose lengths are the `counts` for the ranks of this group. The counts of `in`
    /// and `out` are not used.
    public @Nullable Request reduceScatter(
            boolean wait, Data in, Data out, int @Nullable [] counts, Reduction reduction) {
        Operator op = reduction.operatorFor(in.map());
        long[] lengths = new long[endpoint.size()];
        int[] given = Data.oneForEach(counts, lengths.length, "counts");
        long perItem = in.map().size() / in.map().type().bytes();
        long total = 0;
        for (int i = 0; i < lengths.length; i++) {
            if (given[i] < 0) throw ErrorClass.COUNT.error("the count for rank " + i + " is " + given[i]);
            lengths[i] = given[i] * perItem;
            total += given[i];
        }
        Memory target = numbers(out.block(0, given[rank]));
        Memory whole = numbers(in.block(0, total));
        Memory source = whole.overlaps(target) ? Spans.copyOf(whole) : whole;
        Blocks blocks = Blocks.of(lengths);
        if (comm == null)
            return reduceScatterAcross(
                    exchange("reduceScatter", source, op),
                    wait,
                    reduction,
                    in.map(),
                    source,
                    target,
                    blocks.offset(rank));
        if (op == null) {
            Exchange exchange =
                    exchange("reduceScatter", source, null).withDetails(", counts of hash " + Arrays.hashCode(lengths));
            return fold(
                    exchange,
                    wait,
                    reduction,
                    in.map(),
                    to -> source.slice(blocks.offset(to), blocks.count(to)),
                    target,
                    peers);
        }
        if (!wait) return comm.startReduceScatter(source, blocks, target, op);
        comm.reduceScatter(source, blocks, target, op);
        return null;
    }

    /// A rank does not know the other group's counts, so it sends everything.
    private @Nullable Request reduceScatterAcross(
            Exchange exchange,
            boolean wait,
            Reduction reduction,
            TypeMap map,
            Memory source,
            Memory target,
            long first) {
        Memory[] terms = receiveTerms(exchange, source, peers);
        for (int to = 0; to < peers; to++) exchange.send(source, to, 0);
        Arrays.setAll(terms, from -> terms[from].slice(first, target.count()));
        return exchange.run(wait, () -> foldInOrder(reduction, map, terms, target));
    }

    /// Deals out blocks of the result like `out`.
    public @Nullable Request reduceScatter(boolean wait, Data in, Data out, Reduction reduction) {
        Operator op = reduction.operatorFor(in.map());
        if (comm == null || op == null) {
            int[] counts = new int[endpoint.size()];
            Arrays.fill(counts, (int) out.count());
            return reduceScatter(wait, in, out, counts, reduction);
        }
        Memory target = numbers(out);
        Memory whole = numbers(in.times(peers));
        Memory source = whole.overlaps(target) ? Spans.copyOf(whole) : whole;
        if (!wait) return comm.startReduceScatter(source, target, op);
        comm.reduceScatter(source, target, op);
        return null;
    }

    /// Sets `inOut` to `in` combined with it, on this rank alone.
    public static void local(Session session, Data in, Data inOut, Reduction reduction) {
        reduction.operatorFor(in.map());
        reduction.fold(session, in.map(), Memory.readable(numbers(in)), Memory.writable(numbers(inOut)));
    }

    /// A term that is too short would be filled up with zeros, so the ranks compare their counts.
    ///
    /// @param terms null on a rank that takes no part
    private Exchange exchange(String name, @Nullable Memory terms, @Nullable Operator op) {
        Exchange exchange = new Exchange(endpoint, name);
        if (terms == null || terms.count() == 0) return exchange;
        return exchange.withDetails(" of " + terms.count() + " " + terms.type() + " elements, operation "
                + (op == null ? Reduction.USERS : op));
    }

    /// Sends each rank its share, if it has one, and folds those of the first `contributors` ranks into `target`.
    private @Nullable Request fold(
            Exchange exchange,
            boolean wait,
            Reduction reduction,
            TypeMap map,
            IntFunction<@Nullable Memory> shares,
            @Nullable Memory target,
            int contributors) {
        for (int to = 0; to < peers; to++) {
            Memory share = shares.apply(to);
            if (share != null) exchange.send(share, to, 0);
        }
        if (target == null || contributors == 0) return exchange.run(wait);
        Memory[] terms = receiveTerms(exchange, Memory.writable(target), contributors);
        return exchange.run(wait, () -> foldInOrder(reduction, map, terms, target));
    }

    private static Memory[] receiveTerms(Exchange exchange, Memory shape, int contributors) {
        Memory[] terms = new Memory[contributors];
        for (int from = 0; from < contributors; from++) {
            terms[from] = Spans.scratch(shape.type(), shape.count());
            exchange.receive(terms[from], from, 0);
        }
        return terms;
    }

    private void foldInOrder(Reduction reduction, TypeMap map, Memory[] terms, Memory target) {
        for (int i = 1; i < terms.length; i++) reduction.fold(endpoint.session, map, terms[i - 1], terms[i]);
        Memory.copy(terms[terms.length - 1], 0, target, 0, target.bytes());
    }

    private static Memory numbers(Data data) {
        return numbers(data.buffer(), data.offset(), data.count(), data.map());
    }

    /// Views items that are to be computed with.
    public static Memory numbers(@Nullable Object buffer, long offset, long count, TypeMap map) {
        if (buffer instanceof Buffer typed && !(typed instanceof ByteBuffer) && Storage.hasForeignOrder(typed)) {
            throw ErrorClass.BUFFER.error("the buffer of a reduction is not in this machine's byte order. Make it with"
                    + " MPI.newIntBuffer or the like, or call order(ByteOrder.nativeOrder()) before making a view");
        }
        return map.view(buffer, offset, count);
    }
}
