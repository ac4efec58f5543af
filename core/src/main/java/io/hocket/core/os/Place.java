package io.hocket.core.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.HocketException;
import io.hocket.core.reduce.Names;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/// A number that processes have in common if they should be able to share memory: they run under one kernel, see the
/// same process ids and the same `/dev/shm`, and go by one host name. The name alone says nothing, either way.
public final class Place {
    /// Read directly, because `InetAddress` would look the name up in the DNS.
    public static final String HOST_NAME = read("/proc/sys/kernel/hostname").strip();

    private static final long HERE = compute();

    private Place() {}

    public static long here() {
        return HERE;
    }

    private static long compute() {
        StringBuilder marks = new StringBuilder(read("/proc/sys/kernel/random/boot_id")).append(HOST_NAME);
        for (String path : List.of("/proc/self/ns/pid", "/proc/self/ns/user", "/dev/shm")) {
            try {
                marks.append(Files.readAttributes(Path.of(path), BasicFileAttributes.class)
                        .fileKey());
            } catch (IOException absentForAll) {
                marks.append('-');
            }
        }
        return Names.hash(marks.toString());
    }

    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readNBytes(256), UTF_8);
        } catch (IOException e) {
            throw new HocketException("cannot read " + file, e);
        }
    }
}
