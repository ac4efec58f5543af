package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/// A request or reply of the PMI-1 wire protocol: one line of `name=value` words, such as `cmd=get kvsname=j key=k`.
///
/// The protocol has no escapes, so a value holds no space or line break. Send bytes as hex or base64url.
///
/// @param fields in the order of the line
public record PmiLine(Map<String, String> fields) {
    /// Well above the longest line that the usual limits allow: 256 for a name, 64 for a key and 1024 for a value.
    public static final int MAX_BYTES = 4096;

    public PmiLine {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    public static PmiLine of(String command) {
        return new PmiLine(Map.of()).with("cmd", command);
    }

    /// Reads one line and no byte beyond it. Returns nothing if the stream ends before a line begins.
    public static Optional<PmiLine> read(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
            if (next < 0 && line.isEmpty()) return Optional.empty();
            if (next < 0) throw new EOFException("the stream ended inside the PMI line '" + line + "'");
            if (line.length() == MAX_BYTES) throw new ProtocolException("a PMI line is over " + MAX_BYTES + " bytes");
        }
        return Optional.of(parse(line.toString()));
    }

    /// Skips words that are no `name=value`, since servers put free text after `msg=`. The first of a name counts.
    public static PmiLine parse(String line) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String word : line.split("\\s", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
        }
        return new PmiLine(fields);
    }

    public PmiLine with(String name, Object value) {
        String text = value.toString();
        if (name.isEmpty() || name.contains("=") || !(name + text).chars().allMatch(c -> c > ' ' && c <= 0xFF)) {
            throw new IllegalArgumentException("PMI cannot carry the field '" + name + "' with '" + text + "'");
        }
        Map<String, String> more = new LinkedHashMap<>(fields);
        more.put(name, text);
        return new PmiLine(more);
    }

    public String command() throws ProtocolException {
        return get("cmd");
    }

    /// Returns a field that must be there.
    public String get(String name) throws ProtocolException {
        String value = fields.get(name);
        if (value == null) throw new ProtocolException("the PMI line '" + this + "' has no " + name);
        return value;
    }

    /// Returns whether a reply reports success, which Hydra often does by leaving `rc` out.
    public boolean succeeded() {
        return fields.getOrDefault("rc", "0").equals("0");
    }

    /// Returns the line with its end. Send it in one write: Slurm takes what one read gives as the whole request.
    public byte[] bytes() {
        return (this + "\n").getBytes(ISO_8859_1);
    }

    @Override
    public String toString() {
        StringBuilder line = new StringBuilder();
        fields.forEach(
                (name, value) -> line.append(' ').append(name).append('=').append(value));
        return line.isEmpty() ? "" : line.substring(1);
    }
}
