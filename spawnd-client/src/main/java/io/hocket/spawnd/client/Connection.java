package io.hocket.spawnd.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// One end of a Unix socket that carries [Note]s. Any thread may send; one at a time may receive.
///
/// The channel never blocks, because an interrupt of the application's would close one that does.
public final class Connection implements AutoCloseable {
    private static final Note.Kind[] KINDS = Note.Kind.values();
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;

    private final SocketChannel channel;
    private final Selector selector;
    private final ByteBuffer arrived = ByteBuffer.allocateDirect(16 * 1024).limit(0);
    private boolean interruptPutOff;

    public Connection(SocketChannel channel) throws IOException {
        this.channel = channel;
        try {
            this.selector = Selector.open();
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }

    public static Connection to(Path socket) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(socket)); // A Unix socket connects or fails at once.
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        return new Connection(channel);
    }

    @SuppressWarnings("EnumOrdinal")
    public synchronized void send(Note note) throws IOException {
        byte[] body = note.body();
        if (body.length > Note.MAX_BODY_BYTES) throw tooLong(body.length);
        ByteBuffer bytes = ByteBuffer.allocate(Note.HEADER_BYTES + body.length)
                .putInt(note.kind().ordinal())
                .putInt(note.number())
                .putInt(body.length)
                .put(body)
                .flip();
        for (long pauseNanos = 0; bytes.hasRemaining(); ) {
            pauseNanos = channel.write(bytes) > 0 ? 0 : Math.min(2 * pauseNanos + 10_000, LONGEST_PAUSE_NANOS);
            if (pauseNanos > 0) LockSupport.parkNanos(pauseNanos);
        }
    }

    /// Sends a note, and returns whether the other end was there to take it.
    public boolean trySend(Note note) {
        try {
            send(note);
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    /// Waits for the next note, whatever interrupts come.
    ///
    /// @throws EOFException if either end has closed
    public Note receive() throws IOException {
        try {
            return receive(ChronoUnit.CENTURIES.getDuration(), false);
        } finally {
            if (interruptPutOff) Thread.currentThread().interrupt();
            interruptPutOff = false;
        }
    }

    /// Waits for the next note. After an interrupt or a timeout the connection is of no further use.
    ///
    /// @throws InterruptedIOException if the thread is interrupted or the time is up
    public Note receive(Duration timeout) throws IOException {
        return receive(timeout, true);
    }

    private Note receive(Duration timeout, boolean interruptible) throws IOException {
        long deadlineNanos = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        ByteBuffer header = ByteBuffer.wrap(read(Note.HEADER_BYTES, deadlineNanos, interruptible));
        int kind = header.getInt();
        int number = header.getInt();
        int length = header.getInt();
        if (kind < 0 || kind >= KINDS.length) throw new ProtocolException("a message has the unknown kind " + kind);
        if (length < 0 || length > Note.MAX_BODY_BYTES) throw tooLong(length);
        return new Note(KINDS[kind], number, read(length, deadlineNanos, interruptible));
    }

    private byte[] read(int length, long deadlineNanos, boolean interruptible) throws IOException {
        byte[] bytes = new byte[length];
        for (int filled = 0; filled < length; ) {
            if (!arrived.hasRemaining()) fill(deadlineNanos, interruptible);
            int piece = Math.min(arrived.remaining(), length - filled);
            arrived.get(bytes, filled, piece);
            filled += piece;
        }
        return bytes;
    }

    private void fill(long deadlineNanos, boolean interruptible) throws IOException {
        if (!interruptible) interruptPutOff |= Thread.interrupted();
        else if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException("the thread was interrupted");
        long leftNanos = deadlineNanos - System.nanoTime();
        if (leftNanos <= 0) throw new SocketTimeoutException("the time is up");
        try {
            selector.select(interruptible ? TimeUnit.NANOSECONDS.toMillis(leftNanos) + 1 : 0);
            selector.selectedKeys().clear();
            if (channel.read(arrived.clear()) < 0) throw new EOFException("the other end has closed");
            arrived.flip();
        } catch (ClosedSelectorException | ClosedChannelException e) {
            throw (EOFException) new EOFException("this end has closed").initCause(e);
        }
    }

    private static ProtocolException tooLong(int bytes) {
        return new ProtocolException("a message has " + bytes + " bytes, but the limit is " + Note.MAX_BODY_BYTES);
    }

    @Override
    public void close() {
        try (channel) {
            selector.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
