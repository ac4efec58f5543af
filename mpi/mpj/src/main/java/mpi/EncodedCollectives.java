package mpi;

import io.hocket.Span;
import io.hocket.mpi.Data;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Exchange;
import io.hocket.mpi.TypeMap;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// The collectives on [Encoded] data. Data that a rank has no use for is null.
record EncodedCollectives(Endpoint endpoint) {
    void broadcast(Data data, int root) {
        boolean atRoot = endpoint.isRoot(root);
        byte[] bytes = atRoot ? Encoded.encode(data) : new byte[0];
        int[] length = {bytes.length};
        endpoint.agreeOn("broadcast of objects", root);
        endpoint.comm().broadcast(Span.of(length), root);
        if (!atRoot) bytes = new byte[length[0]];
        endpoint.comm().broadcast(Span.of(bytes), root);
        if (!atRoot) Encoded.decode(bytes, data);
    }

    void gather(Data in, Data @Nullable [] out, int root) {
        endpoint.agreeOn("gather of objects", root);
        exchange(to -> to == root ? in : null, from -> out == null ? null : out[from]);
    }

    void scatter(Data @Nullable [] in, Data out, int root) {
        endpoint.agreeOn("scatter of objects", root);
        exchange(to -> in == null ? null : in[to], from -> from == root ? out : null);
    }

    void allToAll(Data[] in, Data[] out) {
        endpoint.agreeOn("allGather or allToAll of objects");
        exchange(to -> in[to], from -> out[from]);
    }

    void reduce(Data in, @Nullable Data out, int root, Datatype type, Op op) {
        endpoint.agreeOn("reduce of objects", root);
        fold(in, to -> to == root, out, endpoint.size(), type, op);
    }

    void scan(Data in, Data out, Datatype type, Op op) {
        endpoint.agreeOn("scan of objects");
        fold(in, to -> to >= endpoint.rank(), out, endpoint.rank() + 1, type, op);
    }

    /// Combines the items of the first `contributors` ranks into `out`. This rank's go to the ranks that `need` them.
    private void fold(Data in, IntPredicate need, @Nullable Data out, int contributors, Datatype type, Op op) {
        User_function function = op.function();
        Data[] terms = new Data[out == null ? 0 : contributors];
        Arrays.setAll(terms, _ -> roomLike(in));
        exchange(to -> need.test(to) ? in : null, from -> from < terms.length ? terms[from] : null);
        if (out == null) return;
        for (int i = 1; i < terms.length; i++) {
            function.Call(Encoded.arrayOf(terms[i - 1]), 0, Encoded.arrayOf(terms[i]), 0, (int) in.count(), type);
        }
        Encoded.decode(Encoded.encode(terms[terms.length - 1]), out);
    }

    /// Returns a new array of the same class, with room for the same items.
    static Data roomLike(Data data) {
        TypeMap map = data.map();
        long length = Math.max(0, (data.count() - 1) * map.extent() + map.trueLowerBound() + map.trueExtent());
        Object array = java.lang.reflect.Array.newInstance(
                Encoded.arrayOf(data).getClass().componentType(), Math.toIntExact(length));
        return new Data(array, 0, data.count(), map);
    }

    private void exchange(IntFunction<@Nullable Data> outgoing, IntFunction<@Nullable Data> incoming) {
        IdentityHashMap<Data, byte[]> encoded = new IdentityHashMap<>();
        byte[] @Nullable [] sent = new byte[endpoint.size()][];
        for (int to = 0; to < sent.length; to++) {
            Data data = outgoing.apply(to);
            if (data != null) sent[to] = encoded.computeIfAbsent(data, Encoded::encode);
        }
        byte[] @Nullable [] received = Exchange.ofBytes(endpoint, sent, from -> incoming.apply(from) != null);
        for (int from = 0; from < received.length; from++) {
            Data data = incoming.apply(from);
            if (data != null) Encoded.decode(Objects.requireNonNull(received[from]), data);
        }
    }
}
