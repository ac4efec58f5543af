package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hocket.Comm;
import io.hocket.junit.Faults;
import io.hocket.junit.RanksTest;

class RingTest {
    @RanksTest(2)
    void shifts(Comm world) {
        assertEquals(1 - world.rank(), Ring.shift(world, world.rank()));
    }

    @RanksTest(2)
    void ranksAreSetUpLikeThisJvm(Comm world) {
        assertEquals("hello", System.getProperty("greeting"));
        assertThrows(AssertionError.class, () -> {
            assert false;
        });
        System.out.println("hello from " + world);
    }

    @RanksTest(2)
    void survivesADeadRank(Comm world, Faults faults) {
        if (world.rank() == 1) {
            Ring.offer(world, 0, 7);
            faults.kill(1);
        }
        assertEquals(7, Ring.receiveOr(world, 1, -1));
        assertEquals(-1, Ring.receiveOr(world, 1, -1));
    }
}
