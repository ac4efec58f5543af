package io.hocket.system;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.SharedSpan;
import io.hocket.Span;
import io.hocket.Type;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/// One span of every kind, each with its own account of where its elements lie.
final class MessageMemory implements AutoCloseable {
    private static final int MARGIN = 3;
    private static final byte UNUSED = 0x5a;

    /// A span inside `memory`.
    ///
    /// @param place the index in `memory` of each of the span's elements
    record Sample(
            String kind, Span span, MemorySegment memory, LongUnaryOperator place, boolean dense, boolean writable) {
        /// Makes `elements` the span's content.
        void write(MemorySegment elements) {
            write(elements, memory);
        }

        void clear() {
            memory.fill(UNUSED);
        }

        /// Asserts that the span holds `elements`, and that the memory around and between them is as it was.
        void assertHolds(MemorySegment elements, MemorySegment scratch, String from) {
            MemorySegment expected = scratch.asSlice(0, memory.byteSize()).fill(UNUSED);
            write(elements, expected);
            assertThat(memory.mismatch(expected))
                    .as("the first wrong byte after %d of %s from %s into %s", span.count(), span.type(), from, kind)
                    .isEqualTo(-1);
        }

        private void write(MemorySegment elements, MemorySegment target) {
            int width = span.type().bytes();
            if (elements.byteSize() == 0) return;
            if (dense) {
                MemorySegment.copy(elements, 0, target, place.applyAsLong(0) * width, elements.byteSize());
                return;
            }
            // Through arrays, because a copy between segments is slow for one element.
            byte[] from = elements.toArray(ValueLayout.JAVA_BYTE);
            byte[] to = target.toArray(ValueLayout.JAVA_BYTE);
            for (int element = 0, at = 0; at < from.length; element++) {
                int placed = (int) place.applyAsLong(element) * width;
                for (int end = at + width; at < end; ) to[placed++] = from[at++];
            }
            target.copyFrom(MemorySegment.ofArray(to));
        }
    }

    final List<Sample> samples = new ArrayList<>();

    private final Arena confined = Arena.ofConfined();
    private final Arena shared = Arena.ofShared();
    private final List<SharedSpan> sharedSpans = new ArrayList<>();
    private final Type type;
    private final int count;

    MessageMemory(Comm world, Type type, int count) throws IOException {
        this.type = type;
        this.count = count;
        int padded = count + 2 * MARGIN;
        long paddedBytes = (long) padded * type.bytes();

        MemorySegment exact = array(count);
        add("array", arraySpan(exact), exact, 0);
        MemorySegment sliced = array(padded);
        add("slice of a slice", arraySpan(sliced).slice(1, count + MARGIN).slice(MARGIN - 1, count), sliced, MARGIN);
        addBuffer("wrapped array", wrap(array(padded)));
        addBuffer("heap buffer", view(ByteBuffer.allocate((int) paddedBytes)));
        addBuffer("direct buffer", view(confined.allocate(paddedBytes, 8).asByteBuffer()));
        addReadOnly("read-only heap buffer", ByteBuffer.allocate((int) paddedBytes));
        addReadOnly("read-only direct buffer", ByteBuffer.allocateDirect((int) paddedBytes));
        addSegment("heap segment", MemorySegment.ofArray(new long[(int) paddedBytes / 8 + 1]));
        addSegment("confined segment", confined.allocate(paddedBytes, 8));
        addSegment("unaligned segment", shared.allocate(paddedBytes + 1, 8).asSlice(1));
        Path file = Files.createTempFile(MessageChecks.file(""), "mapped", "");
        try (FileChannel channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE)) {
            addSegment("mapped segment", channel.map(FileChannel.MapMode.READ_WRITE, 0, paddedBytes, shared));
        }
        SharedSpan whole = allocate(world, count);
        add("shared span", whole, whole.memory(), 0);
        SharedSpan part = allocate(world, padded);
        add("slice of a shared span", part.slice(MARGIN, count), part.memory(), MARGIN);

