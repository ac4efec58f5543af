package io.hocket.system;

import static io.hocket.system.CollectivesTest.assertPasses;

import io.hocket.Comm;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
    @CollectivesTest.OnEightRanks
    void everyKindIsMadeUsedAndClosed(Comm world) throws Throwable {
        CollectivesTest.onParts(
                world, List.of(6), six -> CommunicatorPrograms.Kinds.check(six, CollectivesTest.seed()));
    }

    @Test
    void aHundredThousandRoundsOfCreateAndCloseLeakNothing() {
        assertPasses(Jobs.of(2, CommunicatorPrograms.Churn.class)
                .options("-Xmx128m", CollectivesTest.NO_C2)
                .timeout(Duration.ofMinutes(3)));
    }
}
