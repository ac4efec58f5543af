package io.hocket.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.HocketException;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.ExtensionContext;

/// The host's side of a job whose ranks run one test after another, and keep their classes. One thread uses it at a
/// time, and takes in the ranks' news as it waits.
final class Team {
    static final Duration FOR_EVER = Duration.ofDays(36_500);

    /// How long a rank may take to answer, or to give up a test that has failed.
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration TIME_TO_END = Duration.ofSeconds(20);
    private static final int MAX_LAST_WORDS_CHARS = 8 * 1024;

    /// A rank's request.
    record Request(int from, Harm harm, int victim) {}

    final RankJvms jvms;
    final List<RemoteRank> ranks = new ArrayList<>();
    final Queue<Request> requests = new ArrayDeque<>();

    /// The ids of the classes whose `@BeforeAll` methods have run here, and whose `@AfterAll` methods have not.
    final Set<String> openClasses = ConcurrentHashMap.newKeySet();

    private final RemoteRank others = new RemoteRank(TeamJob.NO_RANK);
    private final StringBuilder lastWords = new StringBuilder();
    private final TeamJob job;
    private Map<String, String> properties;
    private ExtensionContext context;
    private boolean ended;
    private boolean closed;

    /// Starts the ranks, and waits until they have joined their job.
    Team(RankJvms jvms, ExtensionContext test) throws IOException, InterruptedException {
        this.jvms = jvms;
        this.context = test;
        for (int rank = 0; rank < jvms.size(); rank++) ranks.add(new RemoteRank(rank));
        properties = jvms.properties(test);
        job = new TeamJob(jvms, properties);
        if (jvms.awaitsDebugger()) {
            System.err.printf(
                    "hocket: rank %d of %d waits for a debugger at localhost:%d%n",
                    RankJvms.DEBUG_RANK.get(), jvms.size(), RankJvms.DEBUG_PORT.get());
        }
        try {
            await(() -> all(rank -> rank.process != null), FOR_EVER);
        } catch (InterruptedException e) {
            discard();
            throw e;
        }
        if (hasCrashed()) throw crash("the test's ranks did not start");
    }

    void beginTest(ExtensionContext test, Map<String, String> folders) {
        Map<String, String> wanted = jvms.properties(test);
        List<String> gone = new ArrayList<>(properties.keySet());
        gone.removeIf(wanted::containsKey);
        Map<String, String> changed = new HashMap<>(wanted);
        changed.entrySet().removeAll(properties.entrySet());
        properties = wanted;
        Fields.Writer order = new Fields.Writer().putText(test.getUniqueId()).putTexts(gone);
        context = test;
        order(new Message(
                Message.Kind.RUN, order.putTexts(Message.flatten(changed)).putTexts(Message.flatten(folders))));
    }

    private void order(Message order) {
        lastWords.setLength(0);
        for (RemoteRank rank : ranks) rank.beginOrder();
        sendToAll(order);
    }

    void sendToAll(Message message) {
        for (RemoteRank rank : ranks) send(rank.number, message);
    }

    void send(int rank, Message message) {
        job.send(rank, message);
    }

    /// Returns whether `condition` holds for all ranks but those that the test has harmed.
    boolean all(Predicate<RemoteRank> condition) {
        for (RemoteRank rank : ranks) {
            if (!rank.isExcused() && !condition.test(rank)) return false;
        }
        return true;
    }

    List<Failure> failures() {
        List<Failure> failures = new ArrayList<>();
        for (RemoteRank rank : ranks) {
            if (rank.failure != null) failures.add(rank.failure);
        }
        return failures;
    }

    /// Returns whether a rank has ended, other than by the test's wish.
    boolean hasCrashed() {
        return (ended && !all(_ -> false)) || !all(rank -> !rank.gone);
    }

    /// Takes in news until `condition` holds or a rank crashes. Returns false if the time is up first.
    boolean await(BooleanSupplier condition, Duration limit) throws InterruptedException {
        return takeNewsUntil(() -> condition.getAsBoolean() || hasCrashed(), limit);
    }

    /// Like [#await], for clearing up, which no interrupt cuts short.
    boolean awaitFirmly(BooleanSupplier condition, Duration limit) {
        return takeNewsFirmlyUntil(() -> condition.getAsBoolean() || hasCrashed(), limit);
    }

    private boolean takeNewsFirmlyUntil(BooleanSupplier condition, Duration limit) {
        try {
            return takeNewsUntil(condition, limit);
        } catch (InterruptedException e) {
            boolean met = takeNewsFirmlyUntil(condition, limit);
            Thread.currentThread().interrupt();
            return met;
        }
    }

