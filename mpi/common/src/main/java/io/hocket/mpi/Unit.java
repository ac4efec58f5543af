package io.hocket.mpi;

/// What a predefined reduction takes a datatype's elements for.
public enum Unit {
    NUMBER,
    /// A value and an index of the same type.
    PAIR,
    SHORT_AND_INT,
    LONG_AND_INT,
    FLOAT_AND_INT,
    DOUBLE_AND_INT,
    COMPLEX,
    /// More than one of the above, or more than one type.
    MIXED
}
