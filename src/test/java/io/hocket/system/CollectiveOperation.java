package io.hocket.system;

import io.hocket.Op;
import io.hocket.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/// An operation on one type, with a plain model of it.
///
/// @param input turns random bits into an element, such that floating-point results are exact in any order.
///     Null if any bits will do
/// @param model folds a record into the one on its left
record CollectiveOperation(Op op, Type type, int width, LongUnaryOperator input, RecordFold model) {
    static final List<Type> TYPES =
            List.of(Type.BYTE, Type.BOOLEAN, Type.CHAR, Type.SHORT, Type.INT, Type.FLOAT, Type.LONG, Type.DOUBLE);

    /// Every built-in operation on every type that it applies to.
    static final List<CollectiveOperation> BUILT_IN =
            TYPES.stream().flatMap(type -> builtIn(type).stream()).toList();

    static final List<CollectiveOperation> USERS = List.of(
            simple(Op.ofInts("plus one", true, (a, b) -> a + b + 1), Type.INT, any(Type.INT), (a, b) -> a + b + 1),
            simple(Op.ofLongs("first", false, (a, _) -> a), Type.LONG, any(Type.LONG), (a, _) -> a),
            simple(Op.ofDoubles("last", false, (_, b) -> b), Type.DOUBLE, any(Type.DOUBLE), (_, b) -> b),
            onRecords("complex product", true, 2, CollectiveOperation::multiplyComplex),
            onRecords("triangular product", false, 3, CollectiveOperation::multiplyTriangular));

    /// Returns the elements of a call that combines nothing.
    static CollectiveOperation none(Type type) {
        return new CollectiveOperation(null, type, 1, any(type), null);
    }

    /// Turns random bits into inputs.
    void makeElementsOf(long[] bits) {
        for (int at = 0; input != null && at < bits.length; at++) bits[at] = input.applyAsLong(bits[at]);
    }

    /// Folds each record of `right` into that of `left`.
    void fold(long[] left, long[] right) {
        for (int at = 0; at < left.length; at += width) model.fold(left, right, at);
    }

    private static LongUnaryOperator any(Type type) {
        return isFloating(type) ? bits -> bits % 10_000 : bits -> CollectiveData.narrow(type, bits);
    }

    private static boolean isFloating(Type type) {
        return type == Type.FLOAT || type == Type.DOUBLE;
    }

    private static List<CollectiveOperation> builtIn(Type type) {
        List<CollectiveOperation> all = new ArrayList<>();
        LongUnaryOperator any = any(type);
        if (!isFloating(type)) {
            LongUnaryOperator mostlyTrue = bits -> bits % 5 == 0 ? 0 : any.applyAsLong(bits | 1);
            LongUnaryOperator mostlyFalse = bits -> bits % 5 == 0 ? any.applyAsLong(bits | 1) : 0;
            all.add(simple(Op.LOGICAL_AND, type, mostlyTrue, (a, b) -> a != 0 && b != 0 ? 1 : 0));
            all.add(simple(Op.LOGICAL_OR, type, mostlyFalse, (a, b) -> a != 0 || b != 0 ? 1 : 0));
            all.add(simple(Op.LOGICAL_XOR, type, mostlyTrue, (a, b) -> (a != 0) != (b != 0) ? 1 : 0));
        }
        if (type == Type.BOOLEAN) return all;
        if (!isFloating(type)) {
            all.add(simple(Op.BITWISE_AND, type, bits -> any.applyAsLong(bits | bits >> 7), (a, b) -> a & b));
            all.add(simple(Op.BITWISE_OR, type, bits -> any.applyAsLong(bits & bits >> 7), (a, b) -> a | b));
            all.add(simple(Op.BITWISE_XOR, type, any, (a, b) -> a ^ b));
        }
        LongUnaryOperator factor = isFloating(type)
                ? bits -> bits % 3 == 0 ? -2 : bits % 3 == 1 ? -1 : 1
                : bits -> any.applyAsLong(bits | 1);
        all.add(simple(Op.SUM, type, any, Long::sum));
        all.add(simple(Op.PRODUCT, type, factor, (a, b) -> a * b));
        all.add(simple(Op.MIN, type, any, Math::min));
        all.add(simple(Op.MAX, type, any, Math::max));
        all.add(locating(Op.MIN_LOCATION, type, -1));
        all.add(locating(Op.MAX_LOCATION, type, 1));
        return all;
    }

    private static CollectiveOperation simple(Op op, Type type, LongUnaryOperator input, LongBinaryOperator model) {
        return new CollectiveOperation(
                op,
                type,
                1,
                input,
                (left, right, at) -> left[at] = CollectiveData.narrow(type, model.applyAsLong(left[at], right[at])));
    }

    /// Its inputs are few, so that ties are common.
    private static CollectiveOperation locating(Op op, Type type, int direction) {
        return new CollectiveOperation(op, type, 2, bits -> bits & 7, (left, right, at) -> {
            int better = direction * Long.compare(right[at], left[at]);
            if (better > 0 || (better == 0 && right[at + 1] < left[at + 1])) System.arraycopy(right, at, left, at, 2);
        });
    }

    interface RecordFold {
        void fold(long[] left, long[] right, int at);
    }

    private static CollectiveOperation onRecords(String name, boolean commutative, int width, RecordFold fold) {
        Op op = Op.of(name, commutative, long[].class, width, (left, right, count) -> {
            for (int at = 0; at < count; at += width) fold.fold(left, right, at);
        });
        return new CollectiveOperation(op, Type.LONG, width, null, fold);
    }

    private static void multiplyComplex(long[] left, long[] right, int at) {
        long real = left[at] * right[at] - left[at + 1] * right[at + 1];
        left[at + 1] = left[at] * right[at + 1] + left[at + 1] * right[at];
        left[at] = real;
    }

    /// Multiplies matrices (a b; 0 c).
    private static void multiplyTriangular(long[] left, long[] right, int at) {
        left[at + 1] = left[at] * right[at + 1] + left[at + 1] * right[at + 2];
        left[at] *= right[at];
        left[at + 2] *= right[at + 2];
    }

    @Override
    public String toString() {
        return op == null ? type.toString() : op + " of " + type;
    }
}
