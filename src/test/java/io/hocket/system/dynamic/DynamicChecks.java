package io.hocket.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Intercomm;
import io.hocket.Op;
import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.Span;
import io.hocket.system.MessageChecks;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/// Checks whose two ranks are parents. They run on the daemon, so that their children are warm.
abstract class DynamicChecks extends MessageChecks {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    DynamicChecks() {
        super(2);
    }

    @Override
    protected final String[] launchOptions() {
        return new String[0];
    }

    /// A program that ends without a call of Hocket.
    public static final class NeverJoins {
        private NeverJoins() {}

        public static void main(String[] args) {}
    }

    /// A child's role that [#assertEchoes] expects.
    static void echo(Comm world, Intercomm parent) {
        long[] word = new long[1];
        parent.broadcast(Span.of(word), 0);
        parent.allReduce(Span.of(word), Span.of(new long[1]), Op.SUM);
    }

    /// Asserts that every remote rank answers, and disconnects.
    static void assertEchoes(Intercomm children) {
        try (children) {
            long[] sum = new long[1];
            children.broadcast(Span.of(new long[] {7}), rootAt(0, children));
            children.allReduce(Span.of(new long[1]), Span.of(sum), Op.SUM);
            assertThat(sum).containsExactly(7L * children.remoteSize());
        }
    }

    static void assertSpawns(Comm parents) {
        assertEchoes(parents.spawn(Child.of(2, DynamicChecks::echo)));
    }

    /// Returns what a rank of the root's group passes as the root.
    static int rootAt(int root, Intercomm link) {
        return link.rank() == root ? Intercomm.ROOT : Comm.NO_RANK;
    }

    /// A child's answer, for [#answer].
    static void tell(Intercomm parent, String text) {
        for (int rank = 0; rank < parent.remoteSize(); rank++) parent.send(Span.of(text.toCharArray()), rank, 0);
    }

    /// Returns what the children, in rank order, have told this parent, and disconnects.
    static List<String> answer(Intercomm children) {
        try (children) {
            return IntStream.range(0, children.remoteSize())
                    .mapToObj(child -> hear(children, child))
                    .toList();
        }
    }

    static String hear(Intercomm children, int child) {
        char[] text = new char[(int) children.probe(child, 0).count()];
        children.receive(Span.of(text), child, 0);
        return new String(text);
    }

    static ProcessHandle processOf(Comm world, Intercomm link, int remoteRank) {
        ProcessName name = link.remoteGroup().members().get(remoteRank);
        return ProcessHandle.of(world.job().processes().find(name).orElseThrow().pid())
                .orElseThrow();
    }

    /// Has rank 0 kill a remote rank, once all of `world` have come.
    static void kill(Comm world, Intercomm link, int remoteRank) {
        world.barrier();
        if (world.rank() == 0) processOf(world, link, remoteRank).destroyForcibly();
    }

    static void assertRankFailed(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(RankFailedException.class);
    }

    static void waitToBeKilled() throws InterruptedException {
        Thread.sleep(PATIENCE.multipliedBy(10));
    }
}
