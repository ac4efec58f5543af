package io.hocket.runtime.rendezvous;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Where a rank listens, and the secret that it admits. A class, since a record's text would show the secret.
public final class Invitation {
    static final int SECRET_BYTES = 32;

    private static final Pattern TEXT = Pattern.compile("([0-9a-f]{64})-([0-9]{1,5})((?:-[0-9a-f]{8,32}){1,16})");

    final byte[] secret;
    final int port;
    final List<InetAddress> addresses;

    public Invitation(byte[] secret, int port, List<InetAddress> addresses) {
        this.secret = secret.clone();
        this.port = port;
        this.addresses = List.copyOf(addresses);
    }

    /// Returns one word of under 300 characters, which any PMI server carries intact.
    public String encode() {
        StringBuilder text =
                new StringBuilder(HexFormat.of().formatHex(secret)).append('-').append(port);
        for (InetAddress address : addresses)
            text.append('-').append(HexFormat.of().formatHex(address.getAddress()));
        return text.toString();
    }

    public static Invitation decode(String text) throws IOException {
        Matcher parts = TEXT.matcher(text.strip());
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > 0xffff) throw malformed();
        List<InetAddress> addresses = new ArrayList<>();
        for (String hex : parts.group(3).substring(1).split("-", -1)) {
            if (hex.length() != 8 && hex.length() != 32) throw malformed();
            addresses.add(InetAddress.getByAddress(HexFormat.of().parseHex(hex)));
        }
        return new Invitation(HexFormat.of().parseHex(parts.group(1)), port, addresses);
    }

    private static IOException malformed() {
        return new IOException("what rank 0 published is no invitation of this version of Hocket");
    }
}
