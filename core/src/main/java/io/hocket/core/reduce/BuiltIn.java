package io.hocket.core.reduce;

import io.hocket.Type;

/// The operations that Hocket provides.
enum BuiltIn {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    LOGICAL_AND,
    LOGICAL_OR,
    LOGICAL_XOR,
    BITWISE_AND,
    BITWISE_OR,
    BITWISE_XOR,
    MIN_LOCATION,
    MAX_LOCATION;

    boolean accepts(Type type) {
        boolean floating = type == Type.FLOAT || type == Type.DOUBLE;
        boolean integer = !floating && type != Type.BOOLEAN && type != Type.OBJECT;
        return switch (this) {
            case SUM, PRODUCT, MIN, MAX, MIN_LOCATION, MAX_LOCATION -> integer || floating;
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> integer || type == Type.BOOLEAN;
            case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> integer;
        };
    }

    boolean isLocating() {
        return this == MIN_LOCATION || this == MAX_LOCATION;
    }
}
