package io.hocket.runtime;

import io.hocket.Codec;
import io.hocket.Comm;
import io.hocket.Job;
import io.hocket.Modex;
import io.hocket.ProcessTable;
import io.hocket.control.ControlPlane;
import io.hocket.control.Tag;
import io.hocket.core.engine.Engine;
import io.hocket.core.transport.Transport;
import io.hocket.runtime.launch.Membership;
import io.hocket.runtime.objects.ObjectCodec;

/// All that a rank holds for one job, and the order in which it lets go.
final class JoinedJob implements Job {
    final ObjectCodec objects = new ObjectCodec();
    final SharedSpans sharedSpans;
    final Communicators communicators;
    private final Membership membership;
    private final ControlPlane plane;
    private final ProcessTable processes;
    private final Transport transport;
    private final Engine engine;
    private final Modex modex;
    private final Comm world;
    private boolean ended;

    JoinedJob(
            Membership membership,
            ControlPlane plane,
            ProcessTable processes,
            Transport transport,
            Engine engine,
            long worldArea) {
        this.membership = membership;
        this.plane = plane;
        this.processes = processes;
        this.transport = transport;
        this.engine = engine;
        this.modex = plane.newModex();
        this.sharedSpans = new SharedSpans(transport);
        this.communicators = new Communicators(this, plane, transport, engine);
        this.world = communicators.world(membership.size(), worldArea);
    }

    @Override
    public Comm world() {
        return world;
    }

    @Override
    public ProcessTable processes() {
        return processes;
    }

    @Override
    public Modex modex() {
        return modex;
    }

    @Override
    public <T> void registerCodec(Class<T> type, Codec<T> codec) {
        objects.register(type, codec);
    }

    @Override
    public synchronized void close() {
        if (ended) return;
        boolean interrupted = Thread.interrupted(); // Being told to stop is a common reason to leave.
        try {
            engine.leave();
            // Peers may still be reading this rank's memory, or waiting for the rest of a message.
            plane.world().barrier(Tag.WIREUP);
        } catch (RuntimeException | Error failure) {
            fail(failure);
            throw failure;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
        membership.leave();
        release();
    }

    /// Leaves without waiting for the others, whom the launcher ends.
    synchronized void fail(Throwable cause) {
        membership.fail(cause);
        if (!ended) release();
    }

    private void release() {
        ended = true;
        engine.close();
        plane.close();
        communicators.close();
        sharedSpans.close();
        transport.close();
    }
}
