package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import app.Libraries;
import io.hocket.Comm;
import io.hocket.junit.RanksTest;

class LibrariesTest {
    @RanksTest(2)
    void ranksHaveThisProjectsVersions(Comm world) {
        assertEquals("agrona-1.17.1.jar aeron-client-1.40.0.jar picocli-3.9.6.jar", Libraries.origins());
        assertEquals(2, Libraries.count(world));
    }
}
