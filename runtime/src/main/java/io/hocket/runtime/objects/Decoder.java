package io.hocket.runtime.objects;

import io.hocket.HocketException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Reads one object that an [Encoder] wrote. Of the classes that the bytes name, it initialises and instantiates only
/// records, enums and those with a codec. Containers grow as their elements arrive, so a false count allocates nothing.
final class Decoder {
    private final Catalogue catalogue;
    private final Input in;
    private final Class<?> requested;
    private final List<Named> classes = new ArrayList<>();

    private record Named(Kind kind, Class<?> type) {}

    Decoder(Catalogue catalogue, Input in, Class<?> requested) {
        this.catalogue = catalogue;
        this.in = in;
        this.requested = requested;
    }

    /// Reads a value that lies inside `depth` others.
    @Nullable
    Object read(int depth) {
        Kind kind = Kind.of(in.require(1).readByte());
        if (depth > ObjectCodec.MAX_DEPTH && kind != Kind.NULL) {
            throw Input.malformed("it is more than " + ObjectCodec.MAX_DEPTH + " levels deep");
        }
        return switch (kind) {
            case NULL -> null;
            case BOOLEAN -> in.require(Byte.BYTES).readByte() != 0;
            case BYTE -> in.require(Byte.BYTES).readByte();
            case CHAR -> (char) in.require(Character.BYTES).readUnsignedShort();
            case SHORT -> in.require(Short.BYTES).readShort();
            case INT -> in.require(Integer.BYTES).readInt();
            case FLOAT -> in.require(Float.BYTES).readFloat();
            case LONG -> in.require(Long.BYTES).readLong();
            case DOUBLE -> in.require(Double.BYTES).readDouble();
            case STRING -> in.readText();
            case ENUM -> readConstant(readClass(kind));
            case RECORD -> readRecord(readClass(kind), depth + 1);
            case ARRAY -> readArray(readClass(kind).componentType(), depth + 1);
            case LIST -> readValues(in.readCount(), depth + 1);
            case SET -> readSet(new LinkedHashSet<>(), depth + 1);
            case SORTED_SET -> readSet(new TreeSet<>(), depth + 1);
            case MAP -> readMap(new LinkedHashMap<>(), depth + 1);
            case SORTED_MAP -> readMap(new TreeMap<>(), depth + 1);
            case CUSTOM -> readCustom(readClass(kind));
        };
    }

    private Class<?> readClass(Kind kind) {
        int number = in.readCount();
        if (number == classes.size()) classes.add(new Named(kind, readNewClass(kind)));
        if (number >= classes.size() || classes.get(number).kind() != kind) {
            throw Input.malformed("there is no %s class number %d".formatted(kind, number));
        }
        return classes.get(number).type();
    }

    private Class<?> readNewClass(Kind kind) {
        Class<?> type = catalogue.resolve(in.readText(), requested);
        if ((kind == Kind.ENUM && !type.isEnum())
                || (kind == Kind.RECORD && !type.isRecord())
                || (kind == Kind.ARRAY && !type.isArray())) {
            throw new HocketException(
                    "the sender's %s is of the kind %s, but this rank's is not".formatted(type.getTypeName(), kind));
        }
        if (kind == Kind.RECORD) {
            String theirs = in.readText();
            String ours = catalogue.shapeOf(type).signature();
            if (!theirs.equals(ours)) {
                throw new HocketException(
                        "the sender's record %s has the components %s, but this rank's has %s. Run one build everywhere."
                                .formatted(type.getName(), theirs, ours));
            }
        }
        return type;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is known to be an enum, but not which.
    private Object readConstant(Class<?> type) {
        String name = in.readText();
        try {
            return Enum.valueOf((Class) type, name);
        } catch (IllegalArgumentException e) {
            throw new HocketException(
                    "the sender's enum %s has a constant %s, but this rank's does not".formatted(type.getName(), name),
                    e);
        }
    }

    private Object readRecord(Class<?> type, int innerDepth) {
        RecordShape shape = catalogue.shapeOf(type);
        @Nullable Object[] components = new Object[shape.size()];
        for (int i = 0; i < components.length; i++) components[i] = read(innerDepth);
        return shape.create(components);
    }

    private Object readCustom(Class<?> type) {
        UserCodec<?> codec = catalogue.codecFor(type);
        if (codec != null) return codec.read(in);
        throw new HocketException(
                "the sender has a codec for %s, but this rank does not. Call Job.registerCodec here too."
                        .formatted(type.getTypeName()));
    }

    private Object readArray(Class<?> elementType, int innerDepth) {
        int count = in.readCount();
        if (elementType.isPrimitive()) return in.readElements(elementType, count);
        List<@Nullable Object> values = readValues(count, innerDepth);
        Object array = Array.newInstance(elementType, count);
        for (int i = 0; i < count; i++) {
            Object value = values.get(i);
            if (value != null && !elementType.isInstance(value)) {
                throw new HocketException("a %s arrived for an array of %s"
                        .formatted(value.getClass().getTypeName(), elementType.getTypeName()));
            }
            Array.set(array, i, value);
        }
        return array;
    }

    private List<@Nullable Object> readValues(long count, int innerDepth) {
        in.require(count);
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < count; i++) values.add(read(innerDepth));
        return values;
    }

    private Object readSet(Set<@Nullable Object> set, int innerDepth) {
        List<@Nullable Object> values = readValues(in.readCount(), innerDepth);
        fill(set, values.size(), () -> set.addAll(values));
        return set;
    }

    private Object readMap(Map<@Nullable Object, @Nullable Object> map, int innerDepth) {
        List<@Nullable Object> values = readValues(2L * in.readCount(), innerDepth);
        fill(map.keySet(), values.size() / 2, () -> {
            for (int i = 0; i < values.size(); i += 2) map.put(values.get(i), values.get(i + 1));
        });
        return map;
    }

    /// Runs `insertion`, which calls the keys' own methods, and checks that it kept all `count` of them.
    private static void fill(Collection<? extends @Nullable Object> keys, int count, Runnable insertion) {
        try {
            insertion.run();
        } catch (RuntimeException e) {
            throw new HocketException("the keys of a set or map that arrived cannot be compared: " + e, e);
        }
        if (keys.size() != count) {
            throw new HocketException(
                    "a set or map arrived with %d keys, but only %d of them differ".formatted(count, keys.size()));
        }
    }
}
