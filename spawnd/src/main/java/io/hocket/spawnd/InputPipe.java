package io.hocket.spawnd;

import io.hocket.core.os.Linux;
import io.hocket.core.os.ProcessCalls;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.hosts.Frame;
import io.hocket.spawnd.hosts.Trunk;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/// The pipe from which rank 0 reads what the launcher's [InputRelay] sends.
final class InputPipe implements AutoCloseable {
    private final Trunk launcher;
    private final int reading;
    private final OutputStream writing;
    private final Serial writer = new Serial();

    InputPipe(Trunk launcher) throws IOException {
        this.launcher = launcher;
        ProcessCalls.Pipe ends = ProcessCalls.pipe();
        reading = ends.reading();
        writing = new FileOutputStream(ProcFiles.own("fd/" + ends.writing()));
        Linux.closeFile(ends.writing());
    }

    Input input() {
        return new Input(ProcFiles.own("fd/" + reading), 0);
    }

    /// Never waits.
    void receive(Frame frame) {
        writer.execute(() -> {
            try {
                if (frame.body().length == 0) writing.close();
                else writing.write(frame.body());
                launcher.send(Frame.of(Frame.Kind.INPUT, frame.first(), 0));
            } catch (IOException jobEnded) {
                // A job need not read its input.
            }
        });
    }

    @Override
    public void close() {
        Linux.closeFile(reading);
    }
}
