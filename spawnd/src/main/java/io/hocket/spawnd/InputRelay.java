package io.hocket.spawnd;

import io.hocket.core.Background;
import io.hocket.core.os.ProcessCalls;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.hosts.Branches;
import io.hocket.spawnd.hosts.Frame;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// Sends the launcher's standard input to the [InputPipe] on the host of rank 0, no faster than that is emptied.
final class InputRelay implements AutoCloseable {
    private static final int PIECE_BYTES = 64 * 1024;
    private static final int PIECES_ON_THE_WAY = 4;
    private static final Duration TERMINAL_POLL = Duration.ofMillis(25);
    /// In [ProcFiles#stat].
    private static final int GROUP_FIELD = 2;

    private static final int FOREGROUND_GROUP_FIELD = 5;

    private final Semaphore credit = new Semaphore(PIECES_ON_THE_WAY);
    private volatile @Nullable Thread reader;

    void start(Branches branches, int host) {
        reader = Background.start("hocket-input", () -> {
            // An interrupt ends a channel's read. A JVM that exits waits a while for a thread that is still in one.
            try (FileChannel in = new FileInputStream(FileDescriptor.in).getChannel()) {
                boolean terminal = Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
                        .toString()
                        .matches("/dev/(pts/|tty).*");
                for (ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES); ; piece.clear()) {
                    credit.acquire();
                    if (terminal) awaitTyping();
                    if (in.read(piece) < 0) break;
                    branches.send(Frame.of(Frame.Kind.INPUT, host, 0, Arrays.copyOf(piece.array(), piece.position())));
                }
            } catch (IOException | InterruptedException unreadableOrOver) {
                // Rank 0 sees the end of its input.
            }
            branches.send(Frame.of(Frame.Kind.INPUT, host, 0));
        });
    }

    /// Reading a terminal from the background would stop this process.
    private static void awaitTyping() throws IOException, InterruptedException {
        try (Arena arena = Arena.ofConfined()) {
            long scratch = arena.allocate(Long.BYTES).address();
            while (!ProcessCalls.awaitInput(0, 0, scratch) || isInBackground()) Thread.sleep(TERMINAL_POLL);
        }
    }

    private static boolean isInBackground() throws IOException {
        String[] fields = ProcFiles.stat("/proc/self");
        return !fields[FOREGROUND_GROUP_FIELD].equals("-1")
                && !fields[FOREGROUND_GROUP_FIELD].equals(fields[GROUP_FIELD]);
    }

    void pieceTaken() {
        credit.release();
    }

    @Override
    public void close() {
        Thread thread = reader;
        if (thread != null) thread.interrupt();
    }
}
