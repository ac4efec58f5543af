package io.hocket.core.net;

import io.hocket.core.Component;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The ports on which a process may listen. Port 0 leaves the choice to Linux.
public record PortRange(int first, int last) {
    private static final Pattern TEXT = Pattern.compile("([0-9]{1,5})(?:\\s*[-:]\\s*([0-9]{1,5}))?");

    static PortRange parse(String text) {
        if (text.equalsIgnoreCase(Component.AUTOMATIC)) return new PortRange(0, 0);
        Matcher parts = TEXT.matcher(text);
        int first = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
        int last = first == 0 || parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
        if (first < 1 || last < first || last > 0xffff) {
            throw new IllegalArgumentException("expected auto, or FIRST-LAST with ports from 1 to 65535");
        }
        return new PortRange(first, last);
    }

    /// Starts at a random port, so that ranks which start together do not all try the same ones.
    void bind(NetworkChannel channel, @Nullable InetAddress address) throws IOException {
        int count = last - first + 1;
        int start = ThreadLocalRandom.current().nextInt(count);
        for (int tried = 1; ; tried++) {
            InetSocketAddress local = new InetSocketAddress(address, first + (start + tried) % count);
            try {
                if (channel instanceof ServerSocketChannel server) server.bind(local, Network.WAITING_CONNECTIONS);
                else channel.bind(local);
                return;
            } catch (BindException taken) {
                if (first == 0) throw taken;
                if (tried < count) continue;
                throw new IOException(
                        "no port from %d to %d is free (%s). Widen %s"
                                .formatted(first, last, taken.getMessage(), Network.PORTS.name()),
                        taken);
            }
        }
    }
}
