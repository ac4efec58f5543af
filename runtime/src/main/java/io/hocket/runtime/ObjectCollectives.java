package io.hocket.runtime;

import io.hocket.Blocks;
import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.objects.ObjectCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Collectives on objects: the ranks agree on the call, then the encoded sizes travel, and then the bytes.
///
/// A rank that cannot encode its part says so in place of a size. If it only threw, the others would take the value
/// of its next call.
record ObjectCollectives(Communicator comm, ObjectCodec codec) {
    private static final int MAX_TOTAL_BYTES = Integer.MAX_VALUE - 8;
    private static final int FAILED = -1;

    /// What a rank has encoded, end to end, or why it could not.
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Encoded(
            byte[] bytes, Blocks blocks, @Nullable RuntimeException failure) {
        int size(int part) {
            return failure != null ? FAILED : (int) blocks.count(part);
        }
    }

    <T> T broadcast(Class<T> type, @Nullable T value, int root) {
        String call = begin("broadcastObject", root);
        boolean atRoot = comm.rank() == root;
        Encoded own = encodeAll(() -> atRoot ? Collections.singletonList(value) : List.of());
        byte[] size = atRoot ? sizes(own, 1) : new byte[Integer.BYTES];
        comm.broadcast(span(size), root);
        int length = checked(ByteBuffer.wrap(size).getInt(), root, own, call);
        byte[] encoded = atRoot ? own.bytes : new byte[length];
        comm.broadcast(span(encoded), root);
        return codec.decode(type, encoded, 0, length);
    }

    <T> List<T> gather(Class<T> type, T value, int root) {
        String call = begin("gatherObjects", root);
        Encoded own = encodeAll(() -> Collections.singletonList(value));
        Blocks blocks = exchangeSizes(own, call);
        byte[] all = new byte[comm.rank() == root ? (int) blocks.extent() : 0];
        comm.gather(span(own.bytes), span(all), blocks, root);
        return comm.rank() == root ? decodeAll(type, all, blocks) : List.of();
    }

    <T> List<T> allGather(Class<T> type, T value) {
        String call = "allGatherObjects";
        comm.agreeOn(call);
        Encoded own = encodeAll(() -> Collections.singletonList(value));
        Blocks blocks = exchangeSizes(own, call);
        byte[] all = new byte[(int) blocks.extent()];
        comm.allGather(span(own.bytes), span(all), blocks);
        return decodeAll(type, all, blocks);
    }

    <T> T scatter(Class<T> type, @Nullable List<? extends T> values, int root) {
        String call = begin("scatterObjects", root);
        int parts = comm.rank() == root ? comm.size() : 0;
        Encoded own = encodeAll(() -> parts == 0 ? List.of() : oneForEachRank(values));
        ByteBuffer size = ByteBuffer.allocate(Integer.BYTES);
        comm.scatter(span(sizes(own, parts)), span(size.array()), root);
        byte[] encoded = new byte[checked(size.getInt(), root, own, call)];
        comm.scatter(span(own.bytes), own.blocks, span(encoded), root);
        return codec.decode(type, encoded, 0, encoded.length);
    }

    /// Agrees on a call that has a root, and returns its description.
    private String begin(String name, int root) {
        String call = name + ", root " + root;
        comm.agreeOn(call);
        if (root >= 0 && root < comm.size()) return call;
        throw new HocketException("rank %d: %s has root %d, but the ranks are 0 to %d"
                .formatted(comm.rank(), name, root, comm.size() - 1));
    }

    private List<?> oneForEachRank(@Nullable List<?> values) {
        if (values != null && values.size() == comm.size()) return values;
        throw new HocketException("rank %d: scatterObjects needs a value for each of the %d ranks, but has %d"
                .formatted(comm.rank(), comm.size(), values == null ? 0 : values.size()));
    }

    private Encoded encodeAll(Supplier<List<?>> values) {
        try {
            List<byte[]> parts = values.get().stream().map(this::encode).toList();
            Blocks blocks =
                    checkTotal(parts.stream().mapToLong(part -> part.length).toArray());
            if (parts.size() == 1) return new Encoded(parts.getFirst(), blocks, null);
            ByteBuffer all = ByteBuffer.allocate((int) blocks.extent());
            parts.forEach(all::put);
            return new Encoded(all.array(), blocks, null);
        } catch (RuntimeException e) {
            return new Encoded(new byte[0], Blocks.of(), e);
        }
    }

    private static byte[] sizes(Encoded own, int parts) {
        ByteBuffer sizes = ByteBuffer.allocate(parts * Integer.BYTES);
        for (int part = 0; part < parts; part++) sizes.putInt(own.size(part));
        return sizes.array();
    }

    private int checked(int size, int sender, Encoded own, String call) {
        if (own.failure != null) throw own.failure;
        if (size != FAILED) return size;
        throw new HocketException("rank %d: %s failed, because rank %d could not encode what it was to send"
                .formatted(comm.rank(), call, sender));
    }

    /// Every rank learns every size, so that all refuse a total that is too large.
    private Blocks exchangeSizes(Encoded own, String call) {
        ByteBuffer sizes = ByteBuffer.allocate(comm.size() * Integer.BYTES);
        comm.allGather(span(sizes(own, 1)), span(sizes.array()));
        long[] counts = new long[comm.size()];
        for (int rank = 0; rank < counts.length; rank++) counts[rank] = checked(sizes.getInt(), rank, own, call);
        return checkTotal(counts);
    }

    private Blocks checkTotal(long[] counts) {
        Blocks blocks = Blocks.of(counts);
        if (blocks.extent() <= MAX_TOTAL_BYTES) return blocks;
        throw new HocketException("rank %d: the objects of one collective are %d bytes together; the limit is %d"
                .formatted(comm.rank(), blocks.extent(), MAX_TOTAL_BYTES));
    }

    private <T> List<T> decodeAll(Class<T> type, byte[] all, Blocks blocks) {
        List<T> values = new ArrayList<>();
        for (int rank = 0; rank < blocks.size(); rank++) {
            values.add(codec.decode(type, all, (int) blocks.offset(rank), (int) blocks.count(rank)));
        }
        return Collections.unmodifiableList(values);
    }

    byte[] encode(@Nullable Object value) {
        if (value == null) throw new HocketException("rank " + comm.rank() + ": the object to send is null");
        return codec.encode(value);
    }

    private static Span span(byte[] bytes) {
        return Spans.ofArray(bytes, bytes.length, Type.OBJECT);
    }
}
