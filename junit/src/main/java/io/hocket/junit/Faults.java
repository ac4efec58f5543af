package io.hocket.junit;

/// Harms a rank on purpose, so that a [RanksTest] can test its recovery code. Declare it as a parameter. Any rank may
/// name any rank, itself too, and each call returns once it has taken effect.
public interface Faults {
    /// Kills a rank with SIGKILL. Calls that depend on it throw [io.hocket.RankFailedException], and the test passes if
    /// the other ranks do.
    void kill(int rank);

    /// Stops a rank with SIGSTOP. If it is still frozen when the others have finished, it is killed.
    void freeze(int rank);

    /// Lets a frozen rank go on.
    void thaw(int rank);
}
