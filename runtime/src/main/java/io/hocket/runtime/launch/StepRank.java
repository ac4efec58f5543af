package io.hocket.runtime.launch;

import static java.util.Objects.requireNonNull;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.ProcessTable;
import io.hocket.control.Seat;
import io.hocket.core.Background;
import io.hocket.core.os.Place;
import io.hocket.runtime.rendezvous.Fault;
import io.hocket.runtime.rendezvous.Identity;
import io.hocket.runtime.rendezvous.Invitation;
import io.hocket.runtime.rendezvous.Tree;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// The membership of a rank that another launcher started. Such ranks meet in a [Tree], and supervise each other.
final class StepRank implements Membership {
    /// Once rank 0 has published its addresses, they should answer at once.
    private static final Duration TIME_TO_REACH = Duration.ofSeconds(20);

    private final Step step;
    private final StepEnding ending;
    /// Runs whatever waits, so that the program's interrupts disturb nothing.
    private final ExecutorService waiter = Background.pool("hocket-join");

    private volatile Identity self;
    private volatile @Nullable Tree tree;
    private volatile boolean introduced;
    private long job;
    private int size;
    private List<String> nodes = List.of();
    private int component;

    private StepRank(Step step, @Nullable SlurmStep slurm) {
        String node = slurm != null && StepLauncher.isSet("SLURMD_NODENAME")
                ? StepLauncher.text("SLURMD_NODENAME")
                : Place.HOST_NAME;
        this.step = step;
        this.self = new Identity(step.rank(), ProcessHandle.current().pid(), node);
        this.ending = new StepEnding(step, slurm, self);
    }

    /// Returns once all ranks have called this. If they cannot meet, the cause is shown and the process ends.
    static StepRank join(Step step, Starter starter, @Nullable SlurmStep slurm) {
        StepRank rank = new StepRank(step, slurm);
        Absentees absentees = new Absentees(rank.self, starter, slurm);
        int fanOut = StepSettings.FAN_OUT.get().intValue();
        Runtime.getRuntime().addShutdownHook(Background.unstarted("hocket-hook", rank.ending::onExit));
        if (Thread.currentThread().getName().equals("main")) {
            // A try-with-resources leaves the job in good order before its exception gets here.
            Failures.handleUncaughtException((_, failure) -> {
                rank.ending.mainThrew();
                rank.fail(failure);
            });
        }
        Thread watch = Background.start("hocket-absent", () -> rank.watchFor(absentees));
        rank.await(() -> rank.meet(fanOut));
        watch.interrupt();
        return rank;
    }

    @Override
    public ProcessName name() {
        return new ProcessName(job, self.rank());
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int component() {
        return component;
    }

    @Override
    public List<String> nodeOfEachRank(ProcessTable processes) {
        return nodes;
    }

    @Override
    public List<byte[]> exchange(byte[] mine) {
        return await(() -> requireNonNull(tree).exchange(mine));
    }

    @Override
    public Optional<Seat> seat() {
        return Optional.empty();
    }

    @Override
    public void fail(Throwable cause) {
        Fault.Kind kind = Failures.lostPeer(cause, job) == Failures.NOBODY ? Fault.Kind.FAILED : Fault.Kind.LOST_A_PEER;
        ending.report(new Fault(self.rank(), kind, self + " failed: " + Failures.traceOf(cause)));
        Failures.silenceUncaughtException();
    }

    @Override
    public void leave() {
        ending.leave();
    }

    private Tree meet(int fanOut) throws IOException, InterruptedException {
        size = step.open();
        self = new Identity(step.rank(), self.pid(), self.node());
        if (self.rank() >= size) throw new IOException("the launcher says that the job has " + size + " ranks");
        String program = step.component();
        Tree connections = new Tree(self, size, fanOut, ending);
        tree = connections;
        ending.watch(connections, self);

        Optional<Invitation> agreed = AgreedRendezvous.find();
        if (agreed.isPresent()) {
            introduced = true;
            if (self.rank() == 0) connections.listenAsAgreed(agreed.get());
            else connections.attach(agreed::get, Duration.ofSeconds(StepSettings.JOIN_SECONDS.get()));
        } else if (self.rank() == 0) {
            step.publish(connections.invite().encode());
            introduced = true;
        } else {
            connections.attach(this::lookUp, TIME_TO_REACH);
        }

        long proposal = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        learn(connections.exchange(new Fields.Writer()
                .putText(self.node())
                .putText(program)
                .putLong(proposal)
                .toBytes()));
        if (self.rank() == 0 && agreed.isEmpty()) step.withdraw();
        return connections;
    }

    private Invitation lookUp() throws IOException, InterruptedException {
        Invitation invitation = Invitation.decode(step.lookUp());
        introduced = true;
        return invitation;
    }

    /// Slurm's own lists can put a heterogeneous job's ranks on the wrong nodes, so each rank says where it is.
    private void learn(List<byte[]> parts) {
        List<String> names = new ArrayList<>();
        Map<String, Integer> components = new HashMap<>();
        for (byte[] part : parts) {
            int rank = names.size();
            Fields.Reader in = new Fields.Reader(part);
            names.add(in.getText());
            int next = components.size();
            int number = components.computeIfAbsent(in.getText(), _ -> next);
            if (rank == self.rank()) component = number;
            if (rank == 0) job = in.getLong();
        }
        nodes = names;
    }

    private void watchFor(Absentees absentees) {
        try {
            Optional<String> reason = Optional.empty();
            for (long seconds = 1; reason.isEmpty(); seconds++) {
                Thread.sleep(Duration.ofSeconds(1));
                reason = absentees.check(seconds, this::obstacle);
            }
            Tree connections = tree;
            if (connections != null && connections.isWhole()) return;
            ending.report(new Fault(Fault.NOBODY, Fault.Kind.FAILED, reason.get()));
        } catch (InterruptedException allHaveJoined) {
            // That is how the watch ends.
        }
    }

    private String obstacle() {
        Tree connections = tree;
        String known = connections != null && introduced ? connections.obstacle() : "";
        return (known.isEmpty() ? "waits" : known) + ", and the ranks meet through "
                + (StepSettings.ADDRESS.get().isEmpty() ? step : StepSettings.ADDRESS.get());
    }

    /// Does not return from a failure, which ends the process: an exception would be printed by every rank.
    private <T> T await(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        waiter.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception | LinkageError failure) {
                boolean explained = failure instanceof HocketException || failure.getClass() == IOException.class;
                String reason = explained ? failure.getMessage() : failure.toString();
                ending.report(new Fault(self.rank(), Fault.Kind.FAILED, self + " cannot join its job: " + reason));
            }
        });
        return result.join();
    }
}
