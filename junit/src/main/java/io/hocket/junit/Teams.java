package io.hocket.junit;

import io.hocket.runtime.launch.Daemons;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/// The teams of one run of JUnit. A test has a team to itself, so tests that run at once have one each.
final class Teams {
    /// Past it, teams that no class is using are ended, the longest unused first.
    private static final int MAX_RANKS_KEPT = 16;

    static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Teams.class);

    /// The longest unused comes first.
    private final Set<Team> teams = new LinkedHashSet<>();

    private final Set<Team> busy = new HashSet<>();

    /// Teams that the end of a class waits for, once for each class.
    private final List<Team> wanted = new ArrayList<>();

    /// What `@AfterAll` methods have thrown on teams that were ended early. It fails the run.
    private final List<Throwable> failuresOfSurplus = new CopyOnWriteArrayList<>();

    /// Something that JUnit does when a context ends. Which of the two it looks for depends on its version and
    /// settings.
    @SuppressWarnings("deprecation")
    private record Ending(Supplier<List<Throwable>> work)
            implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() throws Exception {
            List<Throwable> failures = work.get();
            if (failures.isEmpty()) return;
            Throwable first = failures.getFirst();
            failures.subList(1, failures.size()).forEach(first::addSuppressed);
            if (first instanceof Error error) throw error;
            throw first instanceof Exception exception ? exception : new Exception(first);
        }
    }

    static Teams of(ExtensionContext context) {
        ExtensionContext root = context.getRoot();
        Teams teams = root.getStore(NAMESPACE).getOrComputeIfAbsent(Teams.class, _ -> new Teams(), Teams.class);
        atEndOf(root, teams::endAll);
        return teams;
    }

    private static void atEndOf(ExtensionContext context, Supplier<List<Throwable>> work) {
        context.getStore(NAMESPACE).getOrComputeIfAbsent(context.getUniqueId(), _ -> new Ending(work));
    }

    /// Returns a team for `test` alone, until it is given back.
    Team take(ExtensionContext test, int size) throws IOException, InterruptedException {
        RankJvms jvms = RankJvms.of(test, size);
        List<String> classes = new ArrayList<>();
        for (ExtensionContext up = test;
                up.getParent().isPresent();
                up = up.getParent().get()) {
            if (up.getTestMethod().isPresent()) continue;
            String id = up.getUniqueId();
            classes.add(id);
            atEndOf(up, () -> closeClass(id));
        }
        Team team;
        while ((team = takeIdle(jvms, classes.getFirst())) != null && !team.isWhole()) giveBack(team);
        if (team == null) team = start(jvms, test);
        team.openClasses.addAll(classes);
        return team;
    }

    private synchronized @Nullable Team takeIdle(RankJvms jvms, String testClass) {
        Team chosen = null;
        for (Team team : teams) {
            if (busy.contains(team) || wanted.contains(team) || !team.jvms.equals(jvms)) continue;
            if (chosen == null || team.openClasses.contains(testClass)) chosen = team;
        }
        if (chosen != null) busy.add(chosen);
        return chosen;
    }

    private Team start(RankJvms jvms, ExtensionContext test) throws IOException, InterruptedException {
        for (Team spare : takeSurplus(jvms)) spare.end().ifPresent(failuresOfSurplus::add);
        Team team = new Team(jvms, test);
        synchronized (this) {
            teams.add(team);
            busy.add(team);
        }
        return team;
    }

    /// A debugger's port is free for the new team only when the others have gone. Teams that a class is using make way
    /// at half of the daemon's workers, which leaves some for what tests spawn.
    private synchronized List<Team> takeSurplus(RankJvms next) {
        int ranks = next.size();
        for (Team team : teams) ranks += team.jvms.size();
        List<Team> surplus = new ArrayList<>();
        for (Team team : teams) {
            boolean spare = next.awaitsDebugger()
                    || ranks > Daemons.MAX_WORKERS.get() / 2
                    || (ranks > MAX_RANKS_KEPT && team.openClasses.isEmpty());
            if (!spare || busy.contains(team) || wanted.contains(team)) continue;
            surplus.add(team);
            ranks -= team.jvms.size();
        }
        surplus.forEach(teams::remove);
        return surplus;
    }

    void giveBack(Team team) {
        boolean whole = false;
        try {
            whole = team.isWhole();
            if (!whole) team.discard();
        } finally {
            synchronized (this) {
                busy.remove(team);
                teams.remove(team);
                if (whole) teams.add(team);
                notifyAll();
            }
        }
    }

    private List<Throwable> closeClass(String id) {
        List<Throwable> failures = new ArrayList<>();
        for (Team team : snapshot()) {
            if (!team.openClasses.contains(id) || !takeWhenIdle(team)) continue;
            try {
                if (team.isWhole()) team.closeClass(id).ifPresent(failures::add);
            } finally {
                giveBack(team);
            }
        }
        return failures;
    }

    private List<Throwable> endAll() {
        List<Throwable> failures = new ArrayList<>(failuresOfSurplus);
        for (Team team : snapshot()) {
            if (!takeWhenIdle(team)) continue;
            team.end().ifPresent(failures::add);
            giveBack(team);
        }
        return failures;
    }

    private synchronized List<Team> snapshot() {
        return List.copyOf(teams);
    }

    /// Returns false if the team has ended meanwhile.
    private synchronized boolean takeWhenIdle(Team team) {
        wanted.add(team);
        try {
            while (busy.contains(team)) wait();
            return teams.contains(team) && busy.add(team);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            wanted.remove(team);
        }
    }
}
