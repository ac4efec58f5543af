package io.hocket.runtime.objects;

import io.hocket.HocketException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Takes one record class's instances apart, and puts them together through its canonical constructor.
final class RecordShape {
    private final Class<?> type;
    private final Field[] fields;
    private final Class<?>[] accepted;
    private final Constructor<?> constructor;
    private final String signature;

    RecordShape(Class<?> type) {
        this.type = type;
        RecordComponent[] components = type.getRecordComponents();
        fields = new Field[components.length];
        accepted = new Class<?>[components.length];
        Class<?>[] parameters = new Class<?>[components.length];
        StringJoiner declared = new StringJoiner(", ", "(", ")");
        try {
            for (int i = 0; i < components.length; i++) {
                // Fields, not accessors: one that masks or derives its value would change the record on its way.
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
                parameters[i] = components[i].getType();
                accepted[i] = ObjectCodec.boxed(parameters[i]);
                declared.add(components[i].getGenericType().getTypeName() + " " + components[i].getName());
            }
            constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new HocketException(
                    "cannot reach into the record %s. Open its package to Hocket, or register a codec for it."
                            .formatted(type.getName()),
                    e);
        }
        signature = declared.toString();
    }

    /// Returns the components as they are declared, such as `(int x, int y)`.
    String signature() {
        return signature;
    }

    int size() {
        return fields.length;
    }

    @Nullable
    Object component(Object record, int index) {
        try {
            return fields[index].get(record);
        } catch (IllegalAccessException e) {
            throw new HocketException("cannot read " + fields[index], e);
        }
    }

    Object create(@Nullable Object[] components) {
        for (int i = 0; i < components.length; i++) {
            Object value = components[i];
            if (value == null ? fields[i].getType().isPrimitive() : !accepted[i].isInstance(value)) {
                throw misfit(fields[i], value);
            }
        }
        try {
            return constructor.newInstance(components);
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            throw new HocketException(
                    "the constructor of %s refused the values that arrived: %s".formatted(type.getName(), cause),
                    cause);
        }
    }

    private HocketException misfit(Field field, @Nullable Object value) {
        return new HocketException(("component %s of %s is a %s, but %s arrived for it. Declare a collection as a List,"
                        + " Set or Map, or register a codec for its class.")
                .formatted(
                        field.getName(),
                        type.getName(),
                        field.getType().getTypeName(),
                        value == null ? "null" : "a " + value.getClass().getTypeName()));
    }
}
