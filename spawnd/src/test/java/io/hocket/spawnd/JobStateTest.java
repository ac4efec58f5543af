package io.hocket.spawnd;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.client.Note;
import java.util.BitSet;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JobStateTest {
    private final BitSet gone = new BitSet();
    private long nowNanos;
    private final JobState state = new JobState(3, gone::get, () -> nowNanos);

    private void threw(int rank, int lostPeer) {
        state.reported(rank, Note.ofText(Note.Kind.THREW, lostPeer, "trace"));
    }

    private Optional<Integer> culprit() {
        return state.rootCause().map(Fault::rank);
    }

    @Test
    void aLoneThrowIsDecidedAtOnce() {
        threw(2, Fault.NOBODY);
        assertThat(culprit()).contains(2);
    }

    @Test
    void aRankThatWasAlreadyDeadOutranksASurvivorsError() {
        gone.set(1);
        threw(0, Fault.NOBODY);
        assertThat(culprit()).isEmpty();
        state.ended(1, 3);
        assertThat(culprit()).contains(1);
    }

    @Test
    void aKillOutranksAnExitThatIsNoticedSooner() {
        gone.set(0, 2);
        state.ended(0, 5);
        state.ended(1, 137);
        assertThat(culprit()).contains(1);
    }

    @Test
    void blameIsFollowedToItsEnd() {
        threw(0, 1);
        threw(1, 2);
        assertThat(culprit()).isEmpty();
        threw(2, Fault.NOBODY);
        assertThat(culprit()).contains(2);
    }

    @Test
    void aSilentSuspectIsNotAwaitedForEver() {
        threw(0, 1);
        assertThat(culprit()).isEmpty();
        nowNanos += JobState.WAIT_FOR_SUSPECTS.toNanos();
        assertThat(culprit()).contains(0);
    }
}
