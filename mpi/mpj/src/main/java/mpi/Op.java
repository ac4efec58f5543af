package mpi;

import io.hocket.mpi.Reduction;
import org.jspecify.annotations.Nullable;

/// How a reduction combines items.
public class Op {
    private record Use(Datatype type, Reduction reduction) {}

    /// A number that the creator gave.
    public int opCode;

    private final @Nullable Reduction predefined;
    private final @Nullable User_function function;
    private final boolean commutative;
    private @Nullable Use lastUse;

    /// Creates an operation, which must be associative. Unless it is to `commute`, it is applied in rank order.
    public Op(User_function function, boolean commute) throws MPIException {
        this(function, commute, 0);
    }

    /// The same, with a number for [#opCode].
    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this.predefined = null;
        this.function = function;
        this.commutative = commute;
        this.opCode = opCode;
    }

    Op(io.hocket.Op op) {
        this.predefined = Reduction.predefined(op);
        this.function = null;
        this.commutative = true;
    }

    User_function function() {
        if (function == null) throw new MPIException("objects can be reduced only by an Op with a User_function");
        return function;
    }

    Reduction on(Datatype type) {
        if (predefined != null) return predefined;
        Use use = lastUse;
        if (use == null || !use.type.equals(type)) {
            int bytes = type.getByteSize();
            Reduction.UserFunction adapted = (in, inOut, origin, count) ->
                    function().Call(in, origin / bytes, inOut, origin / bytes, count, type);
            use = new Use(type, Reduction.of(adapted, commutative, type.map, type.map.type()));
            lastUse = use;
        }
        return use.reduction;
    }

    /// Does nothing, because the garbage collector frees the operation.
    public void free() throws MPIException {}

    /// Does nothing. Being empty, it costs the garbage collector nothing.
    @Override
    @SuppressWarnings({"removal", "Finalize"})
    public void finalize() throws MPIException {}
}
