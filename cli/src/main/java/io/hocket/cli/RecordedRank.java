package io.hocket.cli;

import io.hocket.core.inspect.Events;
import io.hocket.core.inspect.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/// One rank's recording. The totals are kept, and the waits, which may be millions, are read as they are needed.
final class RecordedRank {
    record Sent(String peer, long messages, long bytes) {}

    /// @param line where in the program, or an empty text
    record Wait(long startNanos, long nanos, String kind, String line) {}

    private final Path file;
    /// The latest counts of each link.
    private final Map<Integer, Sent> links = new HashMap<>();

    String process = "";
    String host = "";
    String program = "";
    int size;
    boolean spawned;
    long endNanos;
    long elapsedNanos;
    long waitedNanos;

    private RecordedRank(Path file) {
        this.file = file;
    }

    /// Returns nothing for a rank that was killed before it could write its recording.
    static Optional<RecordedRank> read(Path file) {
        RecordedRank rank = new RecordedRank(file);
        try {
            rank.forEachEvent(rank::add);
        } catch (IOException cutShort) {
            return Optional.empty();
        }
        return rank.process.isEmpty() ? Optional.empty() : Optional.of(rank);
    }

    private void add(RecordedEvent event) {
        String type = event.getEventType().getName();
        if (type.equals(Events.SENT)) {
            links.merge(
                    event.getInt("link"),
                    new Sent(event.getString("peer"), event.getLong("messages"), event.getLong("bytes")),
                    (one, other) -> one.messages > other.messages ? one : other);
        } else if (type.equals(Events.TOTALS) && event.getLong("elapsed") > elapsedNanos) {
            process = event.getString("process");
            host = event.getString("host");
            program = event.getString("program");
            size = event.getInt("size");
            spawned = event.getBoolean("spawned");
            endNanos = nanosOf(event.getEndTime());
            elapsedNanos = event.getLong("elapsed");
            waitedNanos = event.getLong("waited");
        }
    }

    String job() {
        return process.substring(0, process.indexOf('.'));
    }

    int rank() {
        return Integer.parseInt(process.substring(process.indexOf('.') + 1));
    }

    long startNanos() {
        return endNanos - elapsedNanos;
    }

    Iterable<Sent> sent() {
        return links.values();
    }

    /// Shows the waits, and the pauses for garbage collection as waits of the kind "gc".
    void forEachWait(Consumer<Wait> action) throws IOException {
        forEachEvent(event -> {
            String type = event.getEventType().getName();
            long start = nanosOf(event.getStartTime());
            if (type.equals(Events.WAIT)) {
                action.accept(new Wait(start, event.getDuration().toNanos(), event.getString("kind"), lineOf(event)));
            } else if (type.equals("jdk.GarbageCollection")) {
                action.accept(new Wait(start, event.getDuration("sumOfPauses").toNanos(), "gc", ""));
            }
        });
    }

    private static String lineOf(RecordedEvent event) {
        if (event.getStackTrace() == null) return "";
        for (RecordedFrame frame : event.getStackTrace().getFrames()) {
            String type = frame.getMethod().getType().getName();
            if (Threads.isUsers(type)) return type + "." + frame.getMethod().getName() + ":" + frame.getLineNumber();
        }
        return "";
    }

    private void forEachEvent(Consumer<RecordedEvent> action) throws IOException {
        try (RecordingFile recording = new RecordingFile(file)) {
            while (recording.hasMoreEvents()) action.accept(recording.readEvent());
        }
    }

    private static long nanosOf(Instant time) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }
}
