package io.hocket.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.ProcessName;
import io.hocket.shaded.agrona.concurrent.UnsafeBuffer;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InboxTest {
    private static final long JOB = 5;
    private static final Route ROUTE = new Route(6, 1, true);

    private final Inbox inbox = new Inbox(new ProcessName(JOB, 0), 2);

    private static UnsafeBuffer encode(Frame frame, int piece) {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[Frame.HEADER_BYTES + 1]);
        frame.write(buffer);
        buffer.putByte(Frame.HEADER_BYTES, (byte) piece);
        return buffer;
    }

    private void add(Frame frame, int piece) {
        inbox.add(Tag.WIREUP, encode(frame, piece), 0, Frame.HEADER_BYTES + 1);
    }

    @Test
    void aFrameIsLittleEndian() {
        assertThat(HexFormat.of()
                        .formatHex(encode(new Frame(JOB, ROUTE, 2, 4, 3), 9).byteArray()))
                .isEqualTo("0500000000000000" + "0600000000000000" + "01000000020000000400000003000000" + "0109");
    }

    @Test
    void aMessageIsTakenWholeAndAnotherJobsFramesAreIgnored() {
        add(new Frame(JOB, ROUTE, 0, 2, 0), 10);
        add(new Frame(JOB + 1, ROUTE, 1, 2, 1), 99);
        assertThat(inbox.take(ROUTE)).isNull();
        add(new Frame(JOB, ROUTE, 1, 2, 1), 11);
        assertThat(inbox.take(ROUTE)).containsExactly(10, 11);
        assertThat(inbox.pending()).isZero();
    }

    @Test
    void aGapIsAFailure() {
        add(new Frame(JOB, ROUTE, 0, 3, 0), 0);
        assertThatThrownBy(() -> add(new Frame(JOB, ROUTE, 2, 3, 2), 0))
                .hasMessageContaining("from rank 1 on WIREUP was lost: frame 2 came in place of 1");
    }

    @Test
    void aSecondMessageCannotReplaceOneThatIsWaiting() {
        add(new Frame(JOB, ROUTE, 0, 1, 0), 1);
        assertThatThrownBy(() -> add(new Frame(JOB, ROUTE, 1, 1, 0), 2)).hasMessageContaining("malformed");
    }

    @Test
    void aDamagedFrameIsRefusedOrKeptWithinItsMessage() {
        long seed = Long.getLong("seed", System.nanoTime());
        System.out.println("seed " + seed);
        Random random = new Random(seed);
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            UnsafeBuffer frame = encode(new Frame(JOB, ROUTE, 0, 1, 0), 7);
            frame.putByte(random.nextInt(Frame.HEADER_BYTES), (byte) random.nextInt());
            Inbox fresh = new Inbox(new ProcessName(JOB, 0), 2);
            try {
                fresh.add(Tag.WIREUP, frame, 0, frame.capacity() - (round % 10 == 0 ? 2 : 0));
                assertThat(fresh.take(ROUTE)).isIn(null, new byte[] {7});
            } catch (HocketException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(200);
    }
}
