package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.junit.RanksTest;
import org.junit.jupiter.api.RepeatedTest;

/// What the extension itself costs.
class HundredTest {
    @RanksTest(4)
    @RepeatedTest(100)
    void sums(Comm world) {
        assertEquals(6, world.allReduce(world.rank(), Op.SUM));
    }
}
