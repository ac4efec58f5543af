package io.hocket.mpi;

import io.hocket.Request;
import io.hocket.Status;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Several of the engine's requests as one, with a last step that the thread which awaits it takes.
public final class Composite implements Request {
    final Request[] parts;
    private final boolean cancellable;
    private final Supplier<Status> lastStep;
    private @Nullable Status status;

    private Composite(Request[] parts, boolean cancellable, Supplier<Status> lastStep) {
        this.parts = parts;
        this.cancellable = cancellable;
        this.lastStep = lastStep;
    }

    static Request of(List<Request> parts, Runnable lastStep) {
        return new Composite(parts.toArray(new Request[0]), false, () -> {
            lastStep.run();
            return Status.EMPTY;
        });
    }

    public static Request finished(Status status) {
        return new Composite(new Request[0], false, () -> status);
    }

    /// Returns one of the engine's requests followed by `next`, unless it is cancelled.
    public static Request then(Request first, boolean cancellable, UnaryOperator<Status> next) {
        return new Composite(new Request[] {first}, cancellable, () -> {
            Status found = first.await();
            return found.cancelled() ? found : next.apply(found);
        });
    }

    @Override
    public Status await() {
        Request.awaitAll(parts);
        synchronized (this) {
            if (status == null) status = lastStep.get();
            return status;
        }
    }

    @Override
    public boolean test() {
        if (!Request.testAll(parts)) return false;
        await();
        return true;
    }

    @Override
    public void cancel() {
        if (cancellable) parts[0].cancel();
    }
}
