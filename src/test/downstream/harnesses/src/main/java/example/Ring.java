package example;

import io.hocket.Comm;
import io.hocket.RankFailedException;
import io.hocket.Span;

/// The code under test. All of it runs in ranks only.
public final class Ring {
    private Ring() {}

    /// Passes `value` to the next rank, and returns the previous rank's.
    public static int shift(Comm ranks, int value) {
        int[] received = new int[1];
        int next = (ranks.rank() + 1) % ranks.size();
        int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
        ranks.sendReceive(Span.of(new int[] {value}), next, 0, Span.of(received), previous, 0);
        return received[0];
    }

    /// Sends what [#receiveOr] waits for.
    public static void offer(Comm ranks, int to, int value) {
        ranks.send(Span.of(new int[] {value}), to, 0);
    }

    /// Returns a rank's next value, or `fallback` if that rank has died.
    public static int receiveOr(Comm ranks, int from, int fallback) {
        int[] received = new int[1];
        try {
            ranks.receive(Span.of(received), from, 0);
            return received[0];
        } catch (RankFailedException dead) {
            return fallback;
        }
    }
}
