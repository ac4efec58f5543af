package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

/// One message between the daemon and a client or a worker. On the socket, big-endian:
///
///     offset  field   holds
///          0  kind    int, the ordinal of Kind
///          4  number  int; for a client, which of its jobs is meant
///          8  length  int, the bytes of the body
///         12  body    fields, as Fields writes them
public final class Note {
    /// The protocol's version, which [Kind#HELLO] and [Kind#NEXT] carry first in their bodies.
    public static final int VERSION = 4;

    /// The number of a [Kind#JOINED] for a program that is not Hocket's.
    public static final int THROUGH_PMI = 1;

    static final int HEADER_BYTES = 12;
    public static final int MAX_BODY_BYTES = 16 << 20;

    /// The order is part of the protocol, and the first four never move.
    public enum Kind {
        /// A client's first note, which the daemon echoes.
        HELLO,
        /// The daemon's answer to another version. The body is the reason.
        REFUSED,
        /// A worker, whose id is the number, is ready for a job.
        NEXT,
        /// There is no job, and will be none: the worker ends.
        NONE,
        /// The body is an [Assignment].
        WORK,
        /// The rank has begun to join, and so waits for all the others.
        JOINED,
        LEFT,
        /// The rank may be killed on purpose, and the job is to go on without it.
        EXPENDABLE,
        /// The number is the rank whose loss caused this, or -1. The body is a stack trace.
        THREW,
        /// The body says why the program cannot be run.
        UNRUNNABLE,
        /// A program has called `MPI_Abort`. The number is its code, and the body its reason, if any.
        ABORTED,
        /// What the parents of a spawned job need to reach it: from its rank 0, and on to the client.
        CARDS,
        /// From a rank, its part of a round of wire-up. To it, once all have sent theirs, the list of the parts.
        EXCHANGE,
        /// The rank is about to use the control driver.
        CONTROL_WANTED,
        /// The body is the id of the worker's client of the control driver.
        CONTROL_CLIENT,
        /// The rank has ended as if with status 0, and its worker needs a moment before its `NEXT`.
        DONE,
        /// The worker is about to exit. The body says why.
        RETIRING,
        /// The body is a [JobSpec].
        SUBMIT,
        /// Asks for warm workers that could run the [JobSpec] in the body. Answered by `ENDED`.
        PREPARE,
        CANCEL,
        /// For the launcher of many hosts: the body is a service and a port's name. Answered by `ENDED`.
        PUBLISH,
        UNPUBLISH,
        /// The body is a service. Answered by `ENDED`, whose message is the port's name.
        LOOK_UP,
        /// The body is bytes of a job's standard output.
        OUT,
        ERR,
        /// The body is an [Outcome].
        ENDED,
        /// Answered by `ENDED`, whose message is the report.
        STATUS,
        /// Answered by the end of the connection.
        STOP
    }

    private final Kind kind;
    private final int number;
    private final byte[] body;

    public Note(Kind kind, int number, byte[] body) {
        this.kind = kind;
        this.number = number;
        this.body = body;
    }

    public static Note of(Kind kind, int number) {
        return new Note(kind, number, new byte[0]);
    }

    public static Note ofText(Kind kind, int number, String text) {
        return new Note(kind, number, text.getBytes(UTF_8));
    }

    public static Note withVersion(Kind kind, int number) {
        return new Note(kind, number, new Fields.Writer().putInt(VERSION).toBytes());
    }

    /// Writes this as a part of another message.
    public Fields.Writer write(Fields.Writer out) {
        return out.putText(kind.name()).putInt(number).putBytes(body);
    }

    public static Note read(Fields.Reader in) {
        return new Note(Kind.valueOf(in.getText()), in.getInt(), in.getBytes());
    }

    public Kind kind() {
        return kind;
    }

    public int number() {
        return number;
    }

    public byte[] body() {
        return body;
    }

    public String text() {
        return new String(body, UTF_8);
    }

    public Fields.Reader fields() {
        return new Fields.Reader(body);
    }

    @Override
    public String toString() {
        return kind + " " + number + " (" + body.length + " bytes)";
    }
}
