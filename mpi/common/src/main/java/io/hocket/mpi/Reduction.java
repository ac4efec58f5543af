package io.hocket.mpi;

import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Spans;
import io.hocket.core.reduce.Operator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// An MPI operation, which unlike the engine's applies to any datatype that it is given.
public abstract class Reduction {
    /// A program's function. It sets each item of `inOut` to that of `in`, from lower ranks, combined with it.
    public interface UserFunction {
        /// Both arrays hold `count` items as the datatype lays them out, from byte `origin` on.
        void combine(Object in, Object inOut, int origin, int count);
    }

    /// The name of every operation of the program's.
    static final String USERS = "of the program";

    private record Choice(TypeMap map, Operator operator) {}

    private Reduction() {}

    /// Returns the engine's operation for a datatype, or null if its items are too large for one.
    public abstract @Nullable Operator operatorFor(TypeMap map);

    /// Sets `inOut` to `in` combined with it. Both hold items of `map`.
    public void fold(Session session, TypeMap map, Memory in, Memory inOut) {
        if (inOut.bytes() > 0) session.fold(Objects.requireNonNull(operatorFor(map)), in, inOut);
    }

    public static Reduction predefined(Op op) {
        return new Predefined(op);
    }

    /// Returns a program's operation on one datatype.
    ///
    /// @param storage the type of the arrays that the function gets
    public static Reduction of(UserFunction function, boolean commutative, TypeMap map, Type storage) {
        return new OfUser(function, commutative, map, storage);
    }

    private static final class Predefined extends Reduction {
        private final Op op;
        private @Nullable Choice last;

        Predefined(Op op) {
            this.op = op;
        }

        @Override
        public Operator operatorFor(TypeMap map) {
            Choice known = last;
            return known != null && Views.isSame(known.map, map) ? known.operator : choose(map);
        }

        private Operator choose(TypeMap map) {
            Op chosen = PairOperations.of(op, map.unit(), map.type());
            try {
                if (chosen == null)
                    throw new HocketException("the operation " + op + " does not apply to this datatype");
                Operator operator = Operator.checked(chosen, map.type(), 0);
                last = new Choice(map, operator);
                return operator;
            } catch (HocketException e) {
                throw ErrorClass.OP.error(String.valueOf(e.getMessage()), e);
            }
        }
    }

    private static final class OfUser extends Reduction {
        private final UserFunction function;
        private final TypeMap map;
        private final Type storage;
        private final @Nullable Operator operator;

        OfUser(UserFunction function, boolean commutative, TypeMap map, Type storage) {
            this.function = function;
            this.map = map;
            this.storage = storage;
            Type type = map.type();
            long width = Math.max(1, map.size() / type.bytes());
            this.operator = width > Operator.MAX_WIDTH
                    ? null
                    : (Operator) Op.of(
                            USERS, commutative, Storage.arrayClassOf(type), (int) width, (left, right, count) -> {
                                Memory result = Spans.ofArray(left, count, type);
                                combine(result, Spans.ofArray(right, count, type), result);
                            });
        }

        @Override
        public @Nullable Operator operatorFor(TypeMap ignored) {
            return operator;
        }

        @Override
        public void fold(Session session, TypeMap ignored, Memory in, Memory inOut) {
            if (inOut.bytes() > 0) combine(in, inOut, inOut);
        }

        private void combine(Memory left, Memory right, Memory result) {
            int count = (int) (left.bytes() / map.size());
            int origin = (int) Math.max(0, -map.trueLowerBound());
            long end = Math.max(
                    count * map.extent(), (count - 1) * map.extent() + map.trueLowerBound() + map.trueExtent());
            Object in = layOut(left, origin, end, count);
            Object inOut = layOut(right, origin, end, count);
            function.combine(in, inOut, origin, count);
            Memory.copy(map.view(inOut, origin, count), 0, result, 0, result.bytes());
        }

        private Object layOut(Memory items, int origin, long end, int count) {
            int length = Math.toIntExact(Math.ceilDiv(origin + end, storage.bytes()));
            Object array = Storage.newArray(storage, length);
            Memory.copy(items, 0, map.view(array, origin, count), 0, items.bytes());
            return array;
        }
    }
}