        MemorySegment matrix = array(2 * padded);
        addView("strided array", arraySpan(matrix).strided(1, count, 2), matrix, i -> 1 + 2 * i);
        SharedSpan grid = allocate(world, 2 * padded);
        Span runs = grid.strided(1, count / 3 + 1, 3, 5).slice(0, count);
        addView("runs of a shared span", runs, grid.memory(), i -> 1 + i / 3 * 5 + i % 3);
        MemorySegment table = shared.allocate(paddedBytes, 8);
        LongUnaryOperator backwards = i -> count - i;
        long[] indices = LongStream.range(0, count).map(backwards).toArray();
        addView("indexed segment", Span.of(table, type).indexed(indices), table, backwards);
        samples.forEach(Sample::clear);
    }

    List<Sample> writable() {
        return samples.stream().filter(Sample::writable).toList();
    }

    private void add(String kind, Span span, MemorySegment memory, int first) {
        samples.add(new Sample(kind, span, memory, i -> first + i, true, true));
    }

    private void addView(String kind, Span span, MemorySegment memory, LongUnaryOperator place) {
        samples.add(new Sample(kind, span, memory, place, false, true));
    }

    private void addSegment(String kind, MemorySegment memory) {
        add(
                kind,
                Span.of(memory.asSlice((long) MARGIN * type.bytes(), (long) count * type.bytes()), type),
                memory,
                MARGIN);
    }

    private void addBuffer(String kind, Buffer buffer) {
        MemorySegment memory = MemorySegment.ofBuffer(buffer);
        add(kind, window(buffer), memory, MARGIN);
    }

    private void addReadOnly(String kind, ByteBuffer bytes) {
        Span span = window(view(bytes.asReadOnlyBuffer()));
        samples.add(new Sample(kind, span, MemorySegment.ofBuffer(bytes), i -> MARGIN + i, true, false));
    }

    private Span window(Buffer buffer) {
        Span span = Span.of(buffer.limit(MARGIN + count).position(MARGIN));
        assertThat(buffer.position()).isEqualTo(MARGIN);
        buffer.clear(); // The span keeps the position and limit that it was made with.
        return span;
    }

    private SharedSpan allocate(Comm world, int length) {
        sharedSpans.add(world.allocate(type, length));
        return sharedSpans.getLast();
    }

    private MemorySegment array(int length) {
        return switch (type) {
            case CHAR -> MemorySegment.ofArray(new char[length]);
            case SHORT -> MemorySegment.ofArray(new short[length]);
            case INT -> MemorySegment.ofArray(new int[length]);
            case FLOAT -> MemorySegment.ofArray(new float[length]);
            case LONG -> MemorySegment.ofArray(new long[length]);
            case DOUBLE -> MemorySegment.ofArray(new double[length]);
            default -> MemorySegment.ofArray(new byte[length]);
        };
    }

    private static Span arraySpan(MemorySegment array) {
        return switch (array.heapBase().orElseThrow()) {
            case char[] elements -> Span.of(elements);
            case short[] elements -> Span.of(elements);
            case int[] elements -> Span.of(elements);
            case float[] elements -> Span.of(elements);
            case long[] elements -> Span.of(elements);
            case double[] elements -> Span.of(elements);
            case Object elements -> Span.of((byte[]) elements);
        };
    }

    private static Buffer wrap(MemorySegment array) {
        return switch (array.heapBase().orElseThrow()) {
            case char[] elements -> CharBuffer.wrap(elements);
            case short[] elements -> ShortBuffer.wrap(elements);
            case int[] elements -> IntBuffer.wrap(elements);
            case float[] elements -> FloatBuffer.wrap(elements);
            case long[] elements -> LongBuffer.wrap(elements);
            case double[] elements -> DoubleBuffer.wrap(elements);
            case Object elements -> ByteBuffer.wrap((byte[]) elements);
        };
    }

    private Buffer view(ByteBuffer bytes) {
        bytes.order(ByteOrder.nativeOrder());
        return switch (type) {
            case CHAR -> bytes.asCharBuffer();
            case SHORT -> bytes.asShortBuffer();
            case INT -> bytes.asIntBuffer();
            case FLOAT -> bytes.asFloatBuffer();
            case LONG -> bytes.asLongBuffer();
            case DOUBLE -> bytes.asDoubleBuffer();
            default -> bytes;
        };
    }

    @Override
    public void close() {
        sharedSpans.forEach(SharedSpan::close);
        confined.close();
        shared.close();
    }
}
