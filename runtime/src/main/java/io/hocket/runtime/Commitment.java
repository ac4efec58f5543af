package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.collectives.Tags;
import io.hocket.core.engine.Messenger;
import java.util.function.Supplier;

/// Makes the collectives that prepare a new communicator succeed on all living ranks, or on none. A death can end a
/// collective on only some, and those with the new communicator would then wait in vain for those without.
///
/// Idea: rank 0 hears whether each living rank has got through. Then the ranks take turns to pass its verdict to all
/// higher ones, as in [Shrinking], and a rank that hears none says no. So does a rank whose collectives have failed,
/// and it waits for nobody, since some ranks may never have made the call.
/// Cost: p steps and (p + 2)(p - 1)/2 small messages, only where ranks may outlive each other.
final class Commitment {

    private final Communicator comm;
    private final Messenger messenger;
    private boolean interrupted;

    private Commitment(Communicator comm) {
        this.comm = comm;
        this.messenger = new Messenger(comm.ends.engine(), comm.ends.get(Ends.COLLECTIVES));
    }

    /// Returns the result of `collectives`, which are calls on `comm`, or throws on every rank.
    static <T> T allOrNone(Communicator comm, String purpose, Supplier<T> collectives) {
        if (!comm.job.outlivesFailures && !comm.isDynamic()) return collectives.get();
        Commitment commitment = new Commitment(comm);
        T result;
        try {
            result = collectives.get();
        } catch (HocketException failure) {
            // If the communicator still works, every rank has failed alike.
            if (comm.isBroken()) commitment.veto();
            throw failure;
        }
        if (commitment.agree()) return result;
        comm.agreeOn(purpose); // Some rank will never come to this, so it throws with the cause.
        throw new HocketException("rank " + comm.rank() + ": " + purpose + " failed on another rank");
    }

    private void veto() {
        if (comm.ends.get(Ends.COLLECTIVES).isClosed()) return;
        if (comm.rank() != 0) tell(0, false);
        tellHigherRanks(false);
    }

    private boolean agree() {
        try {
            boolean verdict = comm.rank() == 0;
            if (verdict) {
                for (int member = 1; member < comm.size(); member++) verdict &= hear(member, true);
            } else {
                tell(0, true);
                for (int member = 0; member < comm.rank(); member++) verdict = hear(member, verdict);
            }
            tellHigherRanks(verdict);
            return verdict;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    private void tellHigherRanks(boolean yes) {
        for (int member = comm.rank() + 1; member < comm.size(); member++) tell(member, yes);
    }

    private void tell(int member, boolean yes) {
        uninterruptibly(() -> {
            messenger.sendLastWord(new byte[] {(byte) (yes ? 1 : 0)}, member, Tags.COMMIT);
            return true;
        });
    }

    private boolean hear(int member, boolean ifGone) {
        try {
            return uninterruptibly(() -> messenger.receiveObject(member, Tags.COMMIT))[0] != 0;
        } catch (RankFailedException gone) {
            return ifGone;
        }
    }

    /// The others count on this rank's turn.
    private <T> T uninterruptibly(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (HocketException failure) {
                if (!(failure.getCause() instanceof InterruptedException)) throw failure;
                interrupted |= Thread.interrupted();
            }
        }
    }
}
