package io.hocket.spawnd;

import io.hocket.Type;
import io.hocket.core.Background;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.memory.Spans;
import io.hocket.core.os.Linux;
import io.hocket.core.os.ProcessCalls;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One output stream of a worker. It is copied, in whole lines where it can be, to the sink of one job after another.
///
/// The pipe is read only under the lock, and without blocking, so [#drainTo] knows when a job's last byte has gone.
final class OutputPipe {
    private static final int LINE_BYTES = 64 * 1024;

    /// More than a pipe holds. A child of the rank could go on writing for ever.
    private static final int MAX_DRAIN_BYTES = 2 << 20;

    /// How long the start of a line is held back for its end, before it is shown as a prompt.
    private static final Duration HOLD = Duration.ofMillis(100);

    private static final int POLL_MILLIS = 10;

    private final ProcessCalls.Pipe ends = ProcessCalls.pipe();
    private final NativeBuffer incoming = new NativeBuffer();
    private final long pollRequest = incoming.ensure(Long.BYTES + LINE_BYTES);
    private final long arrived = pollRequest + Long.BYTES;
    private LineSink.@Nullable Source sink;
    private byte[] line = {};
    private int held;
    private long heldSinceNanos;
    private boolean ended;

    OutputPipe() throws IOException {}

    /// Returns what to give the worker's process. Call [#handedOver] once that has started, or has failed to.
    Redirect writingEnd() {
        return Redirect.to(new File("/proc/self/fd/" + ends.writing()));
    }

    void handedOver() {
        Linux.closeFile(ends.writing());
    }

    /// Sends what comes from now on to `next`. Until the first call, output stays in the pipe.
    synchronized void routeTo(LineSink next, String tag) {
        if (sink == null && !ended) Background.start("hocket-output", this::pump);
        if (sink != null) sink.close();
        sink = next.new Source(tag);
    }

    /// Copies all that has been written so far, and then routes to `next`. A pipe that was never routed is closed.
    synchronized void drainTo(LineSink next) throws InterruptedException {
        if (sink == null) {
            end();
            return;
        }
        for (int total = 0, count = 1; count > 0 && total < MAX_DRAIN_BYTES; total += count) count = copy();
        write(held);
        routeTo(next, "");
    }

    private void pump() {
        try {
            for (int timeoutMillis = 0; (timeoutMillis = step()) != 0; )
                ProcessCalls.awaitInput(ends.reading(), timeoutMillis, pollRequest);
        } catch (InterruptedException e) {
            throw new IllegalStateException("lost a rank's output", e);
        }
    }

    /// Returns how long to wait for more, or zero at the end of the pipe.
    private synchronized int step() throws InterruptedException {
        LineSink.Source target = Objects.requireNonNull(sink);
        int count = copy();
        if (count == 0) {
            write(held);
            target.close();
            end();
            return 0;
        }
        if (count < 0 && held > 0 && System.nanoTime() - heldSinceNanos > HOLD.toNanos() && target.tryWrite(line, held))
            held = 0;
        return held > 0 ? POLL_MILLIS : -1;
    }

    private void end() {
        if (!ended) Linux.closeFile(ends.reading());
        ended = true;
    }

    /// Reads once, writes the lines that are whole, and returns what [ProcessCalls#read] did.
    private int copy() throws InterruptedException {
        int count = ended ? 0 : ProcessCalls.read(ends.reading(), arrived, LINE_BYTES - held);
        if (count <= 0) return count;
        if (line.length == 0) line = new byte[LINE_BYTES];
        if (held == 0) heldSinceNanos = System.nanoTime();
        Spans.ofArray(line, line.length, Type.BYTE).write(held, arrived, count);
        held += count;
        int end = held;
        while (end > 0 && line[end - 1] != '\n') end--;
        write(end == 0 && held == line.length ? held : end);
        return count;
    }

    private void write(int length) throws InterruptedException {
        if (length == 0) return;
        Objects.requireNonNull(sink).write(line, length);
        held -= length;
        System.arraycopy(line, length, line, 0, held);
        heldSinceNanos = System.nanoTime();
    }
}
