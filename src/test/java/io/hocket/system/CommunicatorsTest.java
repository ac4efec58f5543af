package io.hocket.system;

import static io.hocket.system.CollectivesTest.assertPasses;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
    @Test
    void everyKindIsMadeUsedAndClosed() {
        long seed = Long.getLong("seed", System.nanoTime());
        System.out.println("CommunicatorsTest: -Dseed=" + seed);

        assertPasses(Jobs.of(6, CommunicatorPrograms.Kinds.class, Long.toString(seed))
                .options("--fresh", "-Xmx256m"));
    }

    @Test
    void aHundredThousandRoundsOfCreateAndCloseLeakNothing() {
        assertPasses(
                Jobs.of(2, CommunicatorPrograms.Churn.class).options("-Xmx128m").timeout(Duration.ofMinutes(3)));
    }
}
