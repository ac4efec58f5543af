import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Span;
import java.util.stream.LongStream;
import org.jspecify.annotations.NullMarked;

/// Sums squares in steps, and goes on when a rank dies. The survivors shrink their communicator, spawn a replacement,
/// and repeat the step.
///
///     hocket run -n 4 examples/Survivors.java [VICTIM]
///
/// The rank VICTIM, by default 1, halts in the middle of the run. With -1 none does.
@NullMarked
public class Survivors {
    private static final int STEPS = 10;
    private static final long NUMBERS_PER_STEP = 10_000;

    private Comm team;
    /// All that a replacement needs: the next step, the sum so far, and the size of a whole team.
    private final long[] state;

    private Survivors(Comm team) {
        this.team = team;
        this.state = new long[] {0, 0, team.size()};
    }

    public static void main(String[] args) {
        int victim = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Hocket.run(world -> {
            world.job().outliveFailures();
            new Survivors(world.parent().map(Intercomm::merge).orElse(world)).run(victim);
        });
    }

    private void run(int victim) {
        while (true) {
            try {
                // Some ranks may have finished the step that others lost, so all go on from rank 0's state.
                team.broadcast(Span.of(state), 0);
                if (state[0] == STEPS) break;
                if (state[0] == STEPS / 2 && team.rank() == victim)
                    Runtime.getRuntime().halt(1);
                state[1] += team.allReduce(share(state[0]), Op.SUM);
                state[0]++;
            } catch (RankFailedException lost) {
                repair();
                victim = -1;
            }
        }
        if (team.rank() == 0) System.out.println("the sum is " + state[1] + ", on " + team.size() + " ranks");
    }

    private long share(long step) {
        return LongStream.range(step * NUMBERS_PER_STEP, (step + 1) * NUMBERS_PER_STEP)
                .filter(number -> number % team.size() == team.rank())
                .map(number -> number * number)
                .sum();
    }

    private void repair() {
        Comm survivors = team.shrink();
        if (survivors.rank() == 0) {
            System.out.println(
                    team.size() - survivors.size() + " of " + team.size() + " ranks lost in step " + state[0]);
        }
        Launch replacements = Launch.of(Survivors.class)
                .ranks((int) state[2] - survivors.size())
                .args("-1");
        team = survivors.spawn(replacements).merge();
    }
}
