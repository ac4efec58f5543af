package io.hocket.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Op;
import io.hocket.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Small agreements among a communicator's ranks, by its own collectives.
final class Rounds {
    /// What every rank's part is padded to, so that one round is enough.
    private static final int PART_BYTES = 512;

    /// Work of the root's.
    interface Task {
        byte[] call() throws IOException;
    }

    private Rounds() {}

    /// Returns every rank's part, with zeros after it.
    static List<byte[]> allGather(Comm comm, byte[] own) {
        if (own.length > PART_BYTES) throw new IllegalArgumentException("a part of " + own.length + " bytes");
        byte[] all = new byte[comm.size() * PART_BYTES];
        comm.allGather(Span.of(Arrays.copyOf(own, PART_BYTES)), Span.of(all));
        List<byte[]> parts = new ArrayList<>();
        for (int at = 0; at < all.length; at += PART_BYTES) parts.add(Arrays.copyOfRange(all, at, at + PART_BYTES));
        return parts;
    }

    /// Runs `task` on every rank, and gives them all the failure of the lowest that has one.
    static void everywhere(Comm comm, String purpose, Runnable task) {
        HocketException failure = null;
        try {
            task.run();
        } catch (HocketException e) {
            failure = e;
        }
        int culprit = (int) comm.allReduce(failure != null ? comm.rank() : comm.size(), Op.MIN);
        if (culprit == comm.size()) return;
        HocketException own = failure;
        fromRoot(comm, culprit, purpose, () -> {
            throw Objects.requireNonNull(own);
        });
    }

    /// Runs `task` at the root, and gives every rank its result or its failure.
    static byte[] fromRoot(Comm comm, int root, String purpose, Task task) {
        byte[] bytes = {};
        HocketException failure = null;
        try {
            if (comm.rank() == root) bytes = task.call();
        } catch (IOException | RuntimeException e) {
            String reason =
                    e instanceof HocketException || e instanceof IOException || e instanceof IllegalArgumentException
                            ? e.getMessage()
                            : e.toString();
            bytes = String.valueOf(reason).getBytes(UTF_8);
            failure = failure(comm, purpose, bytes, e);
        }
        if (comm.size() > 1) {
            boolean interrupted = Thread.interrupted(); // The others must hear of it.
            try {
                long[] length = {failure == null ? bytes.length : ~bytes.length};
                comm.broadcast(Span.of(length), root);
                if (comm.rank() != root) bytes = new byte[(int) Math.max(length[0], ~length[0])];
                comm.broadcast(Span.of(bytes), root);
                if (length[0] < 0 && failure == null) failure = failure(comm, purpose, bytes, null);
            } finally {
                if (interrupted) Thread.currentThread().interrupt();
            }
        }
        if (failure != null) throw failure;
        return bytes;
    }

    private static HocketException failure(Comm comm, String purpose, byte[] reason, @Nullable Throwable cause) {
        return new HocketException(
                "rank " + comm.rank() + ": " + purpose + " failed: " + new String(reason, UTF_8), cause);
    }
}
