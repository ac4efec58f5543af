package io.hocket.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs Hocket's ranks and the C peers, never both at once, and collects their times.
final class Comparison {
    final Results results = new Results();

    private final Path hocket;
    private final @Nullable Path peerScript;
    private final boolean warmsWorkers;
    private final Consumer<String> progress;
    private int peerStatus;

    /// @param peerScript null to time Hocket alone
    Comparison(Path hocket, @Nullable Path peerScript, boolean warmsWorkers, Consumer<String> progress) {
        this.hocket = hocket;
        this.peerScript = peerScript;
        this.warmsWorkers = warmsWorkers;
        this.progress = progress;
    }

    /// Times the trials through each series that can run them, and then the peers.
    ///
    /// @param launch options for `hocket run`
    /// @param peerOptions options for the peers, besides those of the mode
    void compare(List<Series> all, int ranks, List<Trial> trials, List<String> launch, List<String> peerOptions)
            throws IOException, InterruptedException {
        try (PrivateDaemon daemon = daemonFor(ranks)) {
            for (Series series : all) {
                List<Trial> possible = trials.stream()
                        .filter(trial -> series.objectionTo(trial).isEmpty())
                        .toList();
                if (!possible.isEmpty()) run(daemon, series, ranks, possible, launch);
            }
        }
        List<String> options = new ArrayList<>(peerOptions);
        options.addAll(all.getFirst().mode().peerOptions());
        runPeers(options, ranks, trials.stream().map(Trial::toString).toList());
    }

    private void run(PrivateDaemon daemon, Series series, int ranks, List<Trial> trials, List<String> launch)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("run", "-n", Integer.toString(ranks)));
        command.addAll(launch);
        if (series.isInMpi())
            command.addAll(List.of("--api", series.api(), "-D" + BenchRank.IN_MPI_PROPERTY + "=true"));
        Mode mode = series.mode();
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), BenchRank.class.getName(), mode.toArgument()));
        trials.forEach(trial -> command.add(trial.toString()));
        int rows = trials.size() * mode.passes() * (mode.percentiles() ? Latencies.PERCENTILES.size() : 1);
        int[] done = {0};
        daemon.succeed(
                command,
                line -> read(line, timing -> {
                    results.addOwn(timing.through(series.toString()));
                    progress.accept("%s, %d ranks: %s:%d done (%d of %d)"
                            .formatted(series, ranks, timing.name(), timing.bytes(), ++done[0], rows));
                }));
    }

    void timeStartUp(int spawns) throws IOException, InterruptedException {
        try (PrivateDaemon daemon = daemonFor(StartUp.HELLO_RANKS)) {
            new StartUp(daemon, spawns, progress).measure().forEach(results::addOwn);
        }
        runPeers(List.of(), 1, List.of("spawn"));
        runPeers(List.of(), StartUp.HELLO_RANKS, List.of("hello"));
    }

    void timePrograms(Programs programs, Path examples, int ranks) throws IOException, InterruptedException {
        try (PrivateDaemon daemon = daemonFor(ranks)) {
            programs.measure(daemon, examples, ranks, results::addOwn, progress);
        }
        runPeers(List.of("--programs"), ranks, programs.peerCases());
    }

    /// Returns the status of the first run of the peers that failed, or 0.
    int peerStatus() {
        return peerStatus;
    }

    private PrivateDaemon daemonFor(int ranks) throws IOException, InterruptedException {
        PrivateDaemon daemon = new PrivateDaemon(hocket);
        if (!warmsWorkers) return daemon;
        progress.accept("hocket: warming workers");
        try {
            daemon.warm(ranks);
        } catch (IOException | InterruptedException | RuntimeException e) {
            daemon.close();
            throw e;
        }
        return daemon;
    }

    private void runPeers(List<String> options, int ranks, List<String> cases)
            throws IOException, InterruptedException {
        if (peerScript == null || peerStatus != 0) return;
        List<String> command =
                new ArrayList<>(List.of(peerScript.toAbsolutePath().toString()));
        command.addAll(options);
        command.add(Integer.toString(ranks));
        command.addAll(cases);
        peerStatus = Subprocess.readLines(command, Map.of(), line -> read(line, results::addPeer));
        if (peerStatus != 0) {
            progress.accept("%s failed with status %d; --no-peer times Hocket alone".formatted(peerScript, peerStatus));
        }
    }

    /// What is not a row is passed on: a JVM logs to standard output.
    private void read(String line, Consumer<Timing> rows) {
        Timing.parse(line).ifPresentOrElse(rows, () -> progress.accept(line));
    }
}
