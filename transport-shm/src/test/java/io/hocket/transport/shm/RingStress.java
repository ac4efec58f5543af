package io.hocket.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.hocket.core.memory.Native;
import io.hocket.core.transport.Link;
import java.nio.file.Path;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/// Races a sender against a receiver on a ring of two slots with two small staging blocks, so that nearly every
/// frame wraps around, finds the ring full, or reuses a block.
///
/// A missing release or acquire on the stamp shows as a frame with an earlier one's content; on the head, as a frame
/// with a later one's. Files are too costly to make for each sample, so a fork's samples continue one stream.
public final class RingStress {
    private RingStress() {}

    static final class Stream {
        private final ShmTransport receiver = open();
        private final Link out;
        private final Link in;
        private final int bytes;
        private long sent;
        private long received;

        Stream(int bytes) {
            ShmTransport sender = open();
            this.out = sender.connect(receiver.address()).orElseThrow();
            this.in = receiver.connect(sender.address()).orElseThrow();
            this.bytes = bytes;
        }

        private static ShmTransport open() {
            Layout tiny = new Layout(2, Ring.SLOTS_OFFSET + 2 * Ring.SLOT_BYTES, 2, 256);
            return new ShmTransport(BackFile.create(Path.of("/dev/shm"), tiny));
        }

        /// Returns 1 if a frame was sent, and 0 if there was no room.
        int send() {
            long address = out.claim(bytes);
            if (address == Link.NO_ROOM) return 0;
            sent++;
            for (int at = 0; at < bytes; at += Long.BYTES) Native.putLong(address + at, sent);
            out.publish(sent, sent, sent, bytes);
            return 1;
        }

        /// Returns 1 for the right frame, 0 for none, and -1 for a wrong one.
        int receive() {
            receiver.accept();
            if (!in.poll()) return 0;
            received++;
            boolean whole = in.payloadBytes() == bytes;
            for (int word = 0; word < 3; word++) whole &= in.header(word) == received;
            for (int at = 0; at < bytes; at += Long.BYTES)
                whole &= Native.getLong(in.payloadAddress() + at) == received;
            in.release();
            return whole ? 1 : -1;
        }
    }

    @JCStressTest
    @Outcome(id = "[01], [01]", expect = ACCEPTABLE, desc = "Full or sent; empty or whole")
    @Outcome(expect = FORBIDDEN, desc = "A torn, stale or overwritten frame")
    @State
    public static class InlinePayload {
        private static final Stream STREAM = new Stream(Ring.INLINE_BYTES);

        @Actor
        public void sender(II_Result result) {
            result.r1 = STREAM.send();
        }

        @Actor
        public void receiver(II_Result result) {
            result.r2 = STREAM.receive();
        }
    }

    @JCStressTest
    @Outcome(id = "[01], [01]", expect = ACCEPTABLE, desc = "Full or sent; empty or whole")
    @Outcome(expect = FORBIDDEN, desc = "A torn, stale or overwritten frame")
    @State
    public static class StagedPayload {
        private static final Stream STREAM = new Stream(192);

        @Actor
        public void sender(II_Result result) {
            result.r1 = STREAM.send();
        }

        @Actor
        public void receiver(II_Result result) {
            result.r2 = STREAM.receive();
        }
    }
}