    private boolean takeNewsUntil(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long leftNanos = limit.toNanos() - (System.nanoTime() - start);
            TeamJob.News news = leftNanos <= 0 ? null : job.news.poll(leftNanos, TimeUnit.NANOSECONDS);
            if (news == null) return false;
            take(news);
        }
        return true;
    }

    private void take(TeamJob.News news) {
        RemoteRank rank = news.rank() == TeamJob.NO_RANK ? others : ranks.get(news.rank());
        Message message = news.message();
        Fields.Reader in = message.fields();
        switch (message.kind()) {
            case HELLO -> {
                var _ = in.getInt();
                rank.process = ProcessHandle.of(in.getLong()).orElse(null);
            }
            case OUT -> rank.out.write(message.body());
            case ERR -> {
                rank.err.write(message.body());
                if (news.rank() == TeamJob.NO_RANK) keepAsLastWords(message);
            }
            case REPORT -> context.publishReportEntry(Message.pairs(in.getTexts()));
            case STEP -> rank.steps++;
            case FAILED -> rank.failure = Failure.read(in);
            case LEAVING -> rank.leaving = true;
            case DONE -> rank.done = true;
            case HARM -> requests.add(new Request(rank.number, Harm.valueOf(in.getText()), in.getInt()));
            case ANSWER -> rank.answer = in.getText();
            case GONE -> rank.gone = true;
            case ENDED -> {
                ended = true;
                keepAsLastWords(message);
            }
            default -> throw new IllegalStateException("rank " + rank.number + " sent " + message.kind());
        }
    }

    private void keepAsLastWords(Message message) {
        lastWords.append(new String(message.body(), UTF_8));
        lastWords.delete(0, Math.max(0, lastWords.length() - MAX_LAST_WORDS_CHARS));
    }

    /// Ends a team that has crashed, and returns the daemon's account of it.
    HocketException crash(String what) {
        List<Integer> gone = ranks.stream()
                .filter(rank -> rank.gone && !rank.killed)
                .map(rank -> rank.number)
                .toList();
        takeNewsFirmlyUntil(() -> ended, PATIENCE);
        String account = lastWords.toString().strip();
        discard();
        return new HocketException(what + ": " + (account.isEmpty() ? "these ranks have ended: " + gone : account));
    }

    /// Returns whether all ranks can run another test, as far as the news that has come tells.
    boolean isWhole() {
        return isRunning() && ranks.stream().noneMatch(RemoteRank::isExcused);
    }

    private boolean isRunning() {
        // Not until there is no more: a thread that a test has left may print faster than this takes it in.
        for (int left = closed ? 0 : job.news.size(); left > 0; left--) take(job.news.remove());
        return !closed && !hasCrashed();
    }

    /// Returns whether the ranks can still agree on the control plane.
    boolean passesCheck() {
        order(new Message(Message.Kind.CHECK));
        return awaitFirmly(() -> all(rank -> rank.done) || !failures().isEmpty(), PATIENCE)
                && failures().isEmpty();
    }

    /// Runs a class's `@AfterAll` methods, and returns what they threw.
    Optional<Throwable> closeClass(String id) {
        if (!openClasses.remove(id) || closed) return Optional.empty();
        return carryOut(new Message(Message.Kind.CLOSE, new Fields.Writer().putText(id)));
    }

    private Optional<Throwable> carryOut(Message order) {
        order(order);
        awaitFirmly(() -> all(rank -> rank.done), FOR_EVER);
        flushOutput();
        if (!all(rank -> rank.done)) return Optional.of(crash("a rank ended in an @AfterAll method"));
        return failures().isEmpty() ? Optional.empty() : Optional.of(Failure.verdict(failures()));
    }

    /// Lets the ranks close their classes and exit, which is also when an agent writes what it has counted. Returns
    /// what their `@AfterAll` methods threw.
    Optional<Throwable> end() {
        Optional<Throwable> failure = Optional.empty();
        if (isRunning()) {
            failure = carryOut(new Message(Message.Kind.END));
            takeNewsFirmlyUntil(() -> ended, TIME_TO_END);
        }
        discard();
        return failure;
    }

    /// Ends the ranks, whatever they are doing. May be repeated.
    void discard() {
        if (closed) return;
        closed = true;
        job.cancel();
        for (RemoteRank rank : ranks) {
            if (rank.frozen) rank.suffer(Harm.KILL);
        }
        takeNewsFirmlyUntil(() -> ended, TIME_TO_END);
        ended = true;
        flushOutput();
        job.close();
    }

    void flushOutput() {
        others.flush();
        for (RemoteRank rank : ranks) rank.flush();
    }
}
