package io.hocket.core.engine;

import io.hocket.HocketException;
import io.hocket.core.engine.Survey.Wave;
import io.hocket.core.inspect.Threads;
import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Finds out that every rank waits and nothing is in flight, by waves of questions and answers in the ranks' own links
/// (Dijkstra and Scholten, 1980). It runs on the progress thread, under the lock.
///
/// A rank is *still* when a thread has parked in a call and nothing has moved for a second. The lowest rank of a job
/// then begins a [Survey] each second. A question goes on to the ranks next to each in its world, and to one rank of
/// each connected job. A rank that is not still, or has moved since the survey first came, says nothing, and so does
/// one that is paused or cut off. So a verdict needs every rank's word, and no timeout decides anything.
///
/// After the second wave no rank has a thread that could send. A frame that was sent before is taken in ahead of the
/// third: on a host because it is visible at once, and on the network because links keep their order. So if the third
/// wave comes back, nothing will ever move again.
@SuppressWarnings("EnumOrdinal") // All ranks run the same build.
final class Deadlocks {
    private static final long STILL_NANOS = 1_000_000_000;
    /// Where other threads could end the wait, a warning comes after this long, and stacks are taken this seldom.
    private static final long DOUBT_NANOS = 3_000_000_000L;

    private static final int KEPT_SURVEYS = 8;
    private static final int LINES_BYTES = Link.MIN_PAYLOAD_LIMIT - 64;
    private static final int ANSWER = 1 << 2;
    private static final byte[] NOTHING = {};

    @SuppressWarnings("ArrayRecordComponent")
    private record Arrival(Peer from, boolean isAnswer, Wave wave, long id, long seniority, byte[] findings) {}

    private final Engine engine;
    private final SequencedMap<Long, Survey> surveys = new LinkedHashMap<>();
    private List<Arrival> arrivals = new ArrayList<>();
    private long movements;
    private long movementsSeen = -1;
    private long stillSinceNanos;
    private long nextTurnNanos;
    private boolean warned;
    volatile boolean mayBeInterrupted;

    Deadlocks(Engine engine) {
        this.engine = engine;
    }

    /// Notes that a thread has parked or woken, or that data has moved.
    void onMovement() {
        movements++;
    }

    /// Takes the peer's current frame, on any thread.
    void onFrame(Peer from) {
        if (!engine.waiting.hasSleepers()) return;
        Link link = from.link;
        int code = (int) Frames.subject(link.header(0));
        byte[] findings = Native.get(link.payloadAddress(), link.payloadBytes());
        arrivals.add(new Arrival(
                from, code >= ANSWER, Wave.values()[code % ANSWER], link.header(1), link.header(2), findings));
    }

    /// Returns whether there may be more to do at once.
    boolean advance() {
        long now = System.nanoTime();
        if (movements != movementsSeen || !engine.waiting.hasSleepers()) {
            movementsSeen = movements;
            stillSinceNanos = now;
            nextTurnNanos = now + STILL_NANOS;
        }
        if (now - stillSinceNanos < STILL_NANOS) arrivals.clear();
        if (arrivals.isEmpty() && now - nextTurnNanos < 0) return false;
        List<Arrival> taken = arrivals;
        arrivals = new ArrayList<>();
        if (engine.sweep() || !engine.waiting.areAllStuck() || engine.peers.seemBacklogged()) onMovement();
        if (movements != movementsSeen) return true;
        boolean turn = now - nextTurnNanos >= 0;
        if (turn) nextTurnNanos = now + STILL_NANOS;
        if (EngineSettings.DEADLOCK.get() == EngineSettings.OnDeadlock.IGNORE) return false;
        for (Arrival arrival : taken) take(arrival);
        if (turn && leads()) begin(open(ThreadLocalRandom.current().nextLong(), seniority()), Wave.STILLNESS, null);
        return !arrivals.isEmpty();
    }

    private boolean leads() {
        Peer lower = nextInWorld(-1);
        if (lower != null) lower.link.watch();
        return lower == null;
    }

    /// Of connected jobs only one reports, and a parent rather than its children.
    private long seniority() {
        return (engine.spawned ? 0 : 1L << 62) | engine.name.job() >>> 2;
    }

    private Survey open(long id, long seniority) {
        if (surveys.size() == KEPT_SURVEYS) surveys.pollFirstEntry();
        Survey survey = new Survey(id, seniority, movements);
        surveys.put(id, survey);
        return survey;
    }

