package io.hocket.core.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Compares random views of views with the lists of indices that they stand for.
class ViewsTest {
    private record View(Memory memory, List<Integer> indices) {}

    static LongStream seeds() {
        return LongStream.range(0, 10);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void viewsCopyAndAliasLikeTheirIndices(long seed) {
        Random random = new Random(seed);
        for (int round = 0; round < 500; round++) {
            int[] array = IntStream.range(0, 60).toArray();
            View a = randomView(random, array);
            View b = randomView(random, array);
            int count = a.indices.size();

            int[] packed = new int[count];
            Memory.copy(a.memory, 0, Memory.writable(Span.of(packed)), 0, a.memory.bytes());
            assertThat(IntStream.of(packed).boxed().toList()).isEqualTo(a.indices);

            assertThat(a.memory.overlaps(b.memory)).isEqualTo(!Collections.disjoint(a.indices, b.indices));
            if (count > 0) {
                assertThat(a.memory.isPartOf(b.memory, 0))
                        .isEqualTo(count <= b.indices.size() && a.indices.equals(b.indices.subList(0, count)));
                assertThat(a.memory.slice(count / 2, count - count / 2).isPartOf(a.memory, count / 2 * 4L))
                        .isTrue();
            }

            int[] expected = array.clone();
            for (int i = 0; i < count; i++) expected[a.indices.get(i)] = packed[i] = -1 - i;
            Span source = random.nextBoolean() ? Span.of(packed) : Span.of(MemorySegment.ofArray(packed), Type.INT);
            Memory.copy(Memory.readable(source), 0, Memory.writable(a.memory), 0, a.memory.bytes());
            assertThat(array).isEqualTo(expected);
        }
    }

    /// Longer than the buffer that they pass through.
    @Test
    void longColumnsOfEachTypeAreCopiedToColumns() {
        int count = 5001;
        List<IntFunction<Span>> arrays = List.of(
                length -> Span.of(new short[length]),
                length -> Span.of(new int[length]),
                length -> Span.of(new float[length]),
                length -> Span.of(new long[length]),
                length -> Span.of(new double[length]));
        for (IntFunction<Span> array : arrays) {
            Span from = array.apply(3 * count);
            Span to = array.apply(2 * count);
            int size = from.type().bytes();
            byte[] content = new byte[3 * count * size];
            new Random(size).nextBytes(content);
            from.segment().orElseThrow().copyFrom(MemorySegment.ofArray(content));
            byte[] expected = new byte[2 * count * size];
            for (int i = 1; i < count; i++)
                System.arraycopy(content, (3 * i + 2) * size, expected, (2 * i - 1) * size, size);

            Memory column = Memory.readable(from.strided(2, count, 3));
            Memory.copy(column, size, Memory.writable(to.strided(1, count, 2)), 0, column.bytes() - size);

            assertThat(to.segment().orElseThrow().toArray(ValueLayout.JAVA_BYTE))
                    .isEqualTo(expected);
        }
    }

    /// A list of these views' runs would not fit in any heap. Their memory is never touched.
    @Test
    @SuppressWarnings("restricted")
    void hugeStridedViewsAreComparedByArithmetic() {
        long rows = 1L << 36;
        Span matrix = Span.of(MemorySegment.NULL.reinterpret(rows * 2 * Float.BYTES), Type.FLOAT);
        Memory column = Memory.readable(matrix.strided(0, rows, 2));
        Memory lowerHalf = column.slice(rows / 2, rows / 2);

        assertThat(column.overlaps(column)).isTrue();
        assertThat(column.isPartOf(column, 0)).isTrue();
        assertThat(lowerHalf.overlaps(column)).isTrue();
        assertThat(lowerHalf.isPartOf(column, rows / 2 * Float.BYTES)).isTrue();
        assertThat(column.overlaps(lowerHalf)).isTrue();
        assertThat(lowerHalf.overlaps(column.slice(0, rows / 2))).isFalse();
        assertThat(column.overlaps(Memory.readable(matrix.slice(rows + 1, 1)))).isFalse();
        assertThat(column.overlaps(Memory.readable(matrix.indexed(7, 3)))).isFalse();
    }

    @Test
    void aReadOnlyViewOfAnArrayOverlapsTheArray() {
        long[] array = new long[4];
        Memory readOnly = Memory.readable(Span.of(MemorySegment.ofArray(array).asReadOnly(), Type.LONG));
        assertThat(readOnly.overlaps(Memory.readable(Span.of(array).slice(3, 1))))
                .isTrue();
        assertThat(readOnly.overlaps(Memory.readable(Span.of(new long[4])))).isFalse();
    }

    @Test
    void viewsThatDoNotFitAreRefused() {
        Span span = Span.of(new double[10]);
        assertThatThrownBy(() -> span.slice(8, 3)).hasMessageContaining("3 elements from index 8");
        assertThatThrownBy(() -> span.strided(1, 4, 3)).hasMessageContaining("do not fit in a span of 10");
        assertThatThrownBy(() -> span.strided(0, Long.MAX_VALUE, Long.MAX_VALUE))
                .isInstanceOf(HocketException.class);
        assertThatThrownBy(() -> span.indexed(10)).hasMessageContaining("index 10");
        assertThatThrownBy(() -> Memory.writable(span.indexed(2, 5, 2))).hasMessageContaining("repeats index 2");
    }

    private static View randomView(Random random, int[] array) {
        Span span = random.nextBoolean() ? Span.of(array) : Span.of(MemorySegment.ofArray(array), Type.INT);
        List<Integer> indices = IntStream.range(0, array.length).boxed().toList();
        for (int depth = random.nextInt(4); depth > 0 && !indices.isEmpty(); depth--) {
            int from = random.nextInt(indices.size());
            int room = indices.size() - from;
            List<Integer> picks = new ArrayList<>();
            switch (random.nextInt(3)) {
                case 0 -> {
                    int count = random.nextInt(room + 1);
                    IntStream.range(from, from + count).forEach(picks::add);
                    span = span.slice(from, count);
                }
                case 1 -> {
                    int length = 1 + random.nextInt(Math.min(3, room));
                    int stride = length + random.nextInt(4);
                    int blocks = 1 + (room - length) / stride;
                    for (int i = 0; i < blocks * length; i++) picks.add(from + i / length * stride + i % length);
                    span = span.strided(from, blocks, length, stride);
                }
                default -> {
                    IntStream.range(0, indices.size())
                            .filter(i -> random.nextInt(3) == 0)
                            .forEach(picks::add);
                    Collections.shuffle(picks, random);
                    span = span.indexed(picks.stream().mapToLong(i -> i).toArray());
                }
            }
            indices = picks.stream().map(indices::get).toList();
        }
        return new View(Memory.readable(span), indices);
    }
}
