package io.hocket.runtime.worker;

import io.hocket.control.ControlClient;
import io.hocket.runtime.launch.HocketLauncher;
import io.hocket.runtime.launch.SupervisedRank;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The main class of a rank's JVM. Its arguments are the daemon's socket and process id, the folder of the control
/// driver, and this worker's id.
public final class WorkerMain {
    private final Path socket;
    private final int id;
    private final List<String> hocketClassPath;
    private final Connection daemon;
    private final ControlClient control;
    private final Surroundings surroundings = new Surroundings();
    private @Nullable ProgramHost host;

    private WorkerMain(String[] arguments) throws IOException {
        socket = Path.of(arguments[0]);
        id = Integer.parseInt(arguments[3]);
        hocketClassPath = Installation.currentClassPath();
        daemon = Connection.to(socket);
        control = new ControlClient(
                Path.of(arguments[2]),
                id,
                () -> daemon.trySend(Note.of(Note.Kind.CONTROL_WANTED, id)),
                this::reportControlClient);
        DaemonWatch.start(Integer.parseInt(arguments[1]), control);
    }

    public static void main(String[] arguments) {
        try {
            new WorkerMain(arguments).serve();
        } catch (IOException | RuntimeException | Error failure) {
            Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), failure);
            System.exit(1);
        }
    }

    private void reportControlClient(long clientId) {
        daemon.trySend(new Note(
                Note.Kind.CONTROL_CLIENT,
                id,
                new Fields.Writer().putLong(clientId).toBytes()));
    }

    private void serve() throws IOException {
        for (Assignment work; (work = next()) != null; ) {
            SupervisedRank rank = new SupervisedRank(work, daemon, socket, control);
            HocketLauncher.assign(rank);
            try {
                surroundings.enter(work);
            } catch (IOException e) {
                rank.reportUnrunnable("its standard input cannot be opened: " + e.getMessage() + ". Use --fresh");
                break;
            }
            if (work.program().tasks().isCommand()) {
                rank.reportUnrunnable(surroundings.become(work.program()));
                System.exit(1);
            }
            if (work.use() == Assignment.Use.PLAIN || work.use() == Assignment.Use.ONCE) {
                if (work.use() == Assignment.Use.ONCE) new JobClassLoader(classPathOf(work)).install();
                MainMethod.run(work.program(), rank);
                return; // The JVM waits for the job's other threads, and ends.
            }
            Optional<String> doubt = runAndCleanUp(work, rank);
            if (doubt.isPresent()) {
                daemon.trySend(Note.ofText(Note.Kind.RETIRING, id, doubt.get()));
                break;
            }
        }
        System.exit(0);
    }

    private List<String> classPathOf(Assignment work) {
        List<String> classPath = new ArrayList<>(work.program().classPath());
        classPath.addAll(hocketClassPath);
        return classPath;
    }

    private @Nullable Assignment next() {
        try {
            daemon.send(Note.withVersion(Note.Kind.NEXT, id));
            Note answer = daemon.receive();
            return answer.kind() == Note.Kind.WORK ? Assignment.read(answer.fields()) : null;
        } catch (IOException daemonGone) {
            return null;
        }
    }

    /// Returns why this JVM should serve no other job, if there is a reason.
    private Optional<String> runAndCleanUp(Assignment work, SupervisedRank rank) throws IOException {
        if (host == null) {
            JdkInternals.passOffAsDaemon(Thread.currentThread());
            host = new ProgramHost();
        }
        Optional<String> doubt = host.run(
                classPathOf(work), work.use() == Assignment.Use.WARM_UP, () -> MainMethod.run(work.program(), rank));
        HocketLauncher.assign(null);
        if (doubt.isPresent()) return doubt;
        if (!rank.endedWell()) return Optional.of("its job failed");
        if (!control.keepUp()) return Optional.of("its control client failed");
        surroundings.leave();
        return host.checkMemory(() -> daemon.trySend(Note.of(Note.Kind.DONE, id)));
    }
}
