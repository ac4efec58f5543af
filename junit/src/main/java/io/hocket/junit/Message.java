package io.hocket.junit;

import io.hocket.spawnd.client.Connection;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// What the *host*, which is the JVM that JUnit was started in, and a rank tell each other over their socket.
@SuppressWarnings("ArrayRecordComponent")
record Message(Kind kind, byte[] body) {
    private static final Kind[] KINDS = Kind.values();

    enum Kind {
        // Orders, which the rank's main thread carries out in turn and answers with DONE.

        /// A test's id, the system properties that are gone and those that have changed, and its temporary folders.
        RUN,
        /// The id of a class whose tests are over.
        CLOSE,
        /// Tries the control plane, which a failed test can have left in the middle of a call.
        CHECK,
        END,

        // From the host, at any time.

        /// Lets the test method begin. Has its plain arguments' hash code, and its parameters' temporary folders.
        GO,
        /// The test has failed elsewhere, so its method must not begin.
        RELEASE,
        INTERRUPT,
        /// Asks for an ANSWER with the rank's stack traces.
        STACKS,
        /// A rank that is about to be harmed, which then sends an ANSWER.
        DOOM,
        HARMED,

        // From a rank.

        /// Its rank and process id.
        HELLO,
        OUT,
        ERR,
        /// The keys and values of a `TestReporter`'s entry.
        REPORT,
        /// The rank is ready for the test's first method, or has finished one more.
        STEP,
        /// A [Failure].
        FAILED,
        /// The rank has no more methods to run, and waits for the others.
        LEAVING,
        DONE,
        /// A [Harm] and its victim. Answered by HARMED.
        HARM,
        ANSWER,

        // Made by the host itself.

        /// The socket has closed.
        GONE,
        /// The daemon has seen the job end, with this message.
        ENDED
    }

    Message(Kind kind) {
        this(kind, new byte[0]);
    }

    Message(Kind kind, Fields.Writer fields) {
        this(kind, fields.toBytes());
    }

    Fields.Reader fields() {
        return new Fields.Reader(body);
    }

    /// Does nothing if the other end has gone, which its reader notices.
    @SuppressWarnings("EnumOrdinal")
    void sendOn(Connection connection) {
        connection.trySend(new Note(Note.Kind.WORK, kind.ordinal(), body));
    }

    static Message receive(Connection connection) {
        try {
            Note note = connection.receive();
            return new Message(KINDS[note.number()], note.body());
        } catch (IOException closed) {
            return new Message(Kind.GONE);
        }
    }

    static List<String> flatten(Map<String, String> map) {
        List<String> words = new ArrayList<>();
        for (Map.Entry<String, String> entry : map.entrySet()) {
            words.add(entry.getKey());
            words.add(entry.getValue());
        }
        return words;
    }

    static Map<String, String> pairs(List<String> words) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < words.size(); i += 2) map.put(words.get(i), words.get(i + 1));
        return map;
    }
}
