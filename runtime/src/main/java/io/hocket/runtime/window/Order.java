package io.hocket.runtime.window;

import io.hocket.Op;
import io.hocket.Type;
import io.hocket.core.reduce.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a rank asks of a window's owner, as three `long` words: kind, type and operation; place; and count.
/// Any operands follow in a message of their own.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
record Order(Kind kind, Type type, @Nullable Operator op, long at, long count) {
    static final int TAG = 0;
    static final int OPERAND_TAG = 1;
    static final int REPLY_TAG = 2;
    /// An empty message that follows each refusal of a lock, once that has been seen free.
    static final int FREED_TAG = 3;

    static final int WORDS = 3;

    private static final Kind[] KINDS = Kind.values();
    private static final Type[] TYPES = Type.values();
    private static final List<Op> KNOWN_EVERYWHERE = List.of(
            Op.SUM,
            Op.PRODUCT,
            Op.MIN,
            Op.MAX,
            Op.LOGICAL_AND,
            Op.LOGICAL_OR,
            Op.LOGICAL_XOR,
            Op.BITWISE_AND,
            Op.BITWISE_OR,
            Op.BITWISE_XOR,
            Op.MIN_LOCATION,
            Op.MAX_LOCATION);

    /// A reply is the elements that were there, or one word for the last three. It is empty if the owner's memory has
    /// been freed.
    enum Kind {
        PUT(1, false),
        GET(0, true),
        ACCUMULATE(1, false),
        GET_AND_ACCUMULATE(1, true),
        ATOMIC_GET(0, true),
        /// The operands are the expected elements and then the new ones.
        COMPARE_AND_EXCHANGE(2, true),
        FLUSH(0, true),
        /// `at` is 1 for a sole holder, and the reply is 1 if the lock was free.
        TRY_LOCK(0, true),
        UNLOCK(0, true);

        final int operands;
        final boolean replies;

        Kind(int operands, boolean replies) {
            this.operands = operands;
            this.replies = replies;
        }
    }

    static boolean canCarry(@Nullable Operator op) {
        return op == null || KNOWN_EVERYWHERE.contains(op);
    }

    void encode(long[] words) {
        long opIndex = op == null ? -1 : KNOWN_EVERYWHERE.indexOf(op);
        words[0] = opIndex << 16 | type.ordinal() << 8 | kind.ordinal();
        words[1] = at;
        words[2] = count;
    }

    static Order decode(long[] words) {
        int first = (int) words[0];
        Operator op = first < 0 ? null : (Operator) KNOWN_EVERYWHERE.get(first >> 16);
        return new Order(KINDS[first & 0xff], TYPES[first >> 8 & 0xff], op, words[1], words[2]);
    }

    long bytes() {
        return count * type.bytes();
    }
}
