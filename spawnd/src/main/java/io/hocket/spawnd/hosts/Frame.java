package io.hocket.spawnd.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.spawnd.client.Fields;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;

/// One message between the launcher and the daemons of hosts. On a [Trunk], big-endian:
///
///     offset  field   holds
///          0  kind    int, the ordinal of Kind
///          4  first   int, the index of the first host that it is for, or from
///          8  last    int, that of the last
///         12  id      long, the job or whatever the kind says
///         20  length  int, the bytes of the body
///         24  body    fields, as Fields writes them
@SuppressWarnings("ArrayRecordComponent")
public record Frame(Kind kind, int first, int last, long id, byte[] body) {
    /// Above the limit of a note, which a frame may carry together with the hosts of a job's ranks.
    private static final int MAX_BODY_BYTES = 128 << 20;

    private static final Kind[] KINDS = Kind.values();

    public enum Kind {
        /// Shows a neighbour that this end is alive.
        BEAT,

        /// The first frame down, for a daemon and the hosts below it. The body is a [Setup].
        SETUP,
        /// The body is a job, with the host of each rank.
        START,
        /// Lets through the output of JVMs that have yet to come up.
        SHOW,
        /// The body is every rank's part of a round of wire-up.
        EXCHANGE,
        /// Ends the job's processes. The body is the rank at fault, if any. The answer has its process id and status.
        KILL,
        /// Ends the job on the hosts. The answer follows the last of its output.
        DRAIN,
        /// Down, standard input, whose end is an empty body. Up, says that a piece has been taken.
        INPUT,
        /// Up, output of the stream whose descriptor is the id. Down, how many bytes of it have been written.
        OUTPUT,
        /// A note from or to the client of a host's daemon that has this id. Up, an empty body says that it has gone.
        CLIENT,

        READY,
        /// The body is ranks, each with a note. A host's parts of a round of wire-up come as one.
        REPORTED,
        /// The body is a rank and its exit status.
        ENDED,
        /// The body is a rank whose process was gone at the host's first fault.
        GONE,
        /// The body says why the host cannot run its share of the job.
        STOPPED,
        /// The hosts are out of reach. The body is what to tell the user.
        LOST
    }

    /// Returns a frame that is for, or from, one host.
    public static Frame of(Kind kind, int host, long id, byte[] body) {
        return new Frame(kind, host, host, id, body);
    }

    public static Frame of(Kind kind, int host, long id) {
        return of(kind, host, id, new byte[0]);
    }

    public static Frame lost(int first, int last, String message) {
        return new Frame(Kind.LOST, first, last, 0, message.getBytes(UTF_8));
    }

    public Fields.Reader fields() {
        return new Fields.Reader(body);
    }

    public String text() {
        return new String(body, UTF_8);
    }

    @SuppressWarnings("EnumOrdinal")
    void write(DataOutputStream out) throws IOException {
        out.writeInt(kind.ordinal());
        out.writeInt(first);
        out.writeInt(last);
        out.writeLong(id);
        out.writeInt(body.length);
        out.write(body);
    }

    static Frame read(DataInputStream in) throws IOException {
        int kind = in.readInt();
        if (kind < 0 || kind >= KINDS.length) throw new ProtocolException("a message has the unknown kind " + kind);
        int first = in.readInt();
        int last = in.readInt();
        long id = in.readLong();
        int length = in.readInt();
        if (length < 0 || length > MAX_BODY_BYTES) {
            throw new ProtocolException("a message has " + length + " bytes, but the limit is " + MAX_BODY_BYTES);
        }
        byte[] body = in.readNBytes(length);
        if (body.length < length) throw new EOFException();
        return new Frame(KINDS[kind], first, last, id, body);
    }
}
