package mpi;

import io.hocket.Type;
import io.hocket.core.engine.WholeReceive;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.mpi.Data;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.TypeMap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Data whose size a receiver cannot know: objects, in Java's serialization, and packed buffers. A message of them
/// starts with an `int`, the number of objects or of packed bytes, which a probe can see.
final class Encoded {
    private Encoded() {}

    static boolean applies(Data data) {
        return applies(data.buffer(), data.map());
    }

    static boolean applies(@Nullable Object buffer, TypeMap map) {
        return map.type() == Type.OBJECT || buffer instanceof mpjbuf.Buffer;
    }

    static Memory outgoing(Data data) {
        byte[] bytes = encode(data);
        return Spans.ofArray(bytes, bytes.length, Type.OBJECT);
    }

    /// Fills `target` from a message that has come, and returns its status with the number of objects as the count.
    static io.hocket.Status deliver(WholeReceive message, Data target) {
        io.hocket.Status found = message.await();
        if (found.count() > 0 && message.messageType() != Type.OBJECT) {
            throw ErrorClass.TYPE.error(
                    "the message from rank %d (tag %d) has %s elements, but objects or a packed buffer were expected"
                            .formatted(found.source(), found.tag(), message.messageType()));
        }
        int count = found.count() == 0
                ? 0
                : decode(message.content().segment().orElseThrow().toArray(ValueLayout.JAVA_BYTE), target);
        return new io.hocket.Status(found.source(), found.tag(), count, Type.OBJECT, false);
    }

    static byte[] encode(Data data) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (data.buffer() instanceof mpjbuf.Buffer packed) {
            bytes.writeBytes(header(packed.getSize()));
            bytes.write(packed.bytes(0), 0, packed.getSize());
            return bytes.toByteArray();
        }
        int[] indices = indicesOf(data, data.count() * data.map().size());
        bytes.writeBytes(header(indices.length));
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (int index : indices) out.writeObject(arrayOf(data)[index]);
        } catch (IOException e) {
            throw ErrorClass.BUFFER.error("an object cannot be serialized: " + e, e);
        }
        return bytes.toByteArray();
    }

    /// Returns the number of objects, or of packed bytes.
    static int decode(byte[] bytes, Data target) {
        int count = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt();
        if (target.buffer() instanceof mpjbuf.Buffer packed) {
            packed.clear();
            System.arraycopy(
                    bytes, Integer.BYTES, packed.bytes(bytes.length - Integer.BYTES), 0, bytes.length - Integer.BYTES);
            return count;
        }
        long room = target.count() * target.map().size();
        if (count > room)
            throw ErrorClass.TRUNCATE.error(
                    "the message has %d objects, but the receive holds %d".formatted(count, room));
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(bytes, Integer.BYTES, bytes.length))) {
            for (int index : indicesOf(target, count)) arrayOf(target)[index] = in.readObject();
        } catch (IOException | ClassNotFoundException | ArrayStoreException e) {
            throw ErrorClass.TYPE.error(
                    "an object cannot be read into the "
                            + arrayOf(target).getClass().getTypeName() + ": " + e,
                    e);
        }
        return count;
    }

    /// Puts any data into a packed buffer, and returns the position after it.
    static int pack(Data data, mpjbuf.Buffer packed, int position) {
        if (!applies(data)) return data.packInto(packed.bytes(Math.addExact(position, data.packedBytes())), position);
        byte[] bytes = encode(data);
        int next = pack(MPI.INT.in(new int[] {bytes.length}, 0, 1), packed, position);
        return pack(MPI.BYTE.in(bytes, 0, bytes.length), packed, next);
    }

    /// The inverse of [#pack].
    static int unpack(mpjbuf.Buffer packed, int position, Data target) {
        if (!applies(target))
            return target.unpackFrom(ByteBuffer.wrap(packed.bytes(0)).slice(0, packed.getSize()), position);
        int[] length = new int[1];
        int next = unpack(packed, position, MPI.INT.in(length, 0, 1));
        if (length[0] < Integer.BYTES || length[0] > packed.getSize() - next) {
            throw ErrorClass.TYPE.error("no objects were packed at position " + position);
        }
        decode(Arrays.copyOfRange(packed.bytes(0), next, next + length[0]), target);
        return next + length[0];
    }

    private static byte[] header(int count) {
        return ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(count)
                .array();
    }

    /// An object takes one byte in a [TypeMap], so that places are indices.
    private static int[] indicesOf(Data data, long objects) {
        if (objects < 0) throw ErrorClass.COUNT.error("the count is " + data.count() + ", but must not be negative");
        if (objects == 0) return new int[0];
        int length = arrayOf(data).length;
        IntStream.Builder indices = IntStream.builder();
        data.map().runs().forEach(0, objects, (place, _, run) -> {
            long first = data.offset() + place;
            if (first < 0 || first + run > length) {
                throw ErrorClass.BUFFER.error(
                        "the call needs elements %d to %d of an array of %d".formatted(first, first + run - 1, length));
            }
            for (int i = 0; i < run; i++) indices.add((int) first + i);
        });
        return indices.build().toArray();
    }

    static Object[] arrayOf(Data data) {
        if (data.buffer() instanceof Object[] array) return array;
        throw ErrorClass.BUFFER.error("the buffer for MPI.OBJECT must be an array of objects, but is "
                + (data.buffer() == null
                        ? "null"
                        : "a " + data.buffer().getClass().getTypeName()));
    }
}
