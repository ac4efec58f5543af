package io.hocket.mpi;

import io.hocket.Comm;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Port;
import io.hocket.PortName;
import io.hocket.runtime.Extensions;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// MPI's ways to other jobs: spawning them, and meeting them at ports.
public final class Connections {
    private static final String PARENT_PORT = "MPI_PARENT_PORT_OF_HOCKET";
    private static final Duration FOR_EVER = ChronoUnit.CENTURIES.getDuration();
    /// A client is often started together with its server.
    private static final Duration LOOK_UP_PATIENCE = Duration.ofSeconds(5);

    /// A program to spawn.
    ///
    /// @param info MPI's hints, of which `host`, `wdir` and `env` (lines of `NAME=value`) are used
    public record Command(String program, List<String> arguments, int ranks, Map<String, String> info) {
        Extensions.Child toChild(Path dialect) throws IOException {
            Path folder = Path.of(info.getOrDefault("wdir", "")).toAbsolutePath();
            Optional<JavaCommand> java = JavaCommand.parse(program, arguments)
                    .filter(each -> !each.target().endsWith(".java"));
            Launch launch = java.isPresent()
                    ? java.get().toLaunch(dialect, folder)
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
    private final Class<?> dialect;
    private final Map<String, Port> ports = new ConcurrentHashMap<>();

    /// @param dialect any class of package `mpi`
    public Connections(Session session, Class<?> dialect) {
        this.session = session;
        this.dialect = dialect;
    }

    private static Path locationOf(Class<?> type) throws IOException {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException("the jar of package mpi has no path", e);
        }
    }

    /// Collective over the world.
    public Optional<Endpoint> parent() {
        Comm world = session.job().world();
        Optional<Intercomm> parents = world.parent();
        String port = System.getenv(PARENT_PORT);
        if (parents.isEmpty() && port != null) parents = Optional.of(world.connect(PortName.parse(port), 0, FOR_EVER));
        return parents.map(connection -> new Endpoint(session, connection));
    }

    /// Collective. Only the root is asked for the commands.
    public Endpoint spawn(Endpoint parents, int root, Supplier<List<Command>> commands) {
        boolean atRoot = parents.isRoot(root);
        List<Extensions.Child> children = new ArrayList<>();
        byte[] kind = Extensions.fromRoot(parents.comm(), root, "spawn", () -> {
            for (Command command : commands.get()) children.add(command.toChild(locationOf(dialect)));
            if (children.stream().map(Extensions.Child::isCommand).distinct().count() != 1) {
                throw ErrorClass.SPAWN.error("the commands of a spawn must all be java, or none");
            }
            return new byte[children.getFirst().isCommand() ? 1 : 0];
        });
        if (kind.length == 0) return new Endpoint(session, Extensions.spawn(parents.comm(), root, children));
        return new Endpoint(
                session,
                atRoot ? runAndAccept(parents, children) : parents.comm().accept(null, root, FOR_EVER));
    }

    /// The JVMs that commands start, such as wrapper scripts, are not the daemon's workers. They find each other
    /// through PMI, and their parents at a port.
    private Intercomm runAndAccept(Endpoint parents, List<Extensions.Child> commands) {
        AtomicReference<@Nullable HocketException> ending = new AtomicReference<>();
        try (Port port = session.job().openPort()) {
            List<Extensions.Child> told = commands.stream()
                    .map(child -> new Extensions.Child(
                            child.launch().env(PARENT_PORT, port.name().toString()), true))
                    .toList();
            Session.unattended(() -> {
                // The daemon never sees them join, so this spawn fails when they end, well or not.
                try (Comm alone = Extensions.self(session.job())) {
                    Extensions.spawn(alone, 0, told);
                } catch (HocketException end) {
                    ending.set(end);
                } finally {
                    port.close();
                }
            });
            return parents.comm().accept(port, parents.rank(), FOR_EVER);
        } catch (HocketException failure) {
            throw Objects.requireNonNullElse(ending.get(), failure);
        }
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
        checkAtRoot(server, root, "accept", () -> port(name));
        Port port = server.isRoot(root) ? port(name) : null;
        return new Endpoint(session, server.comm().accept(port, root, FOR_EVER));
    }

    public Endpoint connect(Endpoint client, @Nullable String name, int root) {
        checkAtRoot(client, root, "connect", () -> PortName.parse(clean(name)));
        PortName port = client.isRoot(root) ? PortName.parse(clean(name)) : null;
        return new Endpoint(session, client.comm().connect(port, root, FOR_EVER));
    }

    /// Only the root has the port's name, and the others must not be left waiting if it is wrong.
    private static void checkAtRoot(Endpoint ranks, int root, String call, Runnable check) {
        ranks.isRoot(root);
        Extensions.fromRoot(ranks.comm(), root, call, () -> {
            check.run();
            return new byte[0];
        });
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
