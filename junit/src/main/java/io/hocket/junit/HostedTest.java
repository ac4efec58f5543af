package io.hocket.junit;

import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/// The host's side of one test at one size.
///
/// The ranks run the test's methods at their own pace. The host, in place of each method, waits until all ranks have
/// finished that one, so a `@Timeout` covers what it would in one JVM, and not the start of the ranks.
final class HostedTest {
    /// Ranks that wait in Hocket are released by the failed rank's leaving. The rest are interrupted after this.
    private static final Duration TIME_BEFORE_INTERRUPT = Duration.ofMillis(100);

    private final Teams teams;
    private final Team team;
    private final boolean oneOfSeveralSizes;
    private int steps;
    private boolean methodBegun;
    private boolean over;
    private @Nullable Throwable stacks;
    private @Nullable TestAbortedException abort;

    /// Takes a team, which must be given back by [#finish].
    HostedTest(ExtensionContext test, int size, Map<String, String> folders) throws IOException, InterruptedException {
        oneOfSeveralSizes = Sizes.of(test).size() > 1;
        teams = Teams.of(test);
        team = teams.take(test, size);
        team.beginTest(test, folders);
    }

    /// Waits until every rank has finished its next method, or the first time, its `@BeforeAll` methods.
    synchronized void awaitStep() throws Throwable {
        steps++;
        await(rank -> rank.steps >= steps || rank.leaving);
    }

    /// Lets the ranks begin the test method.
    ///
    /// @param arguments the hash code of its [PlainArguments]
    synchronized void go(int arguments, Map<String, String> folders) {
        if (over) return; // The team may be another test's by now.
        methodBegun = true;
        team.sendToAll(new Message(
                Message.Kind.GO, new Fields.Writer().putInt(arguments).putTexts(Message.flatten(folders))));
    }

    /// Returns the assumption that has failed at one of several sizes. It is not thrown, so that the others still run.
    synchronized @Nullable TestAbortedException abort() {
        return abort;
    }

    /// Waits for the rest of the test, and throws whatever has not been thrown yet. May be repeated.
    synchronized void finish() throws Throwable {
        if (!over && !methodBegun) giveUp(); // Something in this JVM has failed the test.
        await(rank -> rank.leaving);
        if (!over) killFrozen();
        await(rank -> rank.done);
        if (!over) {
            Optional<Throwable> failure =
                    team.ranks.stream().anyMatch(rank -> rank.killed) ? team.end() : Optional.empty();
            giveBack();
            if (failure.isPresent()) throw failure.get();
        }
        Throwable pending = stacks;
        stacks = null;
        if (pending != null) throw pending;
    }

    private void await(Predicate<RemoteRank> reached) throws Throwable {
        if (over) return;
        try {
            do {
                serveRequests();
                team.await(
                        () -> team.all(reached)
                                || !team.requests.isEmpty()
                                || !team.failures().isEmpty(),
                        Team.FOR_EVER);
            } while (!team.requests.isEmpty() && !team.hasCrashed());
        } catch (InterruptedException timeout) {
            stacks = new Failure.Remark(askForStacks());
            giveUp();
            throw timeout;
        }
        if (!team.hasCrashed() && team.failures().isEmpty()) return;
        Throwable verdict = Objects.requireNonNull(giveUp());
        if (oneOfSeveralSizes && verdict instanceof TestAbortedException assumption) abort = assumption;
        else throw verdict;
    }

    private void serveRequests() {
        for (Team.Request request; (request = team.requests.poll()) != null; ) {
            RemoteRank victim = team.ranks.get(request.victim());
            if (request.harm() != Harm.THAW && !victim.isExcused()) {
                victim.answer = null;
                team.sendToAll(new Message(Message.Kind.DOOM, new Fields.Writer().putInt(victim.number)));
                team.awaitFirmly(() -> victim.answer != null, Team.FOR_EVER);
            }
            victim.suffer(request.harm());
            if (victim.killed) team.awaitFirmly(() -> victim.gone, Team.FOR_EVER);
            team.send(request.from(), new Message(Message.Kind.HARMED));
        }
    }

    private void killFrozen() {
        for (RemoteRank rank : team.ranks) {
            if (rank.frozen) rank.suffer(Harm.KILL);
        }
    }

    private String askForStacks() {
        for (RemoteRank rank : team.ranks) rank.answer = null;
        team.sendToAll(new Message(Message.Kind.STACKS));
        team.awaitFirmly(() -> team.all(rank -> rank.answer != null), Team.PATIENCE);
        StringBuilder text = new StringBuilder("the ranks were here:");
        for (RemoteRank rank : team.ranks) {
            String silence = rank.killed ? " was killed" : rank.frozen ? " is frozen" : " does not answer";
            text.append("\nrank ").append(rank.number).append(rank.answer != null ? rank.answer : silence);
        }
        return text.toString();
    }

    /// Gets all ranks out of the test, or ends them if they do not come. Returns the test's failure, if it has one.
    private @Nullable Throwable giveUp() {
        try {
            team.sendToAll(new Message(Message.Kind.RELEASE));
            killFrozen();
            if (!awaitDone(TIME_BEFORE_INTERRUPT)) team.sendToAll(new Message(Message.Kind.INTERRUPT));
            boolean done = awaitDone(team.jvms.awaitsDebugger() ? Team.FOR_EVER : Team.PATIENCE);
            List<Failure> failures = team.failures();
            failures.removeIf(failure -> team.hasCrashed() && failure.consequence());
            Throwable verdict = failures.isEmpty() ? null : Failure.verdict(failures);
            if (team.hasCrashed()) {
                Throwable crash = team.crash("a rank ended during the test");
                if (verdict == null) return crash;
                verdict.addSuppressed(crash);
            } else if (!done) {
                team.discard();
            } else if (!team.isWhole() || !team.passesCheck()) {
                endQuietly(verdict);
            }
            return verdict;
        } finally {
            giveBack();
        }
    }

    private void endQuietly(@Nullable Throwable verdict) {
        if (team.isWhole()) team.discard(); // Some rank is stuck in the check.
        else team.end().ifPresent(later -> Optional.ofNullable(verdict).ifPresent(first -> first.addSuppressed(later)));
    }

    private boolean awaitDone(Duration limit) {
        while (team.awaitFirmly(() -> team.all(rank -> rank.done) || !team.requests.isEmpty(), limit)) {
            if (team.requests.isEmpty() || team.hasCrashed()) return true;
            serveRequests();
            killFrozen();
        }
        return false;
    }

    private void giveBack() {
        over = true;
        team.flushOutput();
        teams.giveBack(team);
    }
}
