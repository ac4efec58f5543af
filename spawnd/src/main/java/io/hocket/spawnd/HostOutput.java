package io.hocket.spawnd;

import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.hosts.Branches;
import io.hocket.spawnd.hosts.Frame;
import java.util.concurrent.CompletableFuture;

/// Writes one host's output to the launcher's terminal, and gives the host's [OutputRelay]s credit for it.
final class HostOutput {
    private final Lane out;
    private final Lane err;
    private final Branches branches;

    private record Lane(LineSink.Source source, Serial writer) {}

    HostOutput(Terminal terminal, Branches branches) {
        this.out = new Lane(terminal.out().new Source(), new Serial());
        this.err = new Lane(terminal.err().new Source(), new Serial());
        this.branches = branches;
    }

    /// Never waits.
    void receive(Frame frame) {
        Lane lane = frame.id() == OutputRelay.OUT ? out : err;
        int length = frame.body().length;
        lane.writer.execute(() -> {
            try {
                if (length == 0) lane.source.close();
                else lane.source.write(frame.body(), length);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            branches.send(Frame.of(
                    Frame.Kind.OUTPUT,
                    frame.first(),
                    frame.id(),
                    new Fields.Writer().putInt(length).toBytes()));
        });
    }

    /// Returns what is complete when all that has come so far is written.
    CompletableFuture<?> written() {
        return CompletableFuture.allOf(out.writer.done(), err.writer.done());
    }
}
