package io.hocket.mpi;

import io.hocket.HocketException;
import io.hocket.Request;
import io.hocket.Status;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Several of the engine's requests as one, with a last step that the thread which awaits it takes.
public final class Composite implements Request {
    /// If this fails, some parts may never finish.
    private final @Nullable Agreement agreement;

    private final Request[] parts;
    private final boolean cancellable;
    private final Supplier<Status> lastStep;
    private @Nullable Status status;

    private Composite(@Nullable Agreement agreement, Request[] parts, boolean cancellable, Supplier<Status> lastStep) {
        this.agreement = agreement;
        this.parts = parts;
        this.cancellable = cancellable;
        this.lastStep = lastStep;
    }

    static Request of(@Nullable Agreement agreement, List<Request> parts, Runnable lastStep) {
        return new Composite(agreement, parts.toArray(new Request[0]), false, () -> {
            lastStep.run();
            return Status.EMPTY;
        });
    }

    public static Request finished(Status status) {
        return new Composite(null, new Request[0], false, () -> status);
    }

    /// Returns one of the engine's requests followed by `next`, unless it is cancelled.
    public static Request then(Request first, boolean cancellable, UnaryOperator<Status> next) {
        return new Composite(null, new Request[] {first}, cancellable, () -> {
            Status found = first.await();
            return found.cancelled() ? found : next.apply(found);
        });
    }

    /// Returns a request of the engine's that this still waits for.
    @Nullable
    Request pendingPart() {
        if (agreement != null) {
            if (Waits.pendingPart(agreement.meeting()) != null) return agreement.meeting();
            if (agreement.hasFailed()) return null;
        }
        for (Request part : parts) {
            if (Waits.pendingPart(part) != null) return part;
        }
        return null;
    }

    private void awaitAgreement(Agreement calls) {
        try {
            calls.await();
        } catch (HocketException failure) {
            if (!calls.hasFailed()) throw failure; // An interrupt leaves the request going.
            for (Request part : parts) part.cancel();
            try {
                Request.awaitAll(parts); // The program's buffers are in use until then.
            } catch (HocketException consequence) {
                // The disagreement is the cause to report.
            }
            throw failure;
        }
    }

    @Override
    public Status await() {
        if (agreement != null) awaitAgreement(agreement);
        Request.awaitAll(parts);
        synchronized (this) {
            if (status == null) status = lastStep.get();
            return status;
        }
    }

    @Override
    public boolean test() {
        if (!Waits.isDone(this)) return false;
        await();
        return true;
    }

    @Override
    public void cancel() {
        if (cancellable) parts[0].cancel();
    }
}
