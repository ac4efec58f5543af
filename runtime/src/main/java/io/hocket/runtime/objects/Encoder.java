package io.hocket.runtime.objects;

import io.hocket.HocketException;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/// Writes one object, in the format that [Kind] describes.
final class Encoder {
    private final Catalogue catalogue;
    private final Output out;
    private final Map<Class<?>, Integer> classNumbers = new HashMap<>();

    Encoder(Catalogue catalogue, Output out) {
        this.catalogue = catalogue;
        this.out = out;
    }

    /// Writes a value that lies inside `depth` others.
    void write(@Nullable Object value, int depth) {
        if (value == null) {
            out.start(Kind.NULL, 0);
            return;
        }
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        if (depth > ObjectCodec.MAX_DEPTH) {
            throw new HocketException(("a %s lies more than %d levels deep in the object, which is the limit. Does the"
                            + " object contain itself? Cycles cannot be sent.")
                    .formatted(type.getTypeName(), ObjectCodec.MAX_DEPTH));
        }
        UserCodec<?> codec = catalogue.codecFor(type);
        if (codec == null) {
            writeBuiltIn(value, type, depth + 1);
        } else {
            start(Kind.CUSTOM, type);
            codec.write(value, out);
        }
    }

    private void writeBuiltIn(Object value, Class<?> type, int innerDepth) {
        switch (value) {
            case Integer number -> out.start(Kind.INT, Integer.BYTES).writeInt(number);
            case Long number -> out.start(Kind.LONG, Long.BYTES).writeLong(number);
            case Double number -> out.start(Kind.DOUBLE, Double.BYTES).writeDouble(number);
            case Float number -> out.start(Kind.FLOAT, Float.BYTES).writeFloat(number);
            case Short number -> out.start(Kind.SHORT, Short.BYTES).writeShort(number);
            case Byte number -> out.start(Kind.BYTE, Byte.BYTES).writeByte(number);
            case Character letter -> out.start(Kind.CHAR, Character.BYTES).writeUnsignedShort(letter);
            case Boolean flag -> out.start(Kind.BOOLEAN, Byte.BYTES).writeByte((byte) (flag ? 1 : 0));
            case String text -> {
                out.start(Kind.STRING, 0);
                out.writeText(text);
            }
            case Enum<?> constant -> {
                start(Kind.ENUM, type);
                out.writeText(constant.name());
            }
            case Record record -> writeRecord(record, innerDepth);
            case List<?> list -> writeCollection(Kind.LIST, list, innerDepth);
            case SortedSet<?> set when set.comparator() == null -> writeCollection(Kind.SORTED_SET, set, innerDepth);
            case Set<?> set -> writeCollection(Kind.SET, set, innerDepth);
            case SortedMap<?, ?> map when map.comparator() == null -> writeMap(Kind.SORTED_MAP, map, innerDepth);
            case Map<?, ?> map -> writeMap(Kind.MAP, map, innerDepth);
            case Object array when type.isArray() -> writeArray(array, innerDepth);
            default ->
                throw new HocketException(("cannot encode a %s. Send records, strings, enums, boxed values, arrays,"
                                + " lists, sets and maps, or pass a codec for the class to Job.registerCodec.")
                        .formatted(type.getTypeName()));
        }
    }

    /// Starts a value that names its class, and returns whether this is the first use of that class.
    private boolean start(Kind kind, Class<?> type) {
        out.start(kind, 0);
        int next = classNumbers.size();
        Integer known = classNumbers.putIfAbsent(type, next);
        out.writeCount(known == null ? next : known);
        if (known == null) out.writeText(type.getName());
        return known == null;
    }

    private void writeRecord(Record record, int innerDepth) {
        RecordShape shape = catalogue.shapeOf(record.getClass());
        if (start(Kind.RECORD, record.getClass())) out.writeText(shape.signature());
        for (int i = 0; i < shape.size(); i++) write(shape.component(record, i), innerDepth);
    }

    private void writeArray(Object array, int innerDepth) {
        start(Kind.ARRAY, array.getClass());
        out.writeCount(Array.getLength(array));
        if (array instanceof Object[] elements) {
            for (Object element : elements) write(element, innerDepth);
        } else {
            out.writeElements(array);
        }
    }

    private void writeCollection(Kind kind, Collection<?> collection, int innerDepth) {
        int count = startCollection(kind, collection.size());
        int written = 0;
        for (Object element : collection) {
            write(element, innerDepth);
            written++;
        }
        requireUnchanged(count, written);
    }

    private void writeMap(Kind kind, Map<?, ?> map, int innerDepth) {
        int count = startCollection(kind, map.size());
        int written = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            write(entry.getKey(), innerDepth);
            write(entry.getValue(), innerDepth);
            written++;
        }
        requireUnchanged(count, written);
    }

    private int startCollection(Kind kind, int count) {
        out.start(kind, 0);
        out.writeCount(count);
        out.reserve(count); // Each element takes a byte at least, so a vast collection is refused at once.
        return count;
    }

    private static void requireUnchanged(int count, int written) {
        if (written != count) {
            throw new HocketException(
                    "a collection went from %d to %d elements while it was being sent".formatted(count, written));
        }
    }
}
