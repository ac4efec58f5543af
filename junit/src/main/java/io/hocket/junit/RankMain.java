package io.hocket.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.Hocket;
import io.hocket.Job;
import io.hocket.core.Background;
import io.hocket.runtime.InnerJob;
import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/// The program of a team's ranks, which carries out the host's orders. Its arguments are the team's folder, and then
/// the names and values of system properties.
final class RankMain {
    private static final int MAX_OUTPUT_PIECE_BYTES = 16 * 1024;

    /// How the extensions, which JUnit creates, find this.
    private static volatile @Nullable RankMain instance;

    /// An order, and the test that it is about if it is one to run.
    private record Order(Message message, RankTest test) {}

    final Path folder;
    private final Job job;
    private final Connection host;
    private final Thread mainThread = Thread.currentThread();
    private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();
    private volatile RankTest test;

    private RankMain(Path folder, Job job) throws IOException {
        this.folder = folder;
        this.job = job;
        this.host = Connection.to(TeamJob.socketIn(folder));
        this.test = new RankTest(this);
    }

    public static void main(String[] arguments) {
        Message.pairs(List.of(arguments).subList(1, arguments.length)).forEach(System::setProperty);
        Hocket.run(world -> new RankMain(Path.of(arguments[0]), world.job()).run());
        System.exit(0); // As in any test JVM, threads that tests have left do not keep it.
    }

    static boolean isRank() {
        return instance != null;
    }

    static RankMain get() {
        return Objects.requireNonNull(instance);
    }

    RankTest test() {
        return test;
    }

    private void run() throws Throwable {
        instance = this;
        int rank = job.world().rank();
        send(new Message(
                Message.Kind.HELLO,
                new Fields.Writer().putInt(rank).putLong(ProcessHandle.current().pid())));
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut(streamToHost(Message.Kind.OUT));
        System.setErr(streamToHost(Message.Kind.ERR));
        Background.start("hocket-test-host", this::listen);
        try {
            TestTree.serve(this::carryOutOrders, entry -> {
                Map<String, String> named = new LinkedHashMap<>(entry);
                named.putIfAbsent("rank", Integer.toString(rank));
                send(new Message(Message.Kind.REPORT, new Fields.Writer().putTexts(Message.flatten(named))));
            });
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        send(new Message(Message.Kind.DONE));
    }

    private void carryOutOrders(TestTree tree) {
        while (true) {
            Order order = nextOrder();
            Fields.Reader in = order.message.fields();
            switch (order.message.kind()) {
                case RUN -> runTest(tree, order.test, in);
                case CLOSE -> reporting(() -> tree.close(in.getText()));
                case CHECK -> reporting(job.modex()::exchange);
                default -> {
                    reporting(tree::closeAll);
                    return;
                }
            }
            send(new Message(Message.Kind.DONE));
        }
    }

    private Order nextOrder() {
        while (true) {
            try {
                return orders.take();
            } catch (InterruptedException leftByATest) {
                // It was meant for that test.
            }
        }
    }

    private void runTest(TestTree tree, RankTest next, Fields.Reader in) {
        String id = in.getText();
        in.getTexts().forEach(System::clearProperty);
        Message.pairs(in.getTexts()).forEach(System::setProperty);
        next.folders.putAll(Message.pairs(in.getTexts()));
        next.run(job, () -> tree.run(id));
    }

    private void reporting(Executable work) {
        try {
            work.execute();
        } catch (Throwable thrown) {
            report(Failure.of(thrown, false));
        }
    }

    void report(Failure failure) {
        send(failure.toMessage(job.world().toString()));
    }

    void send(Message message) {
        message.sendOn(host);
    }

    private void listen() {
        while (true) {
            Message message = Message.receive(host);
            switch (message.kind()) {
                case RUN, CLOSE, CHECK, END -> {
                    if (message.kind() == Message.Kind.RUN) test = new RankTest(this);
                    orders.add(new Order(message, test));
                }
                case STACKS -> answer(Stacks.describe(mainThread));
                case DOOM -> prepareForLossOf(message.fields().getInt());
                case GONE -> {
                    return; // The daemon ends the job.
                }
                default -> test.hear(message);
            }
        }
    }

    private void answer(String text) {
        send(new Message(Message.Kind.ANSWER, new Fields.Writer().putText(text)));
    }

    private void prepareForLossOf(int victim) {
        InnerJob.expectDeaths(job);
        if (victim != job.world().rank()) return;
        InnerJob.excuseOwnDeath(job);
        saveCoverage();
        answer("");
    }

    /// JaCoCo writes from a shutdown hook, which a killed JVM does not run.
    private static void saveCoverage() {
        try {
            Object agent = Class.forName("org.jacoco.agent.rt.RT")
                    .getMethod("getAgent")
                    .invoke(null);
            Class.forName("org.jacoco.agent.rt.IAgent")
                    .getMethod("dump", boolean.class)
                    .invoke(agent, false);
        } catch (ReflectiveOperationException noAgent) {
            // Nothing is being counted.
        }
    }

    /// Output goes with the other messages, so it reaches the host before the end of its test does.
    private PrintStream streamToHost(Message.Kind kind) {
        OutputStream toHost = new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                for (int at = from, end = from + length; at < end; at += MAX_OUTPUT_PIECE_BYTES)
                    send(new Message(kind, Arrays.copyOfRange(bytes, at, Math.min(end, at + MAX_OUTPUT_PIECE_BYTES))));
            }
        };
        return new PrintStream(toHost, true, UTF_8);
    }
}
