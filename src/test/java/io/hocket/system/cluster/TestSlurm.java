package io.hocket.system.cluster;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.spawnd.Folders;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// A private, throw-away Slurm, which all tests share and which ends with their JVM.
///
/// Commands run on the host `login`. The nodes `n1` to `n3` declare 8 CPUs each. Every host has its own address, name,
/// process ids, `/dev/shm` and `hocket.tmp`; all other files are shared. The network has no way out.
///
/// ```java
/// TestSlurm.shared().command("srun", "-N2", "hostname").run().assertSuccess();
/// ```
public final class TestSlurm {
    public static final int NODES = 3;

    private static final List<String> PROGRAMS = List.of("slurmctld", "slurmd", "srun", "munged", "ip", "nsenter");
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static TestSlurm shared;

    private final Path folder;
    private final RunningJob cluster;
    private final long login;

    private TestSlurm() throws IOException {
        folder = Files.createTempDirectory("slurm-");
        String script = Jobs.ROOT.resolve("src/test/cluster/slurm").toString();
        cluster = isolated(script, folder.toString(), Integer.toString(NODES))
                .timeout(Duration.ofMinutes(3))
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        cluster.awaitLines("ready", 1);
        login = cluster.launcher().children().findFirst().orElseThrow().pid();
    }

    /// Returns the cluster, which the first call starts. Skips the calling test, and says why, where none can run.
    public static synchronized TestSlurm shared() {
        if (shared != null) return shared;
        for (String program : PROGRAMS) {
            assumeInstalled(program, "slurmctld slurmd slurm-client munge iproute2 util-linux");
        }
        JobResult trial = isolated("true").run();
        skipUnless(trial.status() == 0, "this user may not make namespaces: " + trial.stderr());
        try {
            shared = new TestSlurm();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return shared;
    }

    /// Skips the calling test, and says why, unless `program` is there.
    public static void assumeInstalled(String program, String debianPackages) {
        boolean found = Stream.of((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":"))
                .anyMatch(bin -> Files.isExecutable(Path.of(bin, program)));
        skipUnless(found, program + " is missing (Debian: " + debianPackages + ")");
    }

    /// Describes a command that runs on `login`, in the root of the checkout.
    public Jobs command(String... words) {
        return commandIn(Jobs.ROOT, words);
    }

    /// Describes a command that runs on `login`. [Jobs#in] has no effect on it.
    public Jobs commandIn(Path workingFolder, String... words) {
        List<String> command = new ArrayList<>(List.of("nsenter", "--target=" + login, "-n", "-u", "-p", "-m"));
        if (!IS_ROOT) command.addAll(List.of("--user", "--preserve-credentials"));
        command.addAll(List.of("env", "--chdir=" + workingFolder));
        System.getenv().keySet().stream()
                .filter(name -> name.matches("(SLURMD?|SRUN|SBATCH|SALLOC)_.*"))
                .forEach(name -> command.add("--unset=" + name));
        command.add("SLURM_CONF=" + folder.resolve("slurm.conf"));
        command.addAll(List.of(words));
        return Jobs.command(command.toArray(String[]::new))
                .env("HOCKET_TMP", localFolder().toString())
                .env("TMPDIR", localFolder().toString());
    }

    /// Returns the path at which each host has a folder of its own. The tests' JVM sees none of them.
    public Path localFolder() {
        return folder.resolve("local");
    }

    private static Jobs isolated(String... words) {
        List<String> command = new ArrayList<>(List.of("unshare", "-n", "-u", "-p", "--mount-proc", "--kill-child"));
        if (!IS_ROOT) command.addAll(List.of("--map-current-user", "--keep-caps"));
        command.addAll(List.of(words));
        return Jobs.command(command.toArray(String[]::new));
    }

    private static void skipUnless(boolean possible, String why) {
        if (!possible) System.err.println("Skipping a test with a real cluster: " + why);
        assumeTrue(possible, why);
    }

    private void stop() {
        cluster.endInput("");
        cluster.launcher().onExit().join();
        cluster.close();
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
