package io.hocket.core.engine;

import io.hocket.core.engine.EngineLock.Lease;
import io.hocket.core.transport.Transport;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The steps by which a rank leaves its job, in their order here. It goes on serving its peers while it waits.
public final class Departure {
    /// More than empty a ring; a peer may never stop sending.
    private static final int MAX_LAST_SWEEPS = 16;

    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private final Engine engine;
    private final Peers peers;
    private final Transport transport;

    Departure(Engine engine, Transport transport) {
        this.engine = engine;
        this.peers = engine.peers;
        this.transport = transport;
    }

    /// Waits until the peers know of every message that was started here, and tells them that no more will come.
    public void announce() {
        serveUntil(() -> {
            if (peers.hasUnopenedSends()) return false;
            transport.announceLeaving();
            for (Peer peer : peers.all()) peer.link.wake();
            return true;
        });
    }

    /// Waits until no peer needs this rank for a send or a collective that was started here.
    public void finishStartedWork() {
        serveUntil(() -> {
            peers.noticeDepartures();
            return !engine.hasTasksThatCanFinish() && !peers.hasUnfinishedSends();
        });
    }

    private void serveUntil(BooleanSupplier finished) {
        Leaving leaving = null;
        for (long pause = 10_000; !serve(finished, leaving); pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            if (leaving == null && pause == LONGEST_PAUSE_NANOS) leaving = new Leaving(engine);
            LockSupport.parkNanos(pause);
        }
    }

    /// @param leaving what to show as the wait, once it has become a long one
    private boolean serve(BooleanSupplier finished, @Nullable Leaving leaving) {
        Lease lease = engine.lock.lock();
        boolean goesOn = false;
        try {
            engine.checkRunning();
            while (!finished.getAsBoolean()) {
                goesOn = !engine.attend();
                if (goesOn) return false;
                engine.deadlocks.onMovement();
            }
            return true;
        } finally {
            if (leaving != null && goesOn) engine.waiting.addSleeper(leaving);
            else if (leaving != null) engine.waiting.removeSleeper();
            engine.lock.unlock(lease);
        }
    }

    /// Returns a report of the program's messages that were never received, or an empty text. After a death there is
    /// none, because they are to be expected.
    ///
    /// @param last whether the rank has announced its leaving, and will receive nothing more
    public String reportUnreceived(boolean last) {
        Lease lease = engine.lock.lock();
        try {
            if (last) {
                VarHandle.fullFence(); // Between the announcement and the look; see Unreceived.
                for (int sweeps = 0; sweeps < MAX_LAST_SWEEPS && engine.sweep(); ) sweeps++;
                engine.contexts.closeAll();
                engine.unreceived.addUnread();
            }
            String report = engine.unreceived.takeReport();
            return engine.contexts.hasSeenLoss ? "" : report;
        } finally {
            engine.lock.unlock(lease);
        }
    }
}
