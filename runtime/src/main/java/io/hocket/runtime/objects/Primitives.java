package io.hocket.runtime.objects;

import java.lang.foreign.ValueLayout;
import java.util.Map;

/// How the elements of primitive arrays lie among a message's bytes.
final class Primitives {
    private static final Map<Class<?>, ValueLayout> LAYOUTS = Map.of(
            boolean.class, ValueLayout.JAVA_BOOLEAN,
            byte.class, ValueLayout.JAVA_BYTE,
            char.class, ValueLayout.JAVA_CHAR_UNALIGNED,
            short.class, ValueLayout.JAVA_SHORT_UNALIGNED,
            int.class, ValueLayout.JAVA_INT_UNALIGNED,
            float.class, ValueLayout.JAVA_FLOAT_UNALIGNED,
            long.class, ValueLayout.JAVA_LONG_UNALIGNED,
            double.class, ValueLayout.JAVA_DOUBLE_UNALIGNED);

    private Primitives() {}

    static ValueLayout layoutOf(Class<?> primitive) {
        ValueLayout layout = LAYOUTS.get(primitive);
        if (layout == null) throw new IllegalArgumentException(primitive + " is not a primitive element type");
        return layout;
    }
}
