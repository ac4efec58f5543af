package io.hocket.mpi;

import io.hocket.HocketException;
import io.hocket.core.engine.MisfitException;

/// MPI's kinds of error, with the numbers that Open MPI gives them.
public enum ErrorClass {
    BUFFER(1),
    COUNT(2),
    TYPE(3),
    TAG(4),
    COMM(5),
    RANK(6),
    REQUEST(7),
    ROOT(8),
    GROUP(9),
    OP(10),
    TOPOLOGY(11),
    DIMS(12),
    ARG(13),
    TRUNCATE(15),
    OTHER(16),
    ACCESS(20),
    AMODE(21),
    BAD_FILE(23),
    DISP(26),
    FILE_EXISTS(28),
    FILE(30),
    INFO_KEY(31),
    INFO_NOKEY(32),
    INFO_VALUE(33),
    INFO(34),
    IO(35),
    KEYVAL(36),
    LOCKTYPE(37),
    NAME(38),
    NO_SUCH_FILE(42),
    PORT(43),
    READ_ONLY(45),
    RMA_SYNC(47),
    SERVICE(48),
    SIZE(49),
    SPAWN(50),
    UNSUPPORTED_DATAREP(51),
    UNSUPPORTED_OPERATION(52),
    WIN(53),
    RMA_RANGE(68),
    RMA_ATTACH(69),
    RMA_FLAVOR(70);

    private final int code;

    ErrorClass(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    public MpiError error(String message) {
        return new MpiError(this, message, null);
    }

    public MpiError error(String message, Throwable cause) {
        return new MpiError(this, message, cause);
    }

    /// Returns a failure's class, or `otherwise` if the engine gave it none.
    public static ErrorClass of(HocketException failure, ErrorClass otherwise) {
        return switch (failure) {
            case MpiError error -> error.errorClass;
            case MisfitException misfit -> misfit.isTooLong() ? TRUNCATE : TYPE;
            default -> otherwise;
        };
    }
}
