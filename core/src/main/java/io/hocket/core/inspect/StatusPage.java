package io.hocket.core.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.ProcessName;
import io.hocket.core.memory.Native;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/// What a rank publishes in its back file for `hocket ps`. Its progress thread writes the page without a lock, so a
/// reader reads until it gets the same bytes twice.
///
///     offset  field     writer                       holds
///          0  question  an asker; the rank clears it  the asker's process id and a descriptor, for the rank's stacks
///          8  magic     the rank                     [#MAGIC], once the page has been written
///         16  fields    the rank                     this record's, in order; a text has its length first
///
/// Times are those of `System.nanoTime`, which all processes of a host share.
///
/// @param waiters how many threads have parked in a call
/// @param waitsFor what the one that has waited longest does, or an empty text
public record StatusPage(
        ProcessName name,
        int size,
        long pid,
        long startedNanos,
        Traffic traffic,
        int waiters,
        long waitingSinceNanos,
        String program,
        String waitsFor) {
    /// Where the page is in the file.
    public static final int FILE_OFFSET = 384;

    public static final int BYTES = 512;
    public static final int QUESTION_BYTES = Long.BYTES;

    private static final long MAGIC = 0x486f636b65745031L; // "HocketP1"
    private static final int TRAFFIC_OFFSET = 48;
    private static final int PROGRAM_BYTES = 100;
    private static final int WAIT_BYTES = 300;

    /// Returns the bytes that follow the question.
    public byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(BYTES - QUESTION_BYTES).order(ByteOrder.nativeOrder());
        out.putLong(MAGIC)
                .putLong(name.job())
                .putInt(name.rank())
                .putInt(size)
                .putLong(pid)
                .putLong(startedNanos);
        out.putLong(traffic.sentMessages()).putLong(traffic.sentBytes());
        out.putLong(traffic.receivedMessages()).putLong(traffic.receivedBytes());
        out.putInt(waiters).putLong(waitingSinceNanos);
        putText(out, program, PROGRAM_BYTES);
        putText(out, waitsFor, WAIT_BYTES);
        return out.array();
    }

    /// Renews the traffic alone, from its counts in order, and allocates nothing.
    public static void putTraffic(long page, long[] counts) {
        for (int i = 0; i < counts.length; i++)
            Native.putLong(page + TRAFFIC_OFFSET + (long) i * Long.BYTES, counts[i]);
    }

    /// Reads what [#toBytes] gave, or returns nothing for other bytes of that length.
    public static Optional<StatusPage> of(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        if (in.getLong() != MAGIC) return Optional.empty();
        return Optional.of(new StatusPage(
                new ProcessName(in.getLong(), in.getInt()),
                in.getInt(),
                in.getLong(),
                in.getLong(),
                new Traffic(in.getLong(), in.getLong(), in.getLong(), in.getLong()),
                in.getInt(),
                in.getLong(),
                getText(in, PROGRAM_BYTES),
                getText(in, WAIT_BYTES)));
    }

    private static void putText(ByteBuffer out, String text, int limit) {
        byte[] bytes = text.getBytes(UTF_8);
        int length = Math.min(bytes.length, limit);
        out.putInt(length).put(bytes, 0, length);
    }

    private static String getText(ByteBuffer in, int limit) {
        byte[] bytes = new byte[Math.clamp(in.getInt(), 0, limit)];
        in.get(bytes);
        return new String(bytes, UTF_8).replaceAll("\\p{Cntrl}", " ");
    }
}
