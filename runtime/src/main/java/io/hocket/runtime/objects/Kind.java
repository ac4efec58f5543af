package io.hocket.runtime.objects;

/// The byte that starts each encoded value, and says what follows it.
///
/// Counts are stop-bit numbers. A class is its number within the message; its first use adds its name and, for a
/// record, the list of its components. Primitives are in the machine's byte order, as they are in a span.
enum Kind {
    NULL,
    BOOLEAN,
    BYTE,
    CHAR,
    SHORT,
    INT,
    FLOAT,
    LONG,
    DOUBLE,
    /// Twice the length, plus one if the characters take two bytes each rather than one; the characters.
    STRING,
    /// The class; the constant's name.
    ENUM,
    /// The class; a value for each component.
    RECORD,
    /// The array's class; a count; bare primitives, or values.
    ARRAY,
    /// A count; values. So too for the sets.
    LIST,
    SET,
    SORTED_SET,
    /// A count; keys and values in turn. So too for the sorted map.
    MAP,
    SORTED_MAP,
    /// The class; an int; that many bytes from the user's codec.
    CUSTOM;

    private static final Kind[] ALL = values();

    @SuppressWarnings("EnumOrdinal") // All ranks of a job run one version of Hocket.
    byte code() {
        return (byte) ordinal();
    }

    static Kind of(byte code) {
        if (code < 0 || code >= ALL.length) throw Input.malformed("a value has the unknown code " + code);
        return ALL[code];
    }
}
