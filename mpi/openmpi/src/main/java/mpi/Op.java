package mpi;

import io.hocket.Type;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Reduction;
import org.jspecify.annotations.Nullable;

/// How a reduction combines items. One operation serves any number of calls and datatypes at once.
public final class Op implements Freeable {
    private record Use(Datatype type, Reduction reduction) {}

    private final @Nullable Reduction predefined;
    private final @Nullable UserFunction function;
    private final boolean commutative;
    private @Nullable Use lastUse;
    private boolean freed;

    /// Creates an operation, which must be associative. Unless it is to `commute`, it is applied in rank order.
    public Op(UserFunction function, boolean commute) {
        this.predefined = null;
        this.function = function;
        this.commutative = commute;
    }

    /// @param op null for the two that only windows know
    Op(io.hocket.@Nullable Op op) {
        this.predefined = op == null ? null : Reduction.predefined(op);
        this.function = null;
        this.commutative = op != null;
    }

    Reduction on(Datatype type) {
        if (predefined != null) return predefined;
        if (function == null) throw ErrorClass.OP.error("REPLACE and NO_OP are only for windows");
        if (freed) throw ErrorClass.OP.error("the operation has been freed");
        Use use = lastUse;
        if (use == null || !use.type.equals(type)) {
            use = new Use(type, Reduction.of(adapted(function, type), commutative, type.map(), Type.BYTE));
            lastUse = use;
        }
        return use.reduction;
    }

    private static Reduction.UserFunction adapted(UserFunction function, Datatype type) {
        return (in, inOut, origin, count) -> {
            try {
                function.call(MPI.slice((byte[]) in, origin), MPI.slice((byte[]) inOut, origin), count, type);
            } catch (MPIException e) {
                throw ErrorClass.OP.error("the function of an operation threw " + e, e);
            }
        };
    }

    /// Returns whether the order of the operands does not matter.
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void free() throws MPIException {
        if (function == null)
            throw Errhandler.general().raise(ErrorClass.OP.error("a predefined operation cannot be freed"));
        freed = true;
    }

    /// Returns whether this has been freed.
    public boolean isNull() {
        return freed;
    }
}
