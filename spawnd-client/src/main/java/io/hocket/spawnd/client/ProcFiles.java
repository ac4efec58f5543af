package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/// Reads `/proc`, with a stream, which no interrupt can close and which a cold JVM has loaded already.
public final class ProcFiles {
    private ProcFiles() {}

    /// Returns a character for each byte.
    public static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    /// Returns the value in the line of `text` that starts with `name` and a colon, or an empty string.
    public static String field(String text, String name) {
        int start = ("\n" + text).indexOf("\n" + name + ":");
        return start < 0
                ? ""
                : text.substring(start + name.length() + 1, text.indexOf('\n', start))
                        .strip();
    }

    /// Returns the fields of a process's `stat`, from the one after the command's name.
    ///
    /// @param process its folder in `/proc`
    public static String[] stat(String process) throws IOException {
        String stat = read(process + "/stat");
        return stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    }

    /// Returns the path under which other processes find an entry of this one's `/proc/self`.
    public static String own(String entry) {
        return "/proc/" + ProcessHandle.current().pid() + "/" + entry;
    }
}
