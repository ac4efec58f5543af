package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.inspect.Events;
import io.hocket.core.os.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/// Writes one rank's [Events]. There is none, and no class of JFR is loaded, unless something records.
final class Recorder {
    /// Keeps the end of a long run.
    private static final long MAX_RECORDING_BYTES = 256 << 20;

    private final Engine engine;
    private final String process;
    private final AtomicLong waitedNanos = new AtomicLong();
    private final Runnable totals = this::writeTotals;
    private @Nullable Recording own;
    private long startedNanos;

    /// @param folder where a recording of this rank's own goes, or empty if the user has started one
    Recorder(Engine engine, String folder) {
        this.engine = engine;
        this.process = engine.name.toString();
        if (!folder.isEmpty()) own = record(Path.of(folder));
        startedNanos = System.nanoTime();
        // By default this runs as a recording ends, also when the launcher ends the rank.
        FlightRecorder.addPeriodicEvent(Events.Totals.class, totals);
        FlightRecorder.register(Events.Sent.class);
        FlightRecorder.register(Events.Wait.class);
    }

    private Recording record(Path folder) {
        Recording recording = new Recording();
        try {
            recording.setDestination(Files.createDirectories(folder).resolve(process + ".jfr"));
        } catch (IOException e) {
            recording.close();
            throw new HocketException("rank %d: cannot record in %s: %s".formatted(engine.worldRank(), folder, e), e);
        }
        recording.enable("jdk.GarbageCollection");
        recording.setMaxSize(MAX_RECORDING_BYTES);
        recording.setDumpOnExit(true);
        recording.start();
        return recording;
    }

    boolean await(Operation operation, boolean sweep) {
        Events.Wait event = new Events.Wait();
        long before = System.nanoTime();
        event.begin();
        boolean finished = engine.waiting.awaitUnrecorded(operation, sweep);
        event.end();
        waitedNanos.addAndGet(System.nanoTime() - before);
        if (event.shouldCommit()) {
            event.process = process;
            event.kind = operation.kind();
            event.what = operation.describeWait();
            event.commit();
        }
        return finished;
    }

    private void writeTotals() {
        Events.Totals event = new Events.Totals();
        event.process = process;
        event.size = engine.worldPeers().size();
        event.host = Place.HOST_NAME;
        event.program = engine.program;
        event.spawned = engine.spawned;
        event.elapsed = System.nanoTime() - startedNanos;
        event.waited = waitedNanos.get();
        event.commit();
        for (Peer peer : engine.peers.snapshot()) writeSent(peer);
    }

    void writeSent(Peer peer) {
        if (peer.sentMessages == 0) return;
        Events.Sent event = new Events.Sent();
        event.process = process;
        event.peer = peer.name.toString();
        event.link = System.identityHashCode(peer);
        event.messages = peer.sentMessages;
        event.bytes = peer.sentBytes;
        event.commit();
    }

    void close() {
        FlightRecorder.removePeriodicEvent(totals);
        writeTotals();
        if (own == null) return;
        try {
            own.stop();
        } catch (IllegalStateException jvmIsExiting) {
            // JFR's own hook has stopped and written it.
        }
    }
}
