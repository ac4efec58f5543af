package io.hocket.spawnd;

import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Trunk;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.Arrays;

/// A host's end of one of the launcher's output streams. A slow reader there slows the writers here.
final class OutputRelay extends OutputStream {
    static final int OUT = 1;
    static final int ERR = 2;

    /// What may be on its way, and so about what the launcher holds for each host and stream.
    private static final int WINDOW_BYTES = 128 * 1024;

    private final Trunk launcher;
    private final int host;
    private final int stream;
    private int unwritten;
    private boolean closed;

    OutputRelay(Trunk launcher, int host, int stream) {
        this.launcher = launcher;
        this.host = host;
        this.stream = stream;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) throws IOException {
        try {
            while (unwritten >= WINDOW_BYTES && !closed) wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (closed) throw new EOFException("the launcher has gone");
        unwritten += length;
        launcher.send(Frame.of(Frame.Kind.OUTPUT, host, stream, Arrays.copyOfRange(bytes, from, from + length)));
    }

    synchronized void credit(int bytes) {
        unwritten -= bytes;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
