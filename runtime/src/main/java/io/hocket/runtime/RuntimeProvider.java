package io.hocket.runtime;

import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Job;
import io.hocket.core.Component;
import io.hocket.core.Configurable;
import io.hocket.core.JobProvider;
import io.hocket.core.Setting;
import io.hocket.core.engine.EngineSettings;
import io.hocket.core.net.Network;
import io.hocket.core.transport.TransportProvider;
import io.hocket.runtime.launch.Daemons;
import io.hocket.runtime.launch.Launcher;
import io.hocket.runtime.launch.Membership;
import io.hocket.runtime.launch.StepSettings;
import io.hocket.runtime.launch.SupervisedRank;
import java.util.ArrayList;
import java.util.List;

/// What [Hocket] calls.
public final class RuntimeProvider implements JobProvider, Configurable {
    @Override
    public Job join() {
        return joinJob();
    }

    @Override
    public void run(Hocket.Body body) {
        JoinedJob job = joinJob();
        try {
            body.run(job.world());
        } catch (Throwable failure) {
            job.fail(failure);
            if (failure instanceof RuntimeException unchecked) throw unchecked;
            if (failure instanceof Error error) throw error;
            if (failure instanceof InterruptedException) Thread.currentThread().interrupt();
            throw new HocketException("rank " + job.world().rank() + " failed: " + failure, failure);
        }
        job.close();
    }

    private static JoinedJob joinJob() {
        JoinedJob prepared = SubworldServer.takePrepared();
        if (prepared != null) return prepared;
        Membership membership = Component.candidates(Launcher.class, Launcher.CHOICE).stream()
                .filter(Launcher::isPresent)
                .findFirst()
                .orElseThrow(() -> new HocketException("this process was not started by the launcher that %s names (%s)"
                        .formatted(Launcher.CHOICE.name(), Launcher.CHOICE.get())))
                .join();
        JoinedJob job = null;
        try {
            job = WireUp.join(membership);
            job.wiring
                    .engine()
                    .introduce(programOf(membership), membership.parentCards().isPresent());
            if (membership.parentCards().isPresent()) job.setParent(meetParents(job, membership));
            return job;
        } catch (RuntimeException | Error failure) {
            if (job == null) membership.fail(failure);
            else job.fail(failure);
            throw failure;
        }
    }

    private static String programOf(Membership membership) {
        if (membership instanceof SupervisedRank rank) return rank.mainClass();
        return System.getProperty("sun.java.command", "java").split(" ", 2)[0];
    }

    private static Intercommunicator meetParents(JoinedJob job, Membership membership) {
        byte[] theirs = membership.parentCards().orElseThrow();
        Transports transport = job.wiring.transport();
        if (Bridge.comeFromElsewhere(theirs, transport.place())) transport.openNetwork();
        Bridge.Exchange answer = Bridge.Exchange.once(false, ours -> {
            membership.answerParents(ours);
            return theirs;
        });
        return Bridge.build(job.world(), 0, "the meeting with the parents", Bridge.Side.SECOND, answer);
    }

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> settings = new ArrayList<>(Daemons.SETTINGS);
        settings.addAll(List.of(
                Launcher.CHOICE, TransportProvider.CHOICE, Network.INTERFACE, Network.PORTS, WireUp.UNEXPECTED_BYTES));
        settings.addAll(List.of(EngineSettings.HELD_SENDS, EngineSettings.DEADLOCK, EngineSettings.RECORD));
        settings.addAll(StepSettings.ALL);
        return settings;
    }
}
