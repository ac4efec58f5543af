package io.hocket;

import io.hocket.core.reduce.Operator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/// How a reduction combines the ranks' elements. An operation must be associative; one that is not commutative is
/// applied in rank order. Only Hocket implements this interface.
///
/// Ranks tell users' operations apart by name, so give each its own, the same on every rank. A user's function may
/// run on any thread, and must not call Hocket's communicators.
public interface Op {
    /// The sum, of any numeric type. Integers wrap around.
    Op SUM = Operator.builtIn("SUM");
    /// The product, of any numeric type.
    Op PRODUCT = Operator.builtIn("PRODUCT");
    /// The least, as by [Math#min].
    Op MIN = Operator.builtIn("MIN");
    /// The greatest, as by [Math#max].
    Op MAX = Operator.builtIn("MAX");
    /// Whether all are true. Of booleans, or of integers, where zero is false and combining gives 0 or 1.
    Op LOGICAL_AND = Operator.builtIn("LOGICAL_AND");
    /// Whether any is true; see [#LOGICAL_AND].
    Op LOGICAL_OR = Operator.builtIn("LOGICAL_OR");
    /// Whether an odd number are true; see [#LOGICAL_AND].
    Op LOGICAL_XOR = Operator.builtIn("LOGICAL_XOR");
    /// `&`, of integers.
    Op BITWISE_AND = Operator.builtIn("BITWISE_AND");
    /// `|`, of integers.
    Op BITWISE_OR = Operator.builtIn("BITWISE_OR");
    /// `^`, of integers.
    Op BITWISE_XOR = Operator.builtIn("BITWISE_XOR");
    /// Of pairs of elements (value, location): the least value, with the lowest location that has it.
    Op MIN_LOCATION = Operator.builtIn("MIN_LOCATION");
    /// Of pairs of elements (value, location): the greatest value, with the lowest location that has it.
    Op MAX_LOCATION = Operator.builtIn("MAX_LOCATION");

    /// Combines records of several elements.
    ///
    /// @param <A> the array type, such as `double[]`
    @FunctionalInterface
    interface Combiner<A> {
        /// Replaces each record of `left` with that record combined with the same record of `right`, which comes
        /// from higher ranks. Only the first `count` elements, a whole number of records, are in use.
        void combine(A left, A right, int count);
    }

    /// Returns an operation on records of `width` elements (at most 512), such as matrices or complex numbers.
    ///
    /// @param arrayType the primitive array class of the elements, such as `double[].class`
    static <A> Op of(String name, boolean commutative, Class<A> arrayType, int width, Combiner<A> combiner) {
        return Operator.custom(name, commutative, arrayType, width, combiner);
    }

    /// Returns an operation on `int` elements.
    static Op ofInts(String name, boolean commutative, IntBinaryOperator function) {
        return of(name, commutative, int[].class, 1, (left, right, count) -> {
            for (int i = 0; i < count; i++) left[i] = function.applyAsInt(left[i], right[i]);
        });
    }

    /// Returns an operation on `long` elements.
    static Op ofLongs(String name, boolean commutative, LongBinaryOperator function) {
        return of(name, commutative, long[].class, 1, (left, right, count) -> {
            for (int i = 0; i < count; i++) left[i] = function.applyAsLong(left[i], right[i]);
        });
    }

    /// Returns an operation on `double` elements.
    static Op ofDoubles(String name, boolean commutative, DoubleBinaryOperator function) {
        return of(name, commutative, double[].class, 1, (left, right, count) -> {
            for (int i = 0; i < count; i++) left[i] = function.applyAsDouble(left[i], right[i]);
        });
    }
}
