package io.hocket.spawnd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// An output stream that many sources share without mixing within a line.
///
/// A source that writes part of a line owns the stream until it finishes the line. Others wait, but only for
/// [#PATIENCE], because the owner may itself be waiting for them; then the open line is ended with a newline.
final class LineSink {
    static final Duration PATIENCE = Duration.ofSeconds(2);

    private final OutputStream out;
    private final Consumer<IOException> onFailure;
    private boolean feedsAnother;
    private boolean failed;
    private boolean midLine;
    private @Nullable Source owner;
    private boolean contended;
    private long patienceEndNanos;

    /// After a failure to write, which goes to `onFailure`, all output is discarded.
    LineSink(OutputStream out, Consumer<IOException> onFailure) {
        this.out = out;
        this.onFailure = onFailure;
    }

    /// Returns a sink whose stream is one source of another sink. An empty write tells that one that an open line has
    /// been given up.
    static LineSink feeding(OutputStream other) {
        LineSink sink = new LineSink(other, _ -> {});
        sink.feedsAnother = true;
        return sink;
    }

    /// One writer's access to the sink.
    final class Source implements AutoCloseable {
        private final byte[] tag;

        Source() {
            this("");
        }

        /// @param tag what each of its lines starts with
        Source(String tag) {
            this.tag = tag.getBytes(UTF_8);
        }

        /// Writes the first `length` bytes, waiting if another source's line is open.
        void write(byte[] bytes, int length) throws InterruptedException {
            synchronized (LineSink.this) {
                while (mustWait()) awaitOpenLine();
                emit(bytes, length);
            }
        }

        /// Writes the first `length` bytes unless another source's line is open.
        boolean tryWrite(byte[] bytes, int length) {
            synchronized (LineSink.this) {
                if (mustWait()) return false;
                emit(bytes, length);
                return true;
            }
        }

        /// Gives up an open line. It gets a newline only if other output follows.
        @Override
        public void close() {
            synchronized (LineSink.this) {
                if (equals(owner)) release();
            }
        }

        private boolean mustWait() {
            return owner != null && !equals(owner);
        }

        private byte[] tagged(byte[] bytes, int length) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            for (int i = 0; i < length; i++) {
                if (i == 0 ? !equals(owner) : bytes[i - 1] == '\n') lines.writeBytes(tag);
                lines.write(bytes[i]);
            }
            return lines.toByteArray();
        }

        private void emit(byte[] bytes, int length) {
            if (failed) return;
            long startNanos = System.nanoTime();
            try {
                if (midLine && owner == null) out.write('\n');
                if (tag.length == 0) out.write(bytes, 0, length);
                else out.write(tagged(bytes, length));
            } catch (IOException e) {
                failed = true;
                onFailure.accept(e);
            }
            patienceEndNanos += System.nanoTime() - startNanos; // A slow reader is not the owner's fault.
            midLine = !failed && bytes[length - 1] != '\n';
            if (midLine) owner = this;
            else release();
        }
    }

    private synchronized void awaitOpenLine() throws InterruptedException {
        if (!contended) patienceEndNanos = System.nanoTime() + PATIENCE.toNanos();
        contended = true;
        long leftNanos = patienceEndNanos - System.nanoTime();
        if (leftNanos > 0) TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
        else release();
    }

    private synchronized void release() {
        if (feedsAnother && midLine) {
            midLine = false;
            try {
                out.write(new byte[0]);
            } catch (IOException e) {
                failed = true;
            }
        }
        owner = null;
        contended = false;
        notifyAll();
    }
}
