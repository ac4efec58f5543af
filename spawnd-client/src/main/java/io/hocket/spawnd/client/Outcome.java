package io.hocket.spawnd.client;

import java.io.IOException;

/// How a job ended.
///
/// @param status the exit status for the command, or [#POOL_FULL]
/// @param message what to tell the user, if anything
public record Outcome(int status, String message) {
    /// The job was not started, because the daemon has no room for it.
    public static final int POOL_FULL = -1;

    public static final Outcome SUCCESS = new Outcome(0, "");
    public static final Outcome CANCELLED = new Outcome(143, "");

    public static Outcome failure(String message) {
        return new Outcome(1, message);
    }

    /// Returns how a job ends whose output cannot be written.
    public static Outcome ofOutputFailure(IOException failure) {
        boolean readerLeft = String.valueOf(failure.getMessage()).contains("Broken pipe");
        return readerLeft ? new Outcome(141, "") : failure("cannot write the job's output: " + failure.getMessage());
    }

    public Note toNote(int number) {
        return new Note(
                Note.Kind.ENDED,
                number,
                new Fields.Writer().putInt(status).putText(message).toBytes());
    }

    static Outcome read(Fields.Reader in) {
        return new Outcome(in.getInt(), in.getText());
    }
}
