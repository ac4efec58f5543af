package mpi;

import io.hocket.mpi.Data;
import io.hocket.mpi.Storage;
import io.hocket.mpi.TypeMap;
import java.nio.ByteBuffer;
import java.util.Objects;

/// The function of a program's [Op]. Override either method.
///
/// It sets each item of `inOut` to that of `in` combined with it. It may get the data in pieces, on any thread, and
/// must not communicate.
public abstract class UserFunction {
    /// Creates a function.
    public UserFunction() {}

    /// Combines items in arrays of the datatype's base type.
    public void call(Object in, Object inOut, int count, Datatype datatype) throws MPIException {
        throw new MPIException("a UserFunction must override one of its call methods");
    }

    /// Combines items in buffers of this machine's byte order. Unless overridden, it calls the other method.
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Data left = arrayOf(in, datatype);
        Data right = arrayOf(inOut, datatype);
        call(Objects.requireNonNull(left.buffer()), Objects.requireNonNull(right.buffer()), count, datatype);
        right.packInto(inOut, 0);
    }

    private static Data arrayOf(ByteBuffer bytes, Datatype datatype) {
        int length = bytes.capacity() / datatype.base.bytes();
        Data array = new Data(Storage.newArray(datatype.base, length), 0, length, TypeMap.of(datatype.base));
        array.unpackFrom(bytes, 0);
        return array;
    }
}
