package io.hocket.runtime.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hocket.spawnd.client.UserFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/// Start-up under `srun --mpi=none` and `--mpi=cray_shasta`, which have no store for values. Rank 0 leaves its word in
/// a private folder that the nodes share.
public final class SlurmLauncher extends StepLauncher {

    /// For `ServiceLoader`.
    public SlurmLauncher() {}

    @Override
    public String name() {
        return "slurm";
    }

    @Override
    public int priority() {
        return 40;
    }

    @Override
    public boolean isPresent() {
        return SlurmStep.isPresent();
    }

    @Override
    String sizeVariable() {
        return "SLURM_STEP_NUM_TASKS";
    }

    @Override
    boolean isSlurmTask() {
        return true;
    }

    @Override
    Step step() {
        return new ByFile(number("SLURM_PROCID"), number(sizeVariable()));
    }

    private record ByFile(int rank, int size) implements Step {
        private static final long MAX_PAUSE_MILLIS = 250;

        @Override
        public int open() {
            return size;
        }

        @Override
        public String component() {
            return SlurmStep.component();
        }

        @Override
        public void publish(String word) throws IOException {
            Path file = file();
            Path draft = Files.createTempFile(file.getParent(), "draft", "");
            Files.move(Files.writeString(draft, word), file, StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public String lookUp() throws IOException, InterruptedException {
            Path file = file();
            for (long pause = 5; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
                // NFS remembers that a name is missing, until its folder is opened again.
                try (var _ = Files.newDirectoryStream(file.getParent())) {
                    return Files.readString(file, ISO_8859_1);
                } catch (NoSuchFileException notYet) {
                    Thread.sleep(pause);
                }
            }
        }

        @Override
        public void withdraw() throws IOException {
            Files.deleteIfExists(file());
        }

        @Override
        public String toString() {
            return "a file in %s, which all nodes must share (%s)".formatted(parent(), StepSettings.FOLDER.name());
        }

        private static Path parent() {
            return Path.of(StepSettings.FOLDER.get().isEmpty() ? Daemons.CACHE.get() : StepSettings.FOLDER.get());
        }

        private static Path file() throws IOException {
            String name =
                    String.join("-", "step", text("SLURM_CLUSTER_NAME"), SlurmStep.id(), text("SLURM_RESTART_COUNT"));
            try {
                return UserFolder.in(Files.createDirectories(parent())).resolve(name.replace('/', '_'));
            } catch (IOException e) {
                throw new IOException(
                        "cannot use %s (%s). Set %s to a folder of yours that all nodes share"
                                .formatted(parent(), e, StepSettings.FOLDER.name()),
                        e);
            }
        }
    }
}
