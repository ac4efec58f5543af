package io.hocket.spawnd;

import io.hocket.HocketException;
import io.hocket.core.Background;
import io.hocket.runtime.launch.Daemons;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.hosts.Branches;
import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Setup;
import io.hocket.spawnd.hosts.Trunk;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/// The main class of the daemon that a [ClusterJob] starts on each host. It takes orders on standard input alone, and
/// ends, with all its ranks, when that ends or falls silent.
public final class HostMain {
    private static final Duration TIME_TO_END = Duration.ofSeconds(4);

    private final Trunk launcher;
    private final int host;
    private final Daemon daemon;
    private final Branches branches;
    private final ShippedClasses classes;
    private final ClientRelay clients;
    private final InputPipe input;
    private final OutputRelay out;
    private final OutputRelay err;
    private final Terminal terminal;
    private final Environment daemonEnvironment = Environment.ofThisProcess();
    private final Map<Long, HostedRanks> jobs = new HashMap<>();
    private boolean ending;

    private HostMain(Trunk launcher, int host, Setup setup, Daemon daemon, Branches branches) throws IOException {
        this.launcher = launcher;
        this.host = host;
        this.daemon = daemon;
        this.branches = branches;
        classes = new ShippedClasses(setup, daemon);
        clients = new ClientRelay(launcher, host, classes);
        input = new InputPipe(launcher);
        out = new OutputRelay(launcher, host, OutputRelay.OUT);
        err = new OutputRelay(launcher, host, OutputRelay.ERR);
        LineSink sink = LineSink.feeding(out);
        terminal = new Terminal(sink, setup.merged() ? sink : LineSink.feeding(err));
    }

    public static void main(String[] arguments) {
        System.setOut(System.err);
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace();
            Thread.ofPlatform().start(() -> System.exit(Fault.FAILED));
        });
        CountDownLatch closed = new CountDownLatch(1);
        int status = 0;
        try {
            serve(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out), closed);
        } catch (IOException | HocketException | InterruptedException e) {
            System.err.println(e.getMessage() != null ? e.getMessage() : e);
            status = Fault.FAILED;
        } finally {
            closed.countDown();
        }
        System.exit(status);
    }

    private static void serve(InputStream in, OutputStream out, CountDownLatch closed)
            throws IOException, InterruptedException {
        Frame first = Trunk.greet(in, out);
        Setup setup = Setup.read(first.fields());
        setup.settings().forEach(System::setProperty);
        Trunk launcher = new Trunk();
        try (Branches branches = new Branches(setup, first.first() + 1, first.last(), launcher::send)) {
            branches.start();
            Installation installation = Installation.of(Installation.currentClassPath());
            int maxWorkers = Daemons.MAX_WORKERS.get().intValue();
            try (Daemon daemon = new Daemon(installation, null, maxWorkers)) {
                HostMain self = new HostMain(launcher, first.first(), setup, daemon, branches);
                daemon.relayClients(self.clients);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> self.endOnSignal(closed)));
                launcher.send(Frame.of(Frame.Kind.READY, first.first(), 0));
                Background.start("hocket-trunk-reader", () -> self.listen(in, out));
                self.awaitEnd();
            }
        }
    }

    private void listen(InputStream in, OutputStream frames) {
        try {
            launcher.serve(
                    in,
                    frames,
                    this::receive,
                    () -> end("the launcher has been silent for " + Daemons.SILENCE_SECONDS.get() + " s ("
                            + Daemons.SILENCE_SECONDS.name() + ")"));
            end("");
        } catch (IOException e) {
            end(e.toString());
        }
    }

    private void receive(Frame frame) {
        branches.send(frame);
        if (frame.first() > host) return;
        switch (frame.kind()) {
            case START -> start(frame);
            case INPUT -> input.receive(frame);
            case OUTPUT ->
                (frame.id() == OutputRelay.OUT ? out : err)
                        .credit(frame.fields().getInt());
            case CLIENT -> clients.receive(frame);
            default -> command(frame);
        }
    }

    private synchronized void command(Frame frame) {
        HostedRanks job = jobs.get(frame.id());
        if (job != null) job.receive(frame);
    }

    private synchronized void start(Frame frame) {
        Fields.Reader in = frame.fields();
        Order order = Order.read(in);
        int[] hostOfRank =
                IntStream.range(0, order.job().size()).map(_ -> in.getInt()).toArray();
        if (ending || Arrays.stream(hostOfRank).noneMatch(each -> each == host)) return;
        JobSpec spec = order.here(
                order.job().input().equals(Input.INHERITED) ? input.input() : Input.EMPTY,
                daemonEnvironment,
                classes::here);
        Share share = new Share(frame.id(), spec, hostOfRank, host, true);
        if (spec.parents() == null) daemon.pool.widen(share.tasks().size());
        HostedRanks job = new HostedRanks(share, launcher);
        jobs.put(frame.id(), job);
        // A command dies with the thread that started it, so this one is not from a pool.
        Background.start("hocket-job", () -> {
            try {
                job.run(daemon, order, terminal);
            } catch (InterruptedException e) {
                throw new IllegalStateException("nothing interrupts a job's thread", e);
            } finally {
                forget(frame.id());
            }
        });
    }

    private synchronized void forget(long job) {
        jobs.remove(job);
        notifyAll();
    }

    /// @param reason for the launcher, which shows it if it is still there
    private synchronized void end(String reason) {
        if (ending) return;
        ending = true;
        if (!reason.isEmpty()) System.err.println(reason);
        jobs.values().forEach(HostedRanks::abandon);
        branches.finish();
        out.close();
        err.close();
        input.close();
        notifyAll();
    }

    private synchronized void awaitEnd() throws InterruptedException {
        while (!ending) wait();
        Monitors.awaitAtMost(this, TIME_TO_END, jobs::isEmpty);
    }

    private void endOnSignal(CountDownLatch closed) {
        end("the daemon was told to end");
        try {
            closed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
