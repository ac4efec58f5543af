package io.hocket.runtime.objects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Codec;
import io.hocket.HocketException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ObjectCodecTest {
    private static final AtomicBoolean TRAP_INITIALISED = new AtomicBoolean();

    private record Point(int x, double y) {
        Point {
            if (x < 0) throw new IllegalArgumentException("x is negative");
        }
    }

    private record Pair<A, B>(A first, B second) {}

    private record Empty() {}

    private record Index(SortedMap<String, Point> points) {}

    @SuppressWarnings("JdkObsolete") // A collection class that does not come back as itself.
    private record Queue(LinkedList<String> names) {}

    private enum Sign {
        PLUS,
        MINUS {
            @Override
            public String toString() {
                return "-";
            }
        }
    }

    static final class Traps {
        static {
            TRAP_INITIALISED.set(true);
        }

        private Traps() {}
    }

    private static class UuidCodec implements Codec<UUID> {
        @Override
        public void write(UUID value, DataOutput out) throws IOException {
            out.writeLong(value.getMostSignificantBits());
            out.writeLong(value.getLeastSignificantBits());
        }

        @Override
        public UUID read(DataInput in) throws IOException {
            return new UUID(in.readLong(), in.readLong());
        }
    }

    private final ObjectCodec codec = new ObjectCodec();

    /// Decodes from the middle of an array, as a gather does.
    private <T> T decode(Class<T> type, byte[] bytes) {
        byte[] padded = new byte[bytes.length + 19];
        Arrays.fill(padded, (byte) 1);
        System.arraycopy(bytes, 0, padded, 3, bytes.length);
        return codec.decode(type, padded, 3, bytes.length);
    }

    private Object copy(Object value) {
        return decode(Object.class, codec.encode(value));
    }

    private static byte[] edit(byte[] bytes, String from, String to) {
        return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    private static Object[] samples() {
        return new Object[] {
            true,
            (byte) -1,
            '\uffff',
            (short) -2,
            Integer.MIN_VALUE,
            -0f,
            Long.MAX_VALUE,
            Double.NaN,
            "",
            "caf\u00e9\0",
            "\ud800 \ud83d\ude00 \udc00",
            Sign.PLUS,
            Sign.MINUS,
            new Empty(),
            new Pair<>(new Pair<>(new Point(1, 2), null), List.of(new Point(3, 4), Sign.MINUS)),
            new Index(new TreeMap<>(Map.of("b", new Point(1, 1), "a", new Point(2, 2)))),
            new boolean[] {true, false},
            new byte[0],
            new char[] {'a', '\ud800'},
            new short[] {1, -1},
            new int[] {1, -1},
            new float[] {1.5f},
            new long[] {Long.MIN_VALUE},
            new double[][] {{1, 2}, null, {}},
            new Point[] {new Point(0, 0), null},
            new Comparable<?>[] {"a", 1},
            Arrays.asList(1, null, "x"),
            new TreeSet<>(Set.of(3, 1)),
            Set.of(new Point(1, 1)),
            Collections.singletonMap(null, Map.of(1L, List.of()))
        };
    }

    @Test
    void everyKindOfValueComesBackEqual() {
        for (Object sample : samples()) assertThat(copy(sample)).isEqualTo(sample);
        assertThat(copy(samples())).isEqualTo(samples());
        assertThat(copy(new Point[0])).isExactlyInstanceOf(Point[].class);
        assertThat(decode(int.class, codec.encode(7))).isEqualTo(7);
        long nan = 0x7ff8_0000_0000_0123L;
        assertThat(Double.doubleToRawLongBits((Double) copy(Double.longBitsToDouble(nan))))
                .isEqualTo(nan);
    }

    @Test
    void setsAndMapsKeepTheirOrder() {
        Map<Integer, String> map = new LinkedHashMap<>();
        Set<Integer> reversed = new TreeSet<>(Comparator.reverseOrder());
        for (int key : new int[] {9, 1, 5}) {
            map.put(key, "");
            reversed.add(key);
        }
        assertThat(copy(map)).hasToString("{9=, 1=, 5=}");
        assertThat(copy(new LinkedHashSet<>(map.keySet()))).hasToString("[9, 1, 5]");
        assertThat(copy(reversed)).hasToString("[9, 5, 1]");
    }

    @Test
    void manyThreadsCopyValuesOfEverySize() {
        IntStream.range(0, 2000).parallel().forEach(size -> {
            Object[] value = {"x".repeat(size), new Random(size).doubles(size).toArray(), new Point(size, 0)};
            assertThat(copy(value)).isEqualTo(value);
        });
    }

    @Test
    void aUsersCodecWorksInsideOtherValuesAndIsNeededOnBothSides() {
        UUID id = new UUID(1, 2);
        assertThatThrownBy(() -> codec.encode(id)).hasMessageContainingAll("java.util.UUID", "registerCodec");
        codec.register(UUID.class, new UuidCodec());
        List<UUID> ids = Collections.nCopies(1000, id);
        assertThat(copy(new Pair<>(ids, id))).isEqualTo(new Pair<>(ids, id));
        byte[] bytes = codec.encode(id);
        assertThatThrownBy(() -> new ObjectCodec().decode(UUID.class, bytes, 0, bytes.length))
                .hasMessageContaining("the sender has a codec for java.util.UUID");
    }

    @Test
    void aCodecThatReadsTooLittleOrTooMuchIsCaught() {
        for (int longs : new int[] {1, 3}) {
            codec.register(UUID.class, new UuidCodec() {
                @Override
                public UUID read(DataInput in) throws IOException {
                    in.readFully(new byte[longs * Long.BYTES]);
                    return new UUID(0, 0);
                }
            });
            assertThatThrownBy(() -> copy(List.of(new UUID(1, 2), 3L)))
                    .hasMessageContaining(longs == 1 ? "read 8 bytes of the 16" : "could not read the 16 bytes");
        }
    }

    @Test
    void mismatchesShowBothSides() {
        byte[] point = codec.encode(new Point(1, 2));
        assertThatThrownBy(() -> decode(String.class, point)).hasMessageContainingAll("$Point", "java.lang.String");
        assertThatThrownBy(() -> decode(long.class, codec.encode(1))).hasMessageContainingAll("Integer", "long");
        assertThatThrownBy(() -> decode(Point.class, edit(point, "int x", "int z")))
                .hasMessageContainingAll("(int z, double y)", "(int x, double y)");
        assertThatThrownBy(() -> decode(Point.class, edit(point, "Point", "Paint")))
                .hasMessageContainingAll("$Paint", "$Point");
        assertThatThrownBy(() -> decode(Sign.class, edit(codec.encode(Sign.PLUS), "PLUS", "PLOP")))
                .hasMessageContaining("PLOP");
        assertThatThrownBy(() -> decode(Point.class, edit(point, "\1\0\0\0", "\377\377\377\377")))
                .hasMessageContaining("x is negative");
    }

    @Test
    @SuppressWarnings({"JdkObsolete", "IdentityHashMapUsage"})
    void collectionsThatCannotComeBackAreErrors() {
        assertThatThrownBy(() -> copy(new Queue(new LinkedList<>())))
                .hasMessageContainingAll("names", "LinkedList", "ArrayList");
        Map<Empty, Integer> byIdentity = new IdentityHashMap<>();
        byIdentity.put(new Empty(), 1);
        byIdentity.put(new Empty(), 2);
        assertThatThrownBy(() -> copy(byIdentity)).hasMessageContaining("2 keys, but only 1");
    }

    @Test
    void anOrdinaryClassThatTheBytesNameIsNeverInitialised() {
        assertThatThrownBy(() -> decode(Object.class, edit(codec.encode(new Empty()), "Empty", "Traps")))
                .hasMessageContaining("RECORD");
        assertThat(TRAP_INITIALISED).isFalse();
    }

    @Test
    void classesComeFromTheRequestedTypesLoaderOrTheThreads(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Guest.java"), "public record Guest(int age) {}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Class<?> type = loader.loadClass("Guest");
            Object guest = type.getConstructor(int.class).newInstance(3);
            assertThat((Object) decode(type, codec.encode(guest))).isEqualTo(guest);
            assertThatThrownBy(() -> copy(List.of(guest))).hasMessageContaining("Guest, a class that this rank lacks");
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(copy(List.of(guest))).isEqualTo(List.of(guest));
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Test
    void theDeepestValueArrivesAndDeeperOnesAndCyclesAreRefused() {
        Object deepest = 1;
        for (int level = 0; level < ObjectCodec.MAX_DEPTH; level++) deepest = new Object[] {deepest};
        assertThat(codec.encode(copy(deepest))).isEqualTo(codec.encode(deepest));
        List<Object> deeper = List.of(deepest);
        assertThatThrownBy(() -> codec.encode(deeper)).hasMessageContaining("more than 512 levels");
        List<Object> cycle = new ArrayList<>();
        cycle.add(new Pair<>(1, cycle));
        assertThatThrownBy(() -> codec.encode(cycle)).hasMessageContaining("contain itself");
        byte[] endless = new byte[100_000];
        for (int i = 0; i < endless.length; i++) endless[i] = i % 2 == 0 ? Kind.LIST.code() : 1;
        assertThatThrownBy(() -> decode(List.class, endless)).hasMessageContaining("more than 512 levels");
    }

    @Test
    void theLargestValueArrivesAndALargerOneIsRefused() {
        int overhead = codec.encode(new byte[1 << 21]).length - (1 << 21);
        byte[] bytes = codec.encode(new byte[ObjectCodec.MAX_BYTES - overhead]);
        assertThat(bytes.length).isEqualTo(ObjectCodec.MAX_BYTES);
        assertThat(codec.decode(byte[].class, bytes, 0, bytes.length).length).isEqualTo(bytes.length - overhead);
        assertThatThrownBy(() -> codec.encode(bytes)).hasMessageContaining("the limit is 268435456");
        assertThatThrownBy(() -> codec.encode(Collections.nCopies(Integer.MAX_VALUE, 1)))
                .hasMessageContaining("the limit is 268435456");
    }

    @Test
    void everyTruncationIsRefused() {
        byte[] bytes = codec.encode(new Object[] {samples(), "x".repeat(200)});
        for (int length = 0; length < bytes.length; length++) {
            int cut = length;
            assertThatThrownBy(() -> codec.decode(Object.class, bytes, 0, cut)).hasMessageContaining("malformed");
        }
    }

    @Test
    void damagedBytesDecodeOrGiveAHocketException() {
        long seed = Long.getLong("seed", System.nanoTime());
        System.out.println("seed " + seed);
        Random random = new Random(seed);
        Object[] samples = samples();
        int refused = 0;
        for (int round = 0; round < 30_000; round++) {
            byte[] bytes = codec.encode(round % 10 == 0 ? samples : samples[random.nextInt(samples.length)]);
            int at = random.nextInt(bytes.length);
            switch (round % 3) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] = (byte) random.nextInt(20);
                default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + random.nextInt(12)), (byte) -1);
            }
            try {
                assertThat(decode(Object.class, bytes)).isNotNull();
            } catch (HocketException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(10_000);
    }
}
