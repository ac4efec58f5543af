package io.hocket.spawnd.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// Where a rank's standard input comes from.
///
/// @param file what to open, or an empty string for what the JVM was started with
public record Input(String file, long position) {
    public static final Input EMPTY = new Input("/dev/null", 0);
    public static final Input INHERITED = new Input("", 0);

    private static final int TYPE_MASK = 0170000;
    private static final int SOCKET = 0140000;
    private static final int REGULAR = 0100000;

    /// Returns a process's standard input, unless another process cannot open it.
    ///
    /// @param process its folder in `/proc`, by number
    public static Optional<Input> of(Path process) {
        Path own = process.resolve("fd/0");
        try {
            int type = (Integer) Files.getAttribute(own, "unix:mode") & TYPE_MASK;
            if (type == SOCKET
                    || !Files.isReadable(own)
                    || Files.readSymbolicLink(own).toString().equals("/dev/tty")) {
                return Optional.empty();
            }
            String position = type == REGULAR ? ProcFiles.field(ProcFiles.read(process + "/fdinfo/0"), "pos") : "0";
            return Optional.of(new Input(own.toString(), Long.parseLong(position)));
        } catch (IOException closed) {
            return Optional.empty();
        }
    }

    Fields.Writer write(Fields.Writer out) {
        return out.putText(file).putLong(position);
    }

    static Input read(Fields.Reader in) {
        return new Input(in.getText(), in.getLong());
    }
}
