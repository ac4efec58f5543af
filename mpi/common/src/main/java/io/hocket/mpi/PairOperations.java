package io.hocket.mpi;

import io.hocket.Op;
import io.hocket.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/// The predefined operations on the datatypes whose items are two elements.
@SuppressWarnings("ReferenceEquality")
final class PairOperations {
    private PairOperations() {}

    /// Returns what `op` is on items of this kind, or null if it does not apply to them.
    static @Nullable Op of(Op op, Unit unit, Type type) {
        boolean locating = op == Op.MIN_LOCATION || op == Op.MAX_LOCATION;
        return switch (unit) {
            case NUMBER, PAIR -> op;
            case SHORT_AND_INT -> locating ? location(op, Type.SHORT) : null;
            case LONG_AND_INT -> locating ? location(op, Type.LONG) : null;
            case FLOAT_AND_INT -> locating ? location(op, Type.FLOAT) : null;
            case DOUBLE_AND_INT -> locating ? location(op, Type.DOUBLE) : null;
            case COMPLEX -> op == Op.SUM ? op : op == Op.PRODUCT ? complexProduct(type) : null;
            case MIXED -> null;
        };
    }

    /// The items travel as bytes, without their padding.
    private static Op location(Op op, Type value) {
        int width = value.bytes() + Integer.BYTES;
        int better = op == Op.MIN_LOCATION ? -1 : 1;
        return Op.of(op + " of " + value + " and INT", true, byte[].class, width, (left, right, count) -> {
            ByteBuffer kept = ByteBuffer.wrap(left).order(ByteOrder.nativeOrder());
            ByteBuffer other = ByteBuffer.wrap(right).order(ByteOrder.nativeOrder());
            for (int at = 0; at < count; at += width) {
                int order = Integer.signum(compare(value, other, kept, at));
                int index = at + value.bytes();
                if (order == better || (order == 0 && other.getInt(index) < kept.getInt(index))) {
                    System.arraycopy(right, at, left, at, width);
                }
            }
        });
    }

    /// Adding zero makes the two zeros equal.
    private static int compare(Type value, ByteBuffer one, ByteBuffer other, int at) {
        return switch (value) {
            case SHORT -> Short.compare(one.getShort(at), other.getShort(at));
            case LONG -> Long.compare(one.getLong(at), other.getLong(at));
            case FLOAT -> Float.compare(one.getFloat(at) + 0f, other.getFloat(at) + 0f);
            default -> Double.compare(one.getDouble(at) + 0d, other.getDouble(at) + 0d);
        };
    }

    private static Op complexProduct(Type type) {
        if (type == Type.FLOAT) {
            return Op.of("complex PRODUCT", true, float[].class, 2, (left, right, count) -> {
                for (int i = 0; i < count; i += 2) {
                    float real = left[i] * right[i] - left[i + 1] * right[i + 1];
                    left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
                    left[i] = real;
                }
            });
        }
        return Op.of("complex PRODUCT", true, double[].class, 2, (left, right, count) -> {
            for (int i = 0; i < count; i += 2) {
                double real = left[i] * right[i] - left[i + 1] * right[i + 1];
                left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
                left[i] = real;
            }
        });
    }
}
