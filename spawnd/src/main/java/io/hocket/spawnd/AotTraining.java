package io.hocket.spawnd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.HocketException;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.AotCache;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import io.hocket.warmup.WarmUp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Makes an installation's [AotCache], by recording a rank of a [WarmUp] job.
public final class AotTraining {
    private static final String ROUNDS = "30";
    private static final Duration KEEP_OTHERS = Duration.ofDays(30);
    private static final Duration TIME_TO_CANCEL = Duration.ofSeconds(5);

    private final Installation installation;
    private volatile @Nullable FreshJob running;

    public AotTraining(Installation installation) {
        this.installation = installation;
    }

    /// Makes the cache unless it exists, and returns why that failed, if it did.
    public Optional<String> ensureCache() throws InterruptedException {
        try {
            AotCache cache = AotCache.of(installation, Path.of(Daemons.CACHE.get()));
            if (cache.exists()) return Optional.empty();
            if (installation.classPath().stream().anyMatch(entry -> Files.isDirectory(Path.of(entry)))) {
                return Optional.of("the JVM caches only classes from jars");
            }
            Path folder = Files.createDirectories(cache.file().resolveSibling(""));
            Path unfinished = Files.createTempDirectory(folder, "unfinished-");
            try {
                Path recorded = unfinished.resolve("cache.aot");
                ByteArrayOutputStream output = new ByteArrayOutputStream();
                FreshJob job = new FreshJob(installation, trainingJob(recorded, unfinished));
                running = job;
                if (job.run(output, output).status() != 0 || Files.notExists(recorded))
                    return Optional.of("the training run failed: " + output.toString(UTF_8));
                deleteOutdated(folder, cache);
                Files.move(recorded, cache.file(), StandardCopyOption.ATOMIC_MOVE);
                return Optional.empty();
            } finally {
                running = null;
                Folders.delete(unfinished);
            }
        } catch (IOException | HocketException e) {
            return Optional.of(e.toString());
        }
    }

    /// Method profiles are left out: a JVM compiles their methods as it starts, which doubles a short job's CPU time.
    private static List<String> recording(Path cache) {
        return List.of(JvmKind.TRAINING_OPTION + cache, "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining");
    }

    private static JobSpec trainingJob(Path recorded, Path folder) {
        List<Program> ranks = new ArrayList<>();
        for (List<String> options : List.of(recording(recorded), List.<String>of())) {
            List<String> all = new ArrayList<>(options);
            all.add("-D" + Daemons.TMP.name() + "=" + Path.of(Daemons.TMP.get()).toAbsolutePath());
            ranks.add(new Program(
                    1,
                    all,
                    List.of(),
                    WarmUp.class.getName(),
                    List.of("1", ROUNDS),
                    new Environment(""),
                    folder.toString()));
        }
        return new JobSpec(ranks, Input.EMPTY, true, null);
    }

    /// Deletes the caches of this installation's earlier builds, and any that are old.
    private static void deleteOutdated(Path folder, AotCache cache) throws IOException {
        String place = String.valueOf(cache.file().getFileName()).split("-", 2)[0];
        for (Path entry : Folders.list(folder)) {
            if (String.valueOf(entry.getFileName()).startsWith(place) || Folders.isOlderThan(entry, KEEP_OTHERS))
                Folders.delete(entry);
        }
    }

    /// Ends a training run if there is one, and waits for it to clean up.
    void cancel() throws InterruptedException {
        FreshJob job = running;
        if (job == null) return;
        job.cancel();
        for (long start = System.nanoTime(); running != null && System.nanoTime() - start < TIME_TO_CANCEL.toNanos(); )
            Thread.sleep(10);
    }
}
