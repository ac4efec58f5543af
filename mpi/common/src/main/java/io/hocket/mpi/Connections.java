package io.hocket.mpi;

import io.hocket.Launch;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.runtime.Extensions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// MPI's ways to other jobs: spawning them, and meeting them at ports.
public final class Connections {
    private static final Duration FOR_EVER = ChronoUnit.CENTURIES.getDuration();
    /// A client is often started together with its server.
    private static final Duration LOOK_UP_PATIENCE = Duration.ofSeconds(5);

    /// A program to spawn.
    ///
    /// @param info MPI's hints, of which `host`, `wdir` and `env` (lines of `NAME=value`) are used
    public record Command(String program, List<String> arguments, int ranks, Map<String, String> info) {
        Extensions.Child toChild() throws IOException {
            Path folder = Path.of(info.getOrDefault("wdir", "")).toAbsolutePath();
            Optional<JavaCommand> java = JavaCommand.parse(program, arguments)
                    .filter(each -> !each.target().endsWith(".java"));
            Launch launch = java.isPresent()
                    ? java.get().toLaunch(folder)
                    : Launch.of(program).args(arguments.toArray(new String[0]));
            if (info.containsKey("wdir")) launch = launch.folder(folder);
            for (String line : info.getOrDefault("env", "").lines().toList()) {
                String[] nameAndValue = line.split("=", 2);
                if (nameAndValue.length == 2) launch = launch.env(nameAndValue[0], nameAndValue[1]);
            }
            if (info.containsKey("host")) launch = launch.hosts(info.get("host").split(",", -1));
            return new Extensions.Child(launch.ranks(ranks), java.isEmpty());
        }
    }

    private final Session session;
    private final Map<String, Port> ports = new ConcurrentHashMap<>();

    public Connections(Session session) {
        this.session = session;
    }

    public Optional<Endpoint> parent() {
        return session.job().world().parent().map(parents -> new Endpoint(session, parents));
    }

    /// Collective. Only the root is asked for the commands.
    public Endpoint spawn(Endpoint parents, int root, Supplier<List<Command>> commands) {
        parents.isRoot(root);
        return new Endpoint(session, Extensions.spawn(parents.comm(), root, () -> {
            List<Extensions.Child> children = new ArrayList<>();
            for (Command command : commands.get()) children.add(command.toChild());
            return children;
        }));
    }

    public String openPort() {
        Port port = session.job().openPort();
        ports.put(port.name().toString(), port);
        return port.name().toString();
    }

    public void closePort(String name) {
        port(name).close();
        ports.remove(clean(name));
    }

    public Endpoint accept(Endpoint server, @Nullable String name, int root) {
        Port port = server.isRoot(root) ? port(name) : null;
        return new Endpoint(session, server.comm().accept(port, root, FOR_EVER));
    }

    public Endpoint connect(Endpoint client, @Nullable String name, int root) {
        PortName port = client.isRoot(root) ? PortName.parse(clean(name)) : null;
        return new Endpoint(session, client.comm().connect(port, root, FOR_EVER));
    }

    public void publish(String service, String name) {
        port(name).publish(service);
    }

    /// Closing a port has already taken back its names.
    public void unpublish(String service, String name) {
        Port port = ports.get(clean(name));
        if (port != null) port.unpublish(service);
    }

    public String lookUp(String service) {
        return session.job()
                .lookUp(service, LOOK_UP_PATIENCE)
                .orElseThrow(() -> ErrorClass.NAME.error("no port is published as \"" + service + "\""))
                .toString();
    }

    private Port port(@Nullable String name) {
        Port port = ports.get(clean(name));
        if (port == null) throw ErrorClass.PORT.error("this process has no open port \"" + clean(name) + "\"");
        return port;
    }

    /// A name that came in a `char[]` of `MAX_PORT_NAME` ends in zeros, which `trim` removes.
    private static String clean(@Nullable String name) {
        return String.valueOf(name).trim();
    }
}
