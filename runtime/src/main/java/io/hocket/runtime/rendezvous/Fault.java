package io.hocket.runtime.rendezvous;

import io.hocket.spawnd.client.Fields;

/// A reason to end the job.
///
/// @param rank the rank at fault, or [#NOBODY]
/// @param text what the user reads
public record Fault(int rank, Kind kind, String text) {
    public static final int NOBODY = -1;

    public enum Kind {
        /// The rank's connection ended.
        DIED,
        FAILED,
        /// The rank failed because it lost a peer, so a better cause may follow.
        LOST_A_PEER
    }

    static Fault died(Line line) {
        return new Fault(line.peer.rank(), Kind.DIED, line.peer + " was killed or crashed, or its host was lost");
    }

    byte[] toBytes() {
        return new Fields.Writer()
                .putInt(rank)
                .putText(kind.name())
                .putText(text)
                .toBytes();
    }

    static Fault read(Fields.Reader in) {
        return new Fault(in.getInt(), Kind.valueOf(in.getText()), in.getText());
    }
}
