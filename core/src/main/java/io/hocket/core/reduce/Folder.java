package io.hocket.core.reduce;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.memory.Spans;
import java.lang.reflect.Array;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Applies an operation to memory of any kind, for one thread at a time.
///
/// Operands pass through two small arrays that stay in the first-level cache. There they start at the same index,
/// which is what the JIT needs to vectorise a loop, and one kernel serves heap, native and strided memory alike.
@SuppressWarnings("EnumOrdinal")
public final class Folder {
    private static final int TILE_BYTES = Operator.MAX_WIDTH * Long.BYTES;

    /// Up to here, bulk copies and loops take longer to start than single words take in all.
    private static final int MAX_WORDWISE_BYTES = 32;

    private record Tiles(Object left, Object right, Memory leftMemory, Memory rightMemory) {}

    private final @Nullable Tiles[] tilesByType = new Tiles[Type.values().length];

    private final NativeBuffer wordBuffer = new NativeBuffer();
    private final long wordAddress = wordBuffer.ensure(Long.BYTES);

    /// Sets `target` to `left` combined with `right`. The target may be either operand.
    public void fold(
            Operator op,
            Type type,
            Memory left,
            long leftAt,
            Memory right,
            long rightAt,
            Memory target,
            long targetAt,
            long bytes) {
        if ((left == Native.MEMORY || right == Native.MEMORY) && isSum(op, type)) {
            if (right == Native.MEMORY) add(type, left, leftAt, rightAt, target, targetAt, bytes);
            else add(type, right, rightAt, leftAt, target, targetAt, bytes);
            return;
        }
        Tiles tiles = tiles(type);
        int tileBytes = tileBytes(op, type);
        for (long done = 0; done < bytes; done += tileBytes) {
            int length = (int) Math.min(tileBytes, bytes - done);
            Memory.copy(left, leftAt + done, tiles.leftMemory, 0, length);
            Memory.copy(right, rightAt + done, tiles.rightMemory, 0, length);
            combine(op, type, tiles, length);
            Memory.copy(tiles.leftMemory, 0, target, targetAt + done, length);
        }
    }

    private static boolean isSum(Operator op, Type type) {
        Kernels kernels = op.kernels();
        return kernels != null && kernels.isSumOf(type);
    }

    /// Adds what lies at `address`. Only operands that are not lined up in arrays pass through a tile.
    private void add(Type type, Memory terms, long termsAt, long address, Memory target, long targetAt, long bytes) {
        Object sums = target.array();
        Object termsArray = terms.array();
        if (sums != null && termsArray != null && terms.arrayIndex(termsAt) == target.arrayIndex(targetAt)) {
            Sums.add(sums, termsArray, target.arrayIndex(targetAt), elements(type, bytes), address);
            return;
        }
        Tiles tiles = tiles(type);
        for (long done = 0; done < bytes; done += TILE_BYTES) {
            int length = (int) Math.min(TILE_BYTES, bytes - done);
            Memory.copy(terms, termsAt + done, tiles.leftMemory, 0, length);
            Sums.add(tiles.left, tiles.left, 0, elements(type, length), address + done);
            Memory.copy(tiles.leftMemory, 0, target, targetAt + done, length);
        }
    }

    private static int elements(Type type, long bytes) {
        return (int) (bytes >> Integer.numberOfTrailingZeros(type.bytes()));
    }

    /// Sets `target` to `operands` ranges of native memory, `stride` apart, combined in that order.
    public void foldAll(
            Operator op, Type type, long first, long stride, int operands, Memory target, long targetAt, long bytes) {
        Kernels kernels = op.kernels();
        if (bytes <= MAX_WORDWISE_BYTES && kernels != null && kernels.combinesWords(type)) {
            for (int at = 0; at < bytes; at += Long.BYTES) {
                long word = Native.getLong(first + at);
                for (int i = 1; i < operands; i++)
                    word = kernels.combine(type, word, Native.getLong(first + at + i * stride));
                Native.putLong(wordAddress, word);
                target.write(targetAt + at, wordAddress, Long.BYTES);
            }
        } else {
            foldRanges(op, type, first, stride, operands, target, targetAt, bytes);
        }
    }

    private void foldRanges(
            Operator op, Type type, long first, long stride, int operands, Memory target, long targetAt, long bytes) {
        boolean sum = isSum(op, type);
        if (sum && target.array() != null) {
            target.write(targetAt, first, bytes);
            for (int i = 1; i < operands; i++) add(type, target, targetAt, first + i * stride, target, targetAt, bytes);
            return;
        }
        Tiles tiles = tiles(type);
        int tileBytes = tileBytes(op, type);
        for (long done = 0; done < bytes; done += tileBytes) {
            int length = (int) Math.min(tileBytes, bytes - done);
            tiles.leftMemory.write(0, first + done, length);
            for (int i = 1; i < operands; i++) {
                long address = first + i * stride + done;
                if (sum) {
                    Sums.add(tiles.left, tiles.left, 0, elements(type, length), address);
                } else {
                    tiles.rightMemory.write(0, address, length);
                    combine(op, type, tiles, length);
                }
            }
            Memory.copy(tiles.leftMemory, 0, target, targetAt + done, length);
        }
    }

    private static void combine(Operator op, Type type, Tiles tiles, int bytes) {
        try {
            op.combine(tiles.left, tiles.right, elements(type, bytes));
        } catch (RuntimeException | Error e) {
            // This may be any thread in the middle of other work, so the failure must go to the call it belongs to.
            throw new HocketException("the operation " + op + " threw " + e, e);
        }
    }

    private static int tileBytes(Operator op, Type type) {
        return op.width() == 1 ? TILE_BYTES : TILE_BYTES - TILE_BYTES % (op.width() * type.bytes());
    }

    private Tiles tiles(Type type) {
        Tiles tiles = tilesByType[type.ordinal()];
        return tiles != null ? tiles : createTiles(type);
    }

    private Tiles createTiles(Type type) {
        Class<?> element = Class.forPrimitiveName(type.name().toLowerCase(Locale.ROOT));
        int length = TILE_BYTES / type.bytes();
        Object left = Array.newInstance(element, length);
        Object right = Array.newInstance(element, length);
        Tiles tiles = new Tiles(left, right, Spans.ofArray(left, length, type), Spans.ofArray(right, length, type));
        tilesByType[type.ordinal()] = tiles;
        return tiles;
    }
}
