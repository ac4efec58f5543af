package io.hocket.core.net;

import java.math.BigInteger;
import java.net.InetAddress;

/// The addresses that share their first `bits` with `address`.
record Subnet(InetAddress address, int bits) {
    /// Reads `ADDRESS/BITS`, or an address alone.
    static Subnet parse(String text) {
        String[] parts = text.split("/", 2);
        InetAddress address = InetAddress.ofLiteral(parts[0].strip());
        int most = address.getAddress().length * Byte.SIZE;
        int bits = parts.length == 1 ? most : Integer.parseInt(parts[1].strip());
        if (bits < 0 || bits > most) throw new IllegalArgumentException("a prefix has 0 to " + most + " bits");
        return new Subnet(address, bits);
    }

    boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        if (ours.length != theirs.length) return false;
        int unused = ours.length * Byte.SIZE - bits;
        return new BigInteger(1, ours).shiftRight(unused).equals(new BigInteger(1, theirs).shiftRight(unused));
    }
}
