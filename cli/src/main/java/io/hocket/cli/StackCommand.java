package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.core.inspect.Ranges;
import io.hocket.core.os.Linux;
import io.hocket.runtime.launch.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "stack",
        description = "Prints the stacks of a job's ranks on this host, with identical ones merged.",
        mixinStandardHelpOptions = true)
final class StackCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(10);

    @Parameters(
            paramLabel = "JOB",
            arity = "0..1",
            description = "The job's id in hocket ps, or its start. Not needed if only one job runs.")
    private String wanted = "";

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<RunningRank> ranks = chooseJob();
        Map<RunningRank, Integer> answers = new LinkedHashMap<>();
        for (RunningRank rank : ranks) {
            int file = Linux.createUnnamedFile(Daemons.userFolder());
            answers.put(rank, file);
            if (!rank.isStopped()) rank.ask(file);
        }
        Instant deadline = Instant.now().plus(PATIENCE);
        Map<String, BitSet> merged = new LinkedHashMap<>();
        for (Map.Entry<RunningRank, Integer> answer : answers.entrySet()) {
            RunningRank rank = answer.getKey();
            while (rank.isAsked() && Instant.now().isBefore(deadline)) Thread.sleep(POLL);
            if (rank.isAsked()) rank.ask(-1);
            String stacks = Files.readString(Path.of("/proc/self/fd/" + answer.getValue()));
            if (stacks.isEmpty()) stacks = rank.isStopped() ? "stopped" : "no answer";
            for (String stack : stacks.split("\n\n", 0))
                merged.computeIfAbsent(stack, _ -> new BitSet()).set(rank.rank());
        }
        merged.forEach((stack, alike) -> System.out.println(Ranges.ofRanks(alike) + ": " + stack + "\n"));
        return 0;
    }

    private List<RunningRank> chooseJob() throws IOException {
        List<List<RunningRank>> jobs = RunningRank.byJob().stream()
                .filter(ranks -> ranks.getFirst().job().startsWith(wanted.toLowerCase(Locale.ROOT)))
                .toList();
        if (jobs.size() == 1) return jobs.getFirst();
        if (jobs.isEmpty()) {
            throw new HocketException("no job" + (wanted.isEmpty() ? "" : " " + wanted) + " is running on this host");
        }
        throw new UsageException("name one of the jobs "
                + String.join(
                        ", ", jobs.stream().map(ranks -> ranks.getFirst().job()).toList())
                + ". See hocket ps");
    }
}
