package io.hocket.cli;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/// Opens FIFOs without waiting for the other end, whose process may have died.
final class Fifos {
    private Fifos() {}

    /// Opens both ends, which Linux does at once. A reader of this channel never sees an end.
    static FileChannel hold(Path fifo) throws IOException {
        return FileChannel.open(fifo, READ, WRITE);
    }

    /// Returns bytes as they arrive. A `Reader` on a file's channel would wait until its buffer is full.
    static InputStream reader(FileChannel fifo) {
        return new BufferedInputStream(Channels.newInputStream(fifo));
    }

    /// Returns a character for each byte before `delimiter`.
    ///
    /// @throws EOFException if the writers have gone
    static String readUntil(char delimiter, InputStream in) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next; (next = in.read()) != delimiter; text.append((char) next)) {
            if (next < 0) throw new EOFException("the other end has closed");
        }
        return text.toString();
    }

    /// Opens one end of a FIFO that nobody else will open, and deletes its name.
    static FileChannel take(Path fifo, OpenOption end) throws IOException {
        try (FileChannel _ = hold(fifo)) {
            return FileChannel.open(fifo, end);
        } finally {
            Files.deleteIfExists(fifo);
        }
    }
}