    private void take(Arrival arrival) {
        Survey survey = surveys.get(arrival.id);
        if (survey == null) {
            if (arrival.isAnswer || arrival.wave != Wave.STILLNESS) return;
            if (leads() && seniority() > arrival.seniority) return;
            begin(open(arrival.id, arrival.seniority), Wave.STILLNESS, arrival.from);
        } else if (survey.movements != movements) {
            return;
        } else if (arrival.isAnswer) {
            merge(survey.findings, arrival.findings);
            if (--survey.unanswered == 0) finish(survey);
        } else if (arrival.wave == survey.wave) {
            send(arrival.from, survey, ANSWER, NOTHING);
        } else {
            begin(survey, arrival.wave, arrival.from);
        }
    }

    private void begin(Survey survey, Wave wave, @Nullable Peer asker) {
        survey.wave = wave;
        survey.asker = asker;
        if (wave == Wave.THREADS) describeSelf(survey.findings);
        Set<Peer> asked = neighbours(wave == Wave.CONFIRMATION);
        asked.remove(asker);
        survey.unanswered = asked.size();
        for (Peer peer : asked) send(peer, survey, 0, NOTHING);
        if (asked.isEmpty()) finish(survey);
    }

    private Set<Peer> neighbours(boolean allRemote) {
        Set<Peer> found = new LinkedHashSet<>();
        for (int step = -1; step <= 1; step += 2) {
            Peer next = nextInWorld(step);
            if (next != null) found.add(next);
        }
        Set<Long> jobs = new HashSet<>();
        for (Peer peer : engine.peers.all()) {
            if (peer.closed || peer.self) continue;
            if ((peer.foreign && jobs.add(peer.name.job())) || (peer.remote && allRemote)) found.add(peer);
        }
        return found;
    }

    private @Nullable Peer nextInWorld(int step) {
        List<Peer> world = engine.worldPeers();
        for (int rank = engine.worldRank() + step; rank >= 0 && rank < world.size(); rank += step) {
            if (!world.get(rank).closed) return world.get(rank);
        }
        return null;
    }

    private void describeSelf(Findings findings) {
        Map<Thread, Operation> waits = engine.waiting.sleepers();
        Threads threads = new Threads(waits.keySet());
        waits.forEach((thread, operation) -> {
            String line = threads.userLine(thread);
            findings.add(engine.name, "waiting " + operation.describeWait() + (line.isEmpty() ? "" : ", at " + line));
            String hint = operation.describeNearMiss();
            if (!hint.isEmpty()) findings.add(engine.name, hint);
        });
        List<Thread> free = threads.free();
        findings.hasFreeThreads = mayBeInterrupted || !free.isEmpty();
        findings.computes = free.stream().anyMatch(threads::computes);
        findings.stillNanos = System.nanoTime() - stillSinceNanos;
        if (free.isEmpty()) return;
        findings.add(
                engine.name, "has other threads, such as \"" + free.getFirst().getName() + "\"");
    }

    private void finish(Survey survey) {
        Findings findings = survey.findings;
        if (survey.asker != null) {
            send(survey.asker, survey, ANSWER, survey.wave == Wave.THREADS ? encode(findings) : NOTHING);
        } else if (survey.wave == Wave.STILLNESS) {
            begin(survey, Wave.THREADS, null);
        } else if (survey.wave == Wave.CONFIRMATION) {
            engine.recordBreakdown(new Stop(
                    "deadlock: every rank waits, and no message is on its way" + findings.describe(engine.name.job())));
        } else if (!findings.hasFreeThreads && EngineSettings.DEADLOCK.get() == EngineSettings.OnDeadlock.END) {
            begin(survey, Wave.CONFIRMATION, null);
        } else {
            nextTurnNanos = System.nanoTime() + DOUBT_NANOS;
            if (warned || findings.computes || findings.stillNanos < DOUBT_NANOS) return;
            warned = true;
            System.err.println("hocket: possible deadlock: every rank waits. The job goes on"
                    + (findings.hasFreeThreads ? ", because another thread could end the wait" : "")
                    + findings.describe(engine.name.job()));
        }
    }

    /// A frame that cannot go now is left unsent, and the survey never ends.
    private void send(Peer to, Survey survey, int answer, byte[] payload) {
        if (to.closed || to.farewellSent || to.farewellReceived || (to.foreign && to.contexts == 0)) return;
        long address;
        try {
            address = to.link.claim(payload.length);
        } catch (HocketException noMemoryForTheLink) {
            return;
        }
        if (address == Link.NO_ROOM) return;
        Native.put(address, payload);
        to.link.publish(Frames.survey(answer | survey.wave.ordinal()), survey.id, survey.seniority, payload.length);
    }

    private static byte[] encode(Findings findings) {
        try {
            return findings.toBytes(LINES_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void merge(Findings findings, byte[] theirs) {
        try {
            if (theirs.length > 0) findings.merge(new DataInputStream(new ByteArrayInputStream(theirs)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
