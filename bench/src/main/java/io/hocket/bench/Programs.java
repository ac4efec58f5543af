package io.hocket.bench;

import io.hocket.HocketException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Times the heat and conjugate-gradient examples, whose twins in C are in `bench/peers/programs.c`. A program solves
/// its problem several times. Its rows are the first solution, which includes compiling, and the median of the rest.
final class Programs {

    private static final int BRIEF_SIZE = 20;
    private static final Pattern TIMES = Pattern.compile("took (\\d+) ns, (\\d+) ns of them communicating");

    /// @param size cells per side, or unknowns
    /// @param runs enough for most of them to come after the JIT has finished
    private record Problem(String name, String file, int size, int runs) {}

    private static final List<Problem> PROBLEMS = List.of(
            new Problem("heat", "Heat.java", 48, 400),
            new Problem("heat", "Heat.java", 200, 14),
            new Problem("cg", "ConjugateGradient.java", 10_000, 400),
            new Problem("cg", "ConjugateGradient.java", 1_000_000, 10));

    private final List<Problem> problems;

    Programs(boolean brief) {
        problems = PROBLEMS.stream()
                .map(problem -> brief ? new Problem(problem.name, problem.file, BRIEF_SIZE, 2) : problem)
                .distinct()
                .toList();
    }

    List<String> peerCases() {
        return problems.stream()
                .map(problem -> problem.name + ":" + problem.size)
                .toList();
    }

    /// @param results gets the rows
    /// @param progress gets each program's answer
    void measure(PrivateDaemon daemon, Path examples, int ranks, Consumer<Timing> results, Consumer<String> progress)
            throws IOException, InterruptedException {
        for (Problem problem : problems) {
            List<Double> totals = new ArrayList<>();
            List<Double> communicating = new ArrayList<>();
            Set<String> answers = new HashSet<>();
            String file = examples.resolve(problem.file).toString();
            daemon.succeed(List.of("run", "-n", "" + ranks, file, "" + problem.size, "" + problem.runs), line -> {
                Matcher times = TIMES.matcher(line);
                if (times.matches()) {
                    totals.add(Double.valueOf(times.group(1)));
                    communicating.add(Double.valueOf(times.group(2)));
                } else {
                    answers.add(line);
                }
            });
            if (answers.size() != 1) throw new HocketException(problem.file + " gave these answers: " + answers);
            progress.accept("hocket: %s:%d done: %s".formatted(problem.name, problem.size, String.join("", answers)));
            rows(problem.name, problem, ranks, totals).forEach(results);
            rows(problem.name + "comm", problem, ranks, communicating).forEach(results);
        }
    }

    private static List<Timing> rows(String name, Problem problem, int ranks, List<Double> nanos) {
        return List.of(
                Timing.of(name + "_first", problem.size, ranks, nanos.getFirst()),
                Timing.of(name, problem.size, ranks, StartUp.median(nanos.subList(1, nanos.size()))));
    }
}
