package io.hocket.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.spawnd.Folders;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Hosts `host0`, `host1`, ... made of namespaces, on a bridge that leads nowhere else.
///
/// A host has its own name, process ids, `/dev/shm` and [Jobs#TMP]; all other files are shared. Its `eth0` has an IPv4
/// and an IPv6 address, and the other end of that cable is the port named after the host on `bridge0` in the
/// [#SWITCH]. The namespaces have no names outside, so clusters cannot collide. The first process of each waits for
/// the end of a pipe from this JVM, so the kernel removes everything in them however this JVM ends.
///
/// ```java
/// try (TestCluster cluster = TestCluster.of(2)) {
///     Jobs.of(4, Ring.class).options(cluster.options(2)).run().assertSuccess();
///     cluster.in(TestCluster.SWITCH, "ip", "link", "set", "host1", "down").run().assertSuccess();
/// }
/// ```
public final class TestCluster implements AutoCloseable {
    /// The name of the namespace that has the bridge, for [#in].
    public static final String SWITCH = "switch";

    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static final String PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

    private final List<String> hosts;
    private final Path folder = Files.createTempDirectory("hocket-cluster-");
    private final Map<String, Process> holders = new LinkedHashMap<>();

    private TestCluster(int size) throws IOException {
        hosts = IntStream.range(0, size).mapToObj(index -> "host" + index).toList();
    }

    /// Makes `size` hosts, or skips the test if this machine cannot.
    public static TestCluster of(int size) {
        List<String> probe = new ArrayList<>(unshareAsOwner());
        probe.addAll(List.of("--pid", "--fork", "--mount-proc", "ip", "link", "add", "bridge0", "type", "bridge"));
        assumeTrue(succeeds(probe), "hosts are made of namespaces, which needs iproute2 and root or user namespaces");
        try {
            TestCluster cluster = new TestCluster(size);
            cluster.build();
            return cluster;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> hosts() {
        return hosts;
    }

    public String host(int index) {
        return hosts.get(index);
    }

    /// Returns a host's address in `198.51.100.0/24`, to which its name resolves in every host.
    public String ipv4(String host) {
        return "198.51.100." + (hosts.indexOf(host) + 1);
    }

    /// Returns a host's address in `2001:db8::/64`.
    public String ipv6(String host) {
        return "2001:db8::" + (hosts.indexOf(host) + 1);
    }

    /// Returns a folder that all hosts see, and that goes with the cluster.
    public Path folder() {
        return folder;
    }

    /// Returns a script that is called like `ssh HOST COMMAND`, from outside the hosts. It does not use the bridge.
    public Path agent() {
        return folder.resolve("agent");
    }

    /// Returns the options of `hocket run` that give each host `slots` slots and reach them through the [#agent].
    public String[] options(int slots) {
        String list = hosts.stream().map(host -> host + ":" + slots).collect(joining(","));
        return new String[] {"--hosts", list, "--launch-agent", agent().toString()};
    }

    /// Returns the words that run a command in a host or the [#SWITCH], with the same environment and working folder.
    public List<String> enter(String place) {
        return List.of(folder.resolve("enter").toString(), place);
    }

    /// Describes a command that runs in a host or the [#SWITCH].
    public Jobs in(String place, String... words) {
        List<String> command = new ArrayList<>(enter(place));
        command.addAll(List.of(words));
        return Jobs.command(command.toArray(String[]::new)).env("PATH", PATH);
    }

    /// Returns the processes that run in a host, apart from its first. Their ids are those that this JVM sees.
    public List<ProcessHandle> processes(String host) {
        ProcessHandle first = firstProcess(host);
        String namespace = pidNamespace(first);
        return ProcessHandle.allProcesses()
                .filter(process ->
                        !process.equals(first) && pidNamespace(process).equals(namespace))
                .filter(process -> process.info().command().isPresent())
                .toList();
    }

    /// Ends a host as a power cut would: its peers get no word of it.
    public void powerOff(String host) {
        in(SWITCH, "ip", "link", "set", host, "down").run().assertSuccess();
        end(holders.get(host));
    }

    @Override
    public void close() {
        holders.values().forEach(TestCluster::end);
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void build() throws IOException {
        String names =
                hosts.stream().map(host -> ipv4(host) + " " + host + "\n").collect(joining());
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n::1 localhost\n" + names);
        script("enter", """
                read -r pid kinds 2>/dev/null <"${0%%/*}/$1.pid" || { echo "no such host: $1" >&2; exit 255; }
                shift
                exec nsenter --target "$pid" %s $kinds env --chdir="$PWD" "$@"
                """.formatted(IS_ROOT ? "" : "--user --preserve-credentials"));
        script("agent", """
                host=$1
                shift
                cd /
                exec env -i PATH=%s HOME="$HOME" "${0%%/*}/enter" "$host" setsid --wait sh -c "$*"
                """.formatted(PATH));

        hold(SWITCH, unshareAsOwner(), """
                ip link set lo up
                ip link add bridge0 up type bridge mcast_snooping 0
                """);
        Files.writeString(folder.resolve(SWITCH + ".pid"), holders.get(SWITCH).pid() + " --net\n");
        for (String host : hosts) addHost(host);
    }

    private void addHost(String host) throws IOException {
        List<String> unshare = new ArrayList<>(enter(SWITCH));
        unshare.addAll(List.of("unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"));
        hold(host, unshare, """
                hostname %s
                mount --bind '%s/hosts' /etc/hosts
                mount -t tmpfs tmpfs /dev/shm
                mount -t tmpfs -o mode=700 tmpfs '%s'
                ip link set lo up
                """.formatted(host, folder, Jobs.TMP));
        long pid = firstProcess(host).pid();
        Files.writeString(folder.resolve(host + ".pid"), pid + " --net --uts --pid --mount\n");
        String cable = "ip link add %s up master bridge0 type veth peer eth0 netns %d".formatted(host, pid);
        in(SWITCH, cable.split(" ")).run().assertSuccess();
        String addresses = """
                ip address add %s/24 dev eth0
                ip address add %s/64 dev eth0 nodad
                ip link set eth0 up
                """.formatted(ipv4(host), ipv6(host));
        in(host, "sh", "-ec", addresses).run().assertSuccess();
    }

    private void hold(String place, List<String> unshare, String setUp) throws IOException {
        List<String> command = new ArrayList<>(unshare);
        command.addAll(List.of("bash", "-ec", setUp + "echo ready; read -r"));
        Process holder = withPath(command).redirectErrorStream(true).start();
        holders.put(place, holder);
        String answer = holder.inputReader(UTF_8).readLine();
        if (!"ready".equals(answer)) throw new AssertionError("cannot make " + place + ": " + answer);
    }

    private void script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private ProcessHandle firstProcess(String host) {
        return holders.get(host).children().findFirst().orElseThrow();
    }

    private static void end(Process holder) {
        try {
            holder.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        holder.onExit().join();
    }

    private static String pidNamespace(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/ns/pid"))
                    .toString();
        } catch (IOException endedOrForeign) {
            return "";
        }
    }

    private static List<String> unshareAsOwner() {
        return IS_ROOT ? List.of("unshare", "--net") : List.of("unshare", "--net", "--map-root-user");
    }

    private static boolean succeeds(List<String> command) {
        try {
            return withPath(command).start().onExit().join().exitValue() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    private static ProcessBuilder withPath(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("PATH", PATH);
        return builder;
    }
}
