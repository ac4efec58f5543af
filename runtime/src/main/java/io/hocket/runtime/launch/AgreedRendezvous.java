package io.hocket.runtime.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.runtime.rendezvous.Invitation;
import io.hocket.spawnd.client.Fingerprint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/// An address and a secret that the user exported, for clusters with neither PMI nor a shared folder.
final class AgreedRendezvous {

    /// No setting, since those may be given on a command line, and are listed.
    private static final String SECRET = "HOCKET_RENDEZVOUS_SECRET";

    private static final int MIN_SECRET_CHARS = 16;

    private AgreedRendezvous() {}

    static Optional<Invitation> find() throws IOException {
        if (StepSettings.ADDRESS.get().isEmpty()) return Optional.empty();
        InetSocketAddress address = parse(StepSettings.ADDRESS.name(), StepSettings.ADDRESS.get());
        String secret = StepLauncher.text(SECRET);
        if (secret.length() < MIN_SECRET_CHARS) {
            throw new IOException("%s needs the variable %s, with %d or more random characters"
                    .formatted(StepSettings.ADDRESS.name(), SECRET, MIN_SECRET_CHARS));
        }
        // Steps that inherit the same variables must not admit each other's ranks.
        byte[] key = Fingerprint.sha256((SlurmStep.id() + " " + secret).getBytes(UTF_8));
        return Optional.of(
                new Invitation(key, address.getPort(), List.of(InetAddress.getAllByName(address.getHostString()))));
    }

    /// Reads `HOST:PORT`, where an IPv6 address is in brackets.
    static InetSocketAddress parse(String source, String text) throws IOException {
        int colon = text.lastIndexOf(':');
        String digits = text.substring(colon + 1);
        int port = colon > 0 && digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : 0;
        if (port < 1 || port > 0xffff) throw new IOException("%s is \"%s\", not HOST:PORT".formatted(source, text));
        return InetSocketAddress.createUnresolved(text.substring(0, colon), port);
    }
}
