package io.hocket.runtime.launch;

import java.io.IOException;

/// What another launcher gives one of the ranks that it started together. [StepRank] does the rest.
interface Step {
    /// What the word is stored under, by the launchers that have keys.
    String KEY = "hocket.invitation";

    /// Returns the rank, or the launcher's id for this process until [#open] has learnt the rank.
    int rank();

    /// Makes contact with the launcher, and returns the number of ranks.
    int open() throws IOException;

    /// Returns a text that is equal for the ranks of one program on the launcher's command line, and only for them.
    String component() throws IOException;

    /// Shares one word from rank 0 with the user's other ranks, and with nobody else.
    void publish(String word) throws IOException;

    /// Waits for rank 0's word. May be repeated.
    String lookUp() throws IOException, InterruptedException;

    /// Removes the published word, if it would outlive the job.
    default void withdraw() throws IOException {}

    /// Tells the launcher that this process will exit in good order.
    default void finish() throws IOException {}

    /// Asks the launcher to kill every rank. Any thread may call this, even while another waits in this step.
    default void abort() throws IOException {}
}
