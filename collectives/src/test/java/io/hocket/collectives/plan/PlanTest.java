package io.hocket.collectives.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.collectives.plan.Region.Buffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    private static final Region IN = new Region(Buffer.IN, 0, 4);
    private static final Region OUT = new Region(Buffer.OUT, 0, 4);
    private static final Region SCRATCH = new Region(Buffer.SCRATCH, 3, 4);

    private final Plan.Builder plan = new Plan.Builder();

    @Test
    void issuesReceivesThenSendsThenLocalSteps() {
        plan.send(1, IN);
        plan.receive(2, OUT);
        plan.copy(IN, SCRATCH);
        plan.await();

        List<Step> steps = List.of(new Step.Receive(2, OUT), new Step.Send(1, IN), new Step.Copy(IN, SCRATCH));
        assertThat(plan.build()).isEqualTo(new Plan(steps, 7));
    }

    @Test
    void leavesOutStepsWithNoEffect() {
        plan.send(1, SCRATCH.slice(2, 0));
        plan.await();
        plan.copy(OUT, OUT);

        assertThat(plan.build()).isEqualTo(new Plan(List.of(), 0));
    }
}
