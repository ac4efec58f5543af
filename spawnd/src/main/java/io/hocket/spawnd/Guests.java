package io.hocket.spawnd;

import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Fingerprint;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Loads each build of a [Guest] once, from the class path of the client that asks for it.
final class Guests {
    private final Path socket;
    private final Map<String, Guest> loaded = new HashMap<>();
    private boolean closed;

    Guests(Path socket) {
        this.socket = socket;
    }

    /// @param message the guest's class, its class path, and then what it is to receive
    synchronized Outcome deliver(Fields.Reader message) throws IOException {
        if (closed) return Daemon.STOPPED;
        String name = message.getText();
        List<String> classPath = message.getTexts();
        String build = name + Fingerprint.ofClassPath(classPath);
        Guest guest = loaded.get(build);
        if (guest == null) {
            guest = load(name, classPath);
            loaded.put(build, guest);
        }
        guest.receive(socket, message);
        return Outcome.SUCCESS;
    }

    private static Guest load(String name, List<String> classPath) throws IOException {
        URL[] entries = new URL[classPath.size()];
        for (int i = 0; i < entries.length; i++)
            entries[i] = Path.of(classPath.get(i)).toUri().toURL();
        try {
            return Class.forName(name, true, new URLClassLoader(entries, Guest.class.getClassLoader()))
                    .asSubclass(Guest.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IOException("cannot load " + name, e);
        }
    }

    synchronized void close(Duration limit) throws IOException, InterruptedException {
        closed = true;
        for (Guest guest : loaded.values()) guest.leave(limit);
    }
}
