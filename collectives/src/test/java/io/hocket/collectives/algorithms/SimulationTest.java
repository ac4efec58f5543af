package io.hocket.collectives.algorithms;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;

/// Shows that the simulation catches each kind of wrong plan, on two ranks.
class SimulationTest {
    private static final Region IN = new Region(Buffer.IN, 0, 2);
    private static final Region OUT = new Region(Buffer.OUT, 0, 2);
    private static final Region SCRATCH = new Region(Buffer.SCRATCH, 0, 2);

    @Test
    void catchesADeadlockThatEagerSendsWouldHide() {
        assertCaught(Collective.ALL_REDUCE, "deadlock", (plan, peer) -> {
            plan.send(peer, IN);
            plan.await();
            plan.receiveAndFold(peer, IN, OUT, peer == 0);
        });
    }

    @Test
    void catchesAHazardThatOnlyWorkingInPlaceHas() {
        assertCaught(Collective.ALL_REDUCE, "reads what an open transfer writes", (plan, peer) -> {
            plan.receiveAndFold(peer, IN, OUT, peer == 0);
            plan.send(peer, IN);
        });
    }

    @Test
    void catchesAWriteToWhatIsBeingSent() {
        assertCaught(Collective.ALL_REDUCE, "still in use", (plan, peer) -> {
            plan.copy(IN, SCRATCH);
            plan.send(peer, SCRATCH);
            plan.copy(IN, SCRATCH);
        });
    }

    @Test
    void catchesAFoldOutOfRankOrder() {
        assertCaught(Collective.REDUCE, "wrong result", (plan, peer) -> {
            if (peer == 0) plan.send(peer, IN);
            else plan.receiveAndFold(peer, IN, OUT, true);
        });
    }

    @Test
    void catchesAReadOfUnwrittenScratch() {
        assertCaught(Collective.ALL_REDUCE, "never written", (plan, _) -> plan.copy(SCRATCH, OUT));
    }

    @Test
    void catchesAWriteToAnOutputThatMustStay() {
        assertCaught(Collective.EXCLUSIVE_SCAN, "outside the output", (plan, peer) -> plan.receive(peer, OUT));
    }

    @Test
    void catchesUnequalCounts() {
        assertCaught(Collective.BROADCAST, "counts that differ", (plan, peer) -> {
            if (peer == 1) plan.send(peer, OUT.slice(0, 1));
            else plan.receive(peer, OUT);
        });
    }

    @Test
    void catchesAMessageThatNobodyReceives() {
        assertCaught(Collective.BARRIER, "never received", (plan, peer) -> plan.signal(peer));
    }

    @Test
    void catchesABarrierThatLetsARankThrough() {
        assertCaught(Collective.BARRIER, "before all have arrived", (plan, peer) -> {
            if (peer == 1) plan.signal(peer);
            else plan.receiveSignal(peer);
        });
    }

    private static void assertCaught(Collective collective, String problem, ObjIntConsumer<Plan.Builder> steps) {
        Call call = new Call(collective, 2, 0, 2, 8, false, false, 0, false);
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < 30; seed++) {
                        try {
                            simulate(call, steps, seed);
                        } catch (AssertionError e) {
                            if (e.getMessage().contains(problem)) throw e; // A wrong plan may fail in other ways too.
                        }
                    }
                })
                .hasMessageContaining(problem);
    }

    private static void simulate(Call call, ObjIntConsumer<Plan.Builder> steps, long seed) {
        new Simulation(
                        call,
                        shape -> {
                            Plan.Builder plan = new Plan.Builder();
                            steps.accept(plan, 1 - shape.rank());
                            return plan.build();
                        },
                        new SplittableRandom(seed))
                .run();
    }
}
