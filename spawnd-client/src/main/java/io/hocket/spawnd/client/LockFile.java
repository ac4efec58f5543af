package io.hocket.spawnd.client;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/// Has a user's processes, and their threads, take turns at something in a folder. Keep one in a static field for each
/// name: a file lock only keeps other processes out, so threads wait on this object.
public final class LockFile {
    public interface Task<T> {
        T call() throws IOException;
    }

    private final String name;

    public LockFile(String name) {
        this.name = name;
    }

    public synchronized <T> T whileHeld(Path folder, Task<T> task) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "rw")) {
            file.getChannel().lock();
            return task.call();
        }
    }
}
