package io.hocket.cli;

import io.hocket.core.inspect.StatusPage;
import io.hocket.core.inspect.Traffic;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "ps",
        description = "Lists your jobs' ranks on this host, with their traffic and what each waits for.",
        mixinStandardHelpOptions = true)
final class PsCommand implements Callable<Integer> {
    private static final String ROW = "%6s %8s %10s %10s %10s %10s  %s%n";

    @Override
    public Integer call() throws IOException {
        List<List<RunningRank>> jobs = RunningRank.byJob();
        if (jobs.isEmpty()) System.out.println("no job is running");
        long now = System.nanoTime();
        for (List<RunningRank> ranks : jobs) {
            StatusPage first = ranks.getFirst().status();
            System.out.printf(
                    "job %s: %s, %d of %d ranks here, for %s%n",
                    ranks.getFirst().job(),
                    String.join(
                            " and ",
                            ranks.stream()
                                    .map(rank -> rank.status().program())
                                    .distinct()
                                    .toList()),
                    ranks.size(),
                    first.size(),
                    Units.time(now - first.startedNanos()));
            System.out.printf(ROW, "RANK", "PID", "SENT", "BYTES", "RECEIVED", "BYTES", "STATE");
            for (RunningRank rank : ranks) {
                Traffic traffic = rank.status().traffic();
                System.out.printf(
                        ROW,
                        rank.rank(),
                        rank.status().pid(),
                        traffic.sentMessages(),
                        Units.bytes(traffic.sentBytes()),
                        traffic.receivedMessages(),
                        Units.bytes(traffic.receivedBytes()),
                        stateOf(rank, now));
            }
        }
        return 0;
    }

    private static String stateOf(RunningRank rank, long now) {
        StatusPage status = rank.status();
        if (rank.isStopped()) return "stopped";
        if (status.waiters() == 0) return "running";
        return "has waited " + Units.time(now - status.waitingSinceNanos()) + " " + status.waitsFor()
                + (status.waiters() > 1 ? " (" + status.waiters() + " threads wait)" : "");
    }
}
