package io.hocket.runtime.launch;

import io.hocket.runtime.rendezvous.Identity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Looks for ranks that will never join. They have no connection that could end, and `srun` tells nobody of a task's
/// exit, so this counts the node's processes, asks Slurm about other nodes, and in the end gives up.
final class Absentees {
    private static final String ADVICE = ". Call Hocket.run or Hocket.join on every rank, or on none";

    private final Identity self;
    private final Starter starter;
    private final @Nullable SlurmStep slurm;
    private final long joinSeconds = StepSettings.JOIN_SECONDS.get();
    private int secondsShort;

    Absentees(Identity self, Starter starter, @Nullable SlurmStep slurm) {
        this.self = self;
        this.starter = starter;
        this.slurm = slurm;
    }

    /// Returns why the job cannot start, if that is known after so many seconds of waiting. Call it once a second.
    Optional<String> check(long seconds, Supplier<String> obstacle) throws InterruptedException {
        Optional<String> found = onThisNode();
        if (found.isEmpty() && slurm != null && isTimeToAskSlurm(seconds)) found = onOtherNodes(slurm);
        if (found.isPresent() || seconds < joinSeconds) return found;
        return Optional.of("%s gave up waiting for the other ranks to join after %d s (%s). It %s%s"
                .formatted(self, seconds, StepSettings.JOIN_SECONDS.name(), obstacle.get(), ADVICE));
    }

    /// The node's ranks take turns to speak, and even the first looks twice, in case the launcher is still forking.
    private Optional<String> onThisNode() {
        List<ProcessHandle> running = starter.running();
        int turn = running.indexOf(starter.own());
        secondsShort = turn >= 0 && running.size() < starter.started(slurm != null) ? secondsShort + 1 : 0;
        if (secondsShort < 2 || secondsShort < 2 + 3 * turn) return Optional.empty();
        List<String> absent = new ArrayList<>(slurm == null ? List.of() : SlurmStep.localRanks());
        for (ProcessHandle process : running) absent.remove(Starter.variableOf(process, "SLURM_PROCID"));
        String who =
                absent.isEmpty() ? "a rank" : (absent.size() == 1 ? "rank " : "ranks ") + String.join(", ", absent);
        return Optional.of(who + " on " + self.node() + " exited without joining the job" + ADVICE);
    }

    /// A node whose tasks have yet to start, behind a slow prolog, looks like one whose tasks have ended. So the
    /// question waits for a tenth of the time to join. It reaches every node, so only nodes 0, 1, 2, 4... ask it.
    private boolean isTimeToAskSlurm(long seconds) {
        if (!StepLauncher.text("SLURM_LOCALID").equals("0")) return false;
        int node = StepLauncher.number("SLURM_NODEID");
        long period = Math.max(2, joinSeconds / 10);
        long sinceTurn = seconds - period - (Integer.SIZE - Integer.numberOfLeadingZeros(node));
        return Integer.bitCount(node) <= 1 && sinceTurn >= 0 && sinceTurn % period == 0;
    }

    private static Optional<String> onOtherNodes(SlurmStep slurm) throws InterruptedException {
        try {
            return slurm.desertedNodes()
                    .map(nodes ->
                            "the ranks on " + nodes + " exited without joining the job, or never started" + ADVICE);
        } catch (IOException | IllegalArgumentException withoutSlurmsCommands) {
            return Optional.empty();
        }
    }
}
