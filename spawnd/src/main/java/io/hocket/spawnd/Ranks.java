package io.hocket.spawnd;

import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.util.concurrent.CompletableFuture;

/// The processes of a job, wherever they run, as its [Supervisor] commands them.
interface Ranks {
    /// Takes what happens to the ranks. Any thread may call it.
    interface Events {
        void reported(int rank, Note note);

        /// Takes the end of a rank, which comes after all its notes.
        void ended(int rank, int status);

        /// Takes a reason to end the job that lies outside its ranks.
        void stop(Outcome reason);

        /// Returns whether it is of no use to start more ranks.
        boolean isFailing();
    }

    /// The rank through which a job has failed.
    ///
    /// @param process how the user finds it, such as `pid 5 on b`
    /// @param status what it exited with by itself, or zero
    record Culprit(String process, int status) {
        static final Culprit UNKNOWN = new Culprit("", 0);
    }

    void start(Events events);

    /// Lets through the output of JVMs that have yet to come up.
    void showOutput();

    /// Returns whether a rank's process has died, even if its exit status has yet to arrive.
    boolean isGone(int rank);

    /// Gives every rank the answer to a round of the [Exchange].
    void answer(Note parts);

    /// Ends the ranks of a job that has failed, after giving the one at fault a moment to end by itself.
    ///
    /// @param culprit a rank, or [Fault#NOBODY]
    Culprit kill(int culprit) throws InterruptedException;

    /// Lets go of the job. The result is complete once the last of the output has been written.
    CompletableFuture<?> finish();
}
