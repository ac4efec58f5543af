package io.hocket.spawnd;

import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Collects a part from each rank of a job, round after round. Thread-safe.
final class Exchange {
    private final byte[] @Nullable [] parts;
    private int missing;

    Exchange(int ranks) {
        this.parts = new byte[ranks][];
        this.missing = ranks;
    }

    /// Takes a rank's part, and returns the answer for all ranks if it was the last.
    synchronized Optional<Note> add(int rank, byte[] part) {
        if (parts[rank] == null) missing--;
        parts[rank] = part;
        if (missing > 0) return Optional.empty();
        List<byte[]> all = new ArrayList<>();
        for (byte[] each : parts) all.add(Objects.requireNonNull(each));
        Arrays.fill(parts, null);
        missing = parts.length;
        return Optional.of(new Note(
                Note.Kind.EXCHANGE, 0, new Fields.Writer().putParts(all).toBytes()));
    }
}
