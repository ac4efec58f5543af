package io.hocket.core.reduce;

import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Type;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// An [Op] as reductions see it.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
public final class Operator implements Op {
    /// The most elements in a record, which keeps a record within the smallest frame.
    public static final int MAX_WIDTH = 512;
    /// How many bits an [#id] has.
    public static final int ID_BITS = 26;

    private static final int FIRST_CUSTOM_ID = 64;

    private final String name;
    private final int id;
    private final boolean commutative;
    private final int width;
    private final int acceptedTypes;
    private final Combiner<Object> combiner;

    private Operator(
            String name, int id, boolean commutative, int width, int acceptedTypes, Combiner<Object> combiner) {
        this.name = name;
        this.id = id;
        this.commutative = commutative;
        this.width = width;
        this.acceptedTypes = acceptedTypes;
        this.combiner = combiner;
    }

    public static Op builtIn(String name) {
        BuiltIn kind = BuiltIn.valueOf(name);
        int accepted = 0;
        for (Type type : Type.values()) accepted |= kind.accepts(type) ? bit(type) : 0;
        return new Operator(name, kind.ordinal() + 1, true, kind.isLocating() ? 2 : 1, accepted, new Kernels(kind));
    }

    public static <A> Op custom(String name, boolean commutative, Class<A> arrayType, int width, Combiner<A> combiner) {
        Type type = Arrays.stream(Type.values())
                .filter(t -> arrayType.getTypeName().equals(t.name().toLowerCase(Locale.ROOT) + "[]"))
                .findFirst()
                .orElseThrow(() -> new HocketException("the operation %s needs a primitive array class, not %s"
                        .formatted(name, arrayType.getTypeName())));
        if (width < 1 || width > MAX_WIDTH) {
            throw new HocketException("the operation %s has records of %d elements; the limits are 1 and %d"
                    .formatted(name, width, MAX_WIDTH));
        }
        String description = "\"%s\" (%scommutative, width %d)".formatted(name, commutative ? "" : "not ", width);
        int id = FIRST_CUSTOM_ID + Math.floorMod(Names.hash(description), (1 << ID_BITS) - FIRST_CUSTOM_ID);
        return new Operator(
                description,
                id,
                commutative,
                width,
                bit(type),
                (left, right, count) -> combiner.combine(arrayType.cast(left), arrayType.cast(right), count));
    }

    /// Returns an operation that applies to `count` elements of `type`.
    public static Operator checked(@Nullable Op op, Type type, long count) {
        if (op instanceof Operator operator && (operator.acceptedTypes & bit(type)) != 0 && operator.fills(count)) {
            return operator;
        }
        throw misfit(op, type, count);
    }

    private static HocketException misfit(@Nullable Op op, Type type, long count) {
        if (!(op instanceof Operator operator)) return new HocketException("expected an Op of Hocket's, but got " + op);
        return new HocketException(
                operator.fills(count)
                        ? "the operation %s does not apply to %s elements".formatted(op, type)
                        : "the operation %s works on records of %d elements, but the count is %d"
                                .formatted(op, operator.width, count));
    }

    private boolean fills(long count) {
        return width == 1 || count % width == 0;
    }

    private static int bit(Type type) {
        return 1 << type.ordinal();
    }

    /// Returns a number, not zero, that is the same on every rank.
    public int id() {
        return id;
    }

    public boolean isCommutative() {
        return commutative;
    }

    /// Returns the number of elements in a record.
    public int width() {
        return width;
    }

    /// Returns the kernels of a built-in operation.
    @Nullable
    Kernels kernels() {
        return combiner instanceof Kernels kernels ? kernels : null;
    }

    void combine(Object left, Object right, int count) {
        combiner.combine(left, right, count);
    }

    @Override
    public String toString() {
        return name;
    }
}
