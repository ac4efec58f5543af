package io.hocket.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/// Prints what one rank has written to one stream, in whole lines that name the rank. The caller is the test's thread,
/// which is how runners know whose output it is.
final class RankOutput {
    private static final int LONGEST_LINE_BYTES = 64 * 1024;

    private final String prefix;
    private final boolean error;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    RankOutput(String prefix, boolean error) {
        this.prefix = prefix;
        this.error = error;
    }

    void write(byte[] bytes) {
        for (byte next : bytes) {
            boolean continuesCharacter = (next & 0xc0) == 0x80;
            if (next == '\n' || line.size() >= LONGEST_LINE_BYTES + (continuesCharacter ? 3 : 0)) print();
            if (next != '\n') line.write(next);
        }
    }

    void flush() {
        if (line.size() > 0) print();
    }

    private void print() {
        (error ? System.err : System.out).println(prefix + line.toString(UTF_8));
        line.reset();
    }
}
