package io.hocket.runtime;

import io.hocket.Blocks;
import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Spans;
import io.hocket.runtime.objects.ObjectCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Collectives on objects: first the encoded sizes travel, and then the bytes. Both have the type OBJECT, so a rank
/// that makes the same call on a span is caught.
record ObjectCollectives(Comm comm, ObjectCodec codec) {
    private static final int MAX_TOTAL_BYTES = Integer.MAX_VALUE - 8;

    <T> T broadcast(Class<T> type, @Nullable T value, int root) {
        byte[] encoded = comm.rank() == root ? encode(value) : new byte[0];
        byte[] size = sizeOf(encoded);
        comm.broadcast(span(size), root);
        if (comm.rank() != root) encoded = new byte[ByteBuffer.wrap(size).getInt()];
        comm.broadcast(span(encoded), root);
        return codec.decode(type, encoded, 0, encoded.length);
    }

    <T> List<T> gather(Class<T> type, T value, int root) {
        byte[] encoded = encode(value);
        Blocks blocks = exchangeSizes(encoded);
        byte[] all = new byte[comm.rank() == root ? (int) blocks.extent() : 0];
        comm.gather(span(encoded), span(all), blocks, root);
        return comm.rank() == root ? decodeAll(type, all, blocks) : List.of();
    }

    <T> List<T> allGather(Class<T> type, T value) {
        byte[] encoded = encode(value);
        Blocks blocks = exchangeSizes(encoded);
        byte[] all = new byte[(int) blocks.extent()];
        comm.allGather(span(encoded), span(all), blocks);
        return decodeAll(type, all, blocks);
    }

    <T> T scatter(Class<T> type, @Nullable List<? extends T> values, int root) {
        List<byte[]> parts = comm.rank() == root ? encodeForEachRank(values) : List.of();
        Blocks blocks = checkTotal(parts.stream().mapToLong(part -> part.length).toArray());
        ByteBuffer sizes = ByteBuffer.allocate(parts.size() * Integer.BYTES);
        ByteBuffer all = ByteBuffer.allocate((int) blocks.extent());
        for (byte[] part : parts) {
            sizes.putInt(part.length);
            all.put(part);
        }
        ByteBuffer size = ByteBuffer.allocate(Integer.BYTES);
        comm.scatter(span(sizes.array()), span(size.array()), root);
        byte[] encoded = new byte[size.getInt()];
        comm.scatter(span(all.array()), blocks, span(encoded), root);
        return codec.decode(type, encoded, 0, encoded.length);
    }

    private List<byte[]> encodeForEachRank(@Nullable List<?> values) {
        if (values == null || values.size() != comm.size()) {
            throw new HocketException("rank %d: scatterObjects needs a value for each of the %d ranks, but has %d"
                    .formatted(comm.rank(), comm.size(), values == null ? 0 : values.size()));
        }
        return values.stream().map(this::encode).toList();
    }

    /// Every rank learns every size, so that all refuse a total that is too large.
    private Blocks exchangeSizes(byte[] encoded) {
        ByteBuffer sizes = ByteBuffer.allocate(comm.size() * Integer.BYTES);
        comm.allGather(span(sizeOf(encoded)), span(sizes.array()));
        long[] counts = new long[comm.size()];
        for (int rank = 0; rank < counts.length; rank++) counts[rank] = sizes.getInt();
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

    private static byte[] sizeOf(byte[] encoded) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(encoded.length).array();
    }

    private static Span span(byte[] bytes) {
        return Spans.ofArray(bytes, bytes.length, Type.OBJECT);
    }
}
