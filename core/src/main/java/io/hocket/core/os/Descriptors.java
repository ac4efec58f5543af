package io.hocket.core.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Streams for a blocking descriptor that the process inherited. Java has none, and a socket cannot be opened again
/// through `/proc`.
public final class Descriptors {
    private Descriptors() {}

    /// Makes a system call for each byte.
    public static InputStream input(int descriptor) {
        return new InputStream() {
            private final MemorySegment read = Linux.function("read");
            private final MemorySegment next = Arena.ofAuto().allocate(1);

            @Override
            public int read() throws IOException {
                long count = Linux.callChecked(read, descriptor, next.address(), 1, 0, 0, 0);
                return count == 0 ? -1 : Byte.toUnsignedInt(next.get(JAVA_BYTE, 0));
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return super.read(bytes, offset, Math.min(length, 1));
            }
        };
    }

    public static OutputStream output(int descriptor) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    long start = arena.allocateFrom(JAVA_BYTE, bytes).address() + offset;
                    for (long done = 0; done < length; ) {
                        done += Linux.callChecked(
                                Linux.function("write"), descriptor, start + done, length - done, 0, 0, 0);
                    }
                }
            }
        };
    }
}
