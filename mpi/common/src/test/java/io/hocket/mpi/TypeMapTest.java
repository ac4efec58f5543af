package io.hocket.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Compares datatypes with MPI's definition of them, a list of elements and their places.
class TypeMapTest {
    private static final int ORIGIN = 1 << 16;
    private static final Type[] BASICS = {Type.BYTE, Type.SHORT, Type.INT, Type.DOUBLE};

    private record Element(long at, int bytes) {}

    private record Both(TypeMap map, List<Element> elements) {
        List<Element> repeated(long at, int count, long stride) {
            List<Element> all = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                for (Element element : elements) all.add(new Element(at + i * stride + element.at, element.bytes));
            }
            return all;
        }
    }

    private static Both random(Random random, int depth) {
        if (depth == 0) {
            Type type = BASICS[random.nextInt(BASICS.length)];
            return new Both(TypeMap.of(type), List.of(new Element(0, type.bytes())));
        }
        Both old = random(random, depth - 1);
        long extent = old.map.extent();
        int count = random.nextInt(4);
        int length = random.nextInt(3) + 1;
        int place = random.nextInt(41) - 20;
        return switch (random.nextInt(4)) {
            case 0 -> new Both(old.map.repeated(count), old.repeated(0, count, extent));
            case 1 ->
                new Both(
                        old.map.vector(count, length, place),
                        new Both(old.map, old.repeated(0, length, extent)).repeated(0, count, place));
            case 2 -> new Both(old.map.resized(place, count * 8L), old.elements);
            default -> {
                Both other = random(random, random.nextInt(depth));
                List<Element> all = old.repeated(place, length, extent);
                all.addAll(other.repeated(24, count, other.map.extent()));
                yield new Both(
                        TypeMap.struct(
                                new int[] {length, count}, new int[] {place, 24}, 1, new TypeMap[] {old.map, other.map
                                }),
                        all);
            }
        };
    }

    @Test
    void viewsAndCountsFollowTheDefinition() {
        byte[] buffer = new byte[2 * ORIGIN];
        new Random(0).nextBytes(buffer);
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            Both type = random(random, 1 + seed % 3);
            int count = random.nextInt(4);
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            List<Element> elements = type.repeated(ORIGIN, count, type.map.extent());
            for (int i = 0; i < elements.size(); i++) {
                assertThat(type.map.elementsIn(expected.size()))
                        .as("seed %d", seed)
                        .isEqualTo(i);
                assertThat(type.map.bytesOf(i)).as("seed %d", seed).isEqualTo(expected.size());
                expected.write(buffer, (int) elements.get(i).at, elements.get(i).bytes);
            }
            Data data = new Data(buffer, ORIGIN, count, type.map);
            byte[] packed = new byte[data.packedBytes()];
            data.packInto(packed, 0);
            assertThat(packed).as("seed %d", seed).isEqualTo(expected.toByteArray());

            int cut = random.nextInt(packed.length + 1);
            Memory rest = Spans.copyOf(data.bytes().slice(cut, packed.length - cut));
            assertThat(rest.segment().orElseThrow().toArray(ValueLayout.JAVA_BYTE))
                    .as("seed %d", seed)
                    .isEqualTo(Arrays.copyOfRange(packed, cut, packed.length));
        }
    }

    @Test
    void aStructureIsPaddedUnlessItsBoundsAreSet() {
        TypeMap pair = TypeMap.pair(Type.DOUBLE, Type.INT, Unit.DOUBLE_AND_INT);
        assertThat(List.of(pair.size(), pair.extent(), pair.trueExtent())).containsExactly(12L, 16L, 12L);
        assertThat(pair.resized(-4, 13).repeated(2).extent()).isEqualTo(26);
    }

    @Test
    void itemsOutsideTheBufferAreRefused() {
        TypeMap column = TypeMap.of(Type.INT).vector(3, 1, 16);
        assertThat(column.view(new int[9], 0, 1).count()).isEqualTo(3);
        assertThatThrownBy(() -> column.view(new int[8], 0, 1))
                .hasMessageContaining("need bytes 0 to 35 of the int[], which has 32");
        assertThatThrownBy(() -> TypeMap.of(Type.INT).view(new int[8], -4, 1)).isInstanceOf(MpiError.class);
        assertThatThrownBy(() -> TypeMap.of(Type.INT).view(new int[2][2], 0, 1)).hasMessageContaining("int[][]");
    }
}
