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
            Comm team;
            try {
                world.job().outliveFailures();
                team = world.parent().map(Intercomm::merge).orElse(world);
            } catch (RankFailedException lost) {
                if (world.parent().isEmpty()) throw lost;
                return; // The merge has failed for the parents too, and they spawn again.
            }
            new Survivors(team).run(victim);
        });
    }

    private void run(int victim) {
        for (boolean damaged = false; ; ) {
            try {
                if (damaged) repair();
                damaged = false;
                // Some ranks may have finished the step that others lost, so all go on from rank 0's state.
                team.broadcast(Span.of(state), 0);
                if (state[0] == STEPS) break;
                if (state[0] == STEPS / 2 && team.rank() == victim)
                    Runtime.getRuntime().halt(1);
                state[1] += team.allReduce(share(state[0]), Op.SUM);
                state[0]++;
            } catch (RankFailedException lost) {
                damaged = true;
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

    /// Another death may cut this short. It then throws on every survivor, and all have the same team to shrink.
    private void repair() {
        team = team.shrink();
        int missing = (int) state[2] - team.size();
        if (team.rank() == 0) System.out.println(missing + " of " + state[2] + " ranks lost in step " + state[0]);
        team = team.spawn(Launch.of(Survivors.class).ranks(missing).args("-1")).merge();
    }
}
