package io.hocket.runtime.window;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.core.memory.Memory;
import io.hocket.runtime.window.Order.Kind;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// Sends [Order]s to one [Owner], and keeps track of those that are not known to be done.
final class Caller {
    /// Bounds what a rank that never flushes holds.
    private static final int MAX_AWAITED = 1024;

    private final Comm comm;
    private final int owner;
    private final ReentrantLock lock = new ReentrantLock();
    private final long[] words = new long[Order.WORDS];
    private final Span wordsSpan = Span.of(words);
    private final ArrayDeque<Request> awaited = new ArrayDeque<>();
    /// Whether an order without a reply has been sent since the last one with one.
    private boolean unconfirmed;

    Caller(Comm comm, int owner) {
        this.comm = comm;
        this.owner = owner;
    }

    /// Returns the receive of the reply, if the order has one.
    @Nullable
    Request send(Order order, @Nullable Memory operands, @Nullable Memory reply) {
        lock.lock();
        boolean interrupted = Thread.interrupted(); // An order must not go without its operands.
        try {
            if (awaited.size() >= MAX_AWAITED) awaitReply(awaited.remove());
            Request receive = reply == null ? null : comm.startReceive(reply, owner, Order.REPLY_TAG);
            order.encode(words);
            comm.send(wordsSpan, owner, Order.TAG);
            if (operands != null)
                comm.startSend(operands, owner, Order.OPERAND_TAG).await();
            unconfirmed = receive == null;
            if (receive != null) awaited.add(receive);
            return receive;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
            lock.unlock();
        }
    }

    /// Sends an order whose reply is one word, and waits for that and all earlier replies.
    boolean ask(Kind kind, boolean exclusive) {
        long[] answer = new long[1];
        Order order = new Order(kind, Type.LONG, null, exclusive ? 1 : 0, 0);
        awaitReply(Objects.requireNonNull(send(order, null, Memory.writable(Span.of(answer)))));
        finishFlush();
        return answer[0] != 0;
    }

    void startFlush() {
        lock.lock();
        try {
            if (unconfirmed)
                send(new Order(Kind.FLUSH, Type.LONG, null, 0, 0), null, Memory.writable(Span.of(new long[1])));
        } finally {
            lock.unlock();
        }
    }

    void finishFlush() {
        lock.lock();
        try {
            while (!awaited.isEmpty()) awaitReply(awaited.remove());
        } finally {
            lock.unlock();
        }
    }

    void awaitReply(Request reply) {
        if (reply.await().count() == 0) {
            throw new HocketException(
                    "rank %d: the memory of rank %d's window has been freed".formatted(comm.rank(), owner));
        }
    }
}
