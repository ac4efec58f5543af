package io.hocket.core.net;

import io.hocket.core.Component;
import io.hocket.core.Setting;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/// The addresses by which other hosts can reach this one, as the settings choose them.
public final class Network {
    public static final Setting<String> INTERFACE = Setting.text(
            "hocket.net.interface",
            Component.AUTOMATIC,
            "The network to use between hosts: interface names or subnets, separated by commas; the first that a host has");
    public static final Setting<PortRange> PORTS = new Setting<>(
            "hocket.net.ports",
            Component.AUTOMATIC,
            "The TCP and UDP ports to listen on, as FIRST-LAST",
            PortRange::parse);

    /// The most addresses that a host offers.
    public static final int MAX_ADDRESSES = 6;

    /// A host that has not answered for this long is lost.
    public static final Duration SILENCE_LIMIT = Duration.ofSeconds(30);

    static final int WAITING_CONNECTIONS = 4096;

    private static final int KEEP_ALIVE_PROBES = 5;

    /// Bridges for containers and virtual machines lead nowhere, and often have the same address on every host.
    private static final Pattern INWARD = Pattern.compile("(docker|podman|virbr|lxcbr|lxdbr|cni|flannel|br-).*");

    private record Door(String name, Subnet subnet, int mtuBytes) {
        InetAddress address() {
            return subnet.address();
        }

        /// Lower is better.
        int rank() {
            int kind = address().isLoopbackAddress() ? 4 : INWARD.matcher(name).matches() ? 2 : 0;
            return kind + (address() instanceof Inet6Address ? 1 : 0);
        }
    }

    private final List<Door> doors;
    private final boolean chosen;
    private final PortRange ports = PORTS.get();

    private Network(List<Door> doors, boolean chosen) {
        this.doors = doors;
        this.chosen = chosen;
    }

    /// Looks at the interfaces that are up now.
    public static Network find() throws IOException {
        List<Door> all = new ArrayList<>();
        for (NetworkInterface card : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (!card.isUp()) continue;
            for (InterfaceAddress entry : card.getInterfaceAddresses()) {
                InetAddress address =
                        InetAddress.getByAddress(entry.getAddress().getAddress());
                if (address instanceof Inet6Address && address.isLinkLocalAddress()) continue;
                all.add(new Door(card.getName(), new Subnet(address, entry.getNetworkPrefixLength()), card.getMTU()));
            }
        }
        all.sort(Comparator.comparingInt(Door::rank).thenComparing(Door::name));
        if (all.isEmpty()) throw new IOException("no network interface is up");
        String wanted = INTERFACE.get();
        if (!wanted.equalsIgnoreCase(Component.AUTOMATIC)) return new Network(List.of(named(wanted, all)), true);
        if (!all.getFirst().address().isLoopbackAddress())
            all.removeIf(door -> door.address().isLoopbackAddress());
        return new Network(all, false);
    }

    private static Door named(String wanted, List<Door> all) throws IOException {
        for (String word : wanted.split(",", -1)) {
            String name = word.strip();
            Subnet subnet = all.stream().anyMatch(door -> door.name.equals(name)) ? null : subnetOrNull(name);
            for (Door door : all) {
                if (subnet == null ? door.name.equals(name) : subnet.contains(door.address())) return door;
            }
        }
        throw new IOException("the setting %s is \"%s\", but this host has %s"
                .formatted(
                        INTERFACE.name(),
                        wanted,
                        all.stream()
                                .map(door ->
                                        door.name + " " + door.address().getHostAddress() + "/" + door.subnet.bits())
                                .collect(Collectors.joining(", "))));
    }

    private static @Nullable Subnet subnetOrNull(String text) {
        try {
            return Subnet.parse(text);
        } catch (IllegalArgumentException anInterfaceOfAnotherHost) {
            return null;
        }
    }

    /// Returns what a peer passes to its [#choose], the likeliest first.
    public List<InetAddress> addresses() {
        return doors.stream().limit(MAX_ADDRESSES).map(Door::address).toList();
    }

    /// Returns the first of a peer's addresses that is on one of this host's subnets, or else its first. An address
    /// that this host has too comes last.
    public InetAddress choose(List<InetAddress> offered) {
        List<InetAddress> foreign = new ArrayList<>(offered);
        for (Door door : doors) foreign.remove(door.address());
        for (InetAddress address : foreign) {
            if (doors.stream().anyMatch(door -> door.subnet.contains(address))) return address;
        }
        return (foreign.isEmpty() ? offered : foreign).getFirst();
    }

    /// Returns the MTU of the interface that has a connection's local address.
    public int mtuBytes(InetAddress local) throws IOException {
        for (Door door : doors) {
            if (door.address().equals(local)) return door.mtuBytes;
        }
        NetworkInterface card = NetworkInterface.getByInetAddress(local);
        return card != null ? card.getMTU() : doors.getFirst().mtuBytes;
    }

    /// Binds a listening or datagram socket to an allowed port, on the chosen address or else on all, and returns the
    /// port.
    public int bind(NetworkChannel channel) throws IOException {
        ports.bind(channel, chosen ? doors.getFirst().address() : null);
        return ((InetSocketAddress) channel.getLocalAddress()).getPort();
    }

    /// Has the kernel end a connection after the [#SILENCE_LIMIT]. The kernel of a paused process still answers.
    public static void watchForSilence(SocketChannel channel) throws IOException {
        int seconds = (int) SILENCE_LIMIT.toSeconds() / (KEEP_ALIVE_PROBES + 1);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                .setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                .setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds)
                .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, seconds)
                .setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEP_ALIVE_PROBES);
    }

    /// Returns bytes that nobody can guess. `SecureRandom` reads the same device, after tens of milliseconds of set-up.
    public static byte[] secret(int bytes) throws IOException {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            return random.readNBytes(bytes);
        }
    }
}
