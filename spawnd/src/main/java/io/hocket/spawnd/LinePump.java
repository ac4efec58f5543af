package io.hocket.spawnd;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/// Copies one stream of one rank to a [LineSink], in whole lines where it can.
final class LinePump {
    private static final int BUFFER_BYTES = 64 * 1024;
    /// How long the start of a line is held back for its end, before it is shown as a prompt.
    private static final Duration HOLD = Duration.ofMillis(100);
    /// How long a silent pipe is read after its rank has ended: a child of the rank can keep it open for ever.
    private static final Duration LINGER = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(10);

    private final InputStream in;
    private final LineSink.Source sink;
    private final BooleanSupplier writerAlive;
    private final Thread thread =
            Thread.ofPlatform().name("hocket-output").daemon().unstarted(this::pump);
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int held;
    private long heldSinceNanos;
    private volatile long readingSinceNanos;
    private volatile boolean reading;

    LinePump(InputStream in, LineSink sink, BooleanSupplier writerAlive) {
        this.in = in;
        this.sink = sink.new Source();
        this.writerAlive = writerAlive;
    }

    /// Starts copying. May be repeated.
    void start() {
        if (thread.getState() == Thread.State.NEW) thread.start();
    }

    /// Waits a moment, and returns whether all that the rank wrote before it ended at `endedNanos` has been copied.
    boolean awaitDrained(long endedNanos) throws InterruptedException {
        if (!thread.isAlive() || thread.join(POLL)) return true;
        long now = System.nanoTime();
        if (!reading || Math.min(now - readingSinceNanos, now - endedNanos) < LINGER.toNanos()) return false;
        sink.close();
        return true;
    }

    private void pump() {
        try (sink;
                in) {
            while (readMore()) {
                writeWholeLines();
                awaitRestOfLine();
            }
            if (held > 0) write(held);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("lost a rank's output", e);
        }
    }

    private boolean readMore() throws IOException {
        readingSinceNanos = System.nanoTime();
        reading = true;
        int count = in.read(buffer, held, buffer.length - held);
        reading = false;
        if (count < 0) return false;
        if (held == 0) heldSinceNanos = System.nanoTime();
        held += count;
        return true;
    }

    private void writeWholeLines() throws InterruptedException {
        int end = held;
        while (end > 0 && buffer[end - 1] != '\n') end--;
        if (end > 0) write(end);
        else if (held == buffer.length) write(held);
    }

    /// Returns when there is more to read or nothing is held, so that no byte is held during a blocking read.
    private void awaitRestOfLine() throws IOException, InterruptedException {
        while (held > 0) {
            boolean ended = !writerAlive.getAsBoolean();
            if (in.available() > 0) return;
            if (ended) write(held);
            else if (System.nanoTime() - heldSinceNanos > HOLD.toNanos() && sink.tryWrite(buffer, held)) held = 0;
            else Thread.sleep(POLL);
        }
    }

    private void write(int length) throws InterruptedException {
        sink.write(buffer, length);
        held -= length;
        System.arraycopy(buffer, length, buffer, 0, held);
        heldSinceNanos = System.nanoTime();
    }
}
