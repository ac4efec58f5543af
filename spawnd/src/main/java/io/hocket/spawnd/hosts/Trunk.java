package io.hocket.spawnd.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Note;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/// One end of the pair of pipes between a daemon and whoever started it: the standard streams of a launch agent.
///
/// Sending never waits, so that a silent neighbour holds up nothing else. The queue stays small, because input and
/// output have their own credit.
public final class Trunk {
    /// The line with which a daemon ends whatever the host's login scripts have printed.
    static final String GREETING = "hocket daemon, protocol ";

    private static final Frame BEAT = Frame.of(Frame.Kind.BEAT, 0, 0);
    private static final Frame END = Frame.of(Frame.Kind.BEAT, -1, 0);
    private static final long BEAT_MILLIS = 500;

    private final BlockingQueue<Frame> outgoing = new LinkedBlockingQueue<>();

    /// Starts a daemon's end, and returns the first frame that it gets.
    public static Frame greet(InputStream in, OutputStream out) throws IOException {
        out.write(("\n" + GREETING + Note.VERSION + "\n").getBytes(UTF_8));
        return Frame.read(new DataInputStream(in));
    }

    public void send(Frame frame) {
        outgoing.add(frame);
    }

    /// Closes the outgoing pipe, after what has been sent.
    public void finish() {
        send(END);
    }

    /// Writes what is sent, and passes on what arrives, until the incoming pipe ends.
    ///
    /// @param receiver must not wait
    /// @param onSilence is run by another thread if nothing arrives for [Daemons#SILENCE_SECONDS]
    public void serve(InputStream in, OutputStream out, Consumer<Frame> receiver, Runnable onSilence)
            throws IOException {
        Background.start("hocket-trunk-writer", () -> writeAll(out));
        try (Watchdog watchdog = new Watchdog(Daemons.SILENCE_SECONDS.get(), onSilence)) {
            DataInputStream frames = new DataInputStream(new BufferedInputStream(new FilterInputStream(in) {
                @Override
                public int read(byte[] bytes, int from, int length) throws IOException {
                    watchdog.feed(); // A long frame on a slow network is no silence.
                    return super.read(bytes, from, length);
                }
            }));
            while (true) {
                Frame frame = Frame.read(frames);
                if (frame.kind() != Frame.Kind.BEAT) receiver.accept(frame);
            }
        } catch (EOFException closed) {
            // That is how it ends.
        }
    }

    private void writeAll(OutputStream out) {
        try (DataOutputStream frames = new DataOutputStream(new BufferedOutputStream(out))) {
            while (true) {
                Frame next = outgoing.poll(BEAT_MILLIS, TimeUnit.MILLISECONDS);
                if (END.equals(next)) return;
                Objects.requireNonNullElse(next, BEAT).write(frames);
                if (outgoing.isEmpty()) frames.flush();
            }
        } catch (IOException | InterruptedException neighbourGone) {
            // The reader finds that out too.
        }
    }
}
