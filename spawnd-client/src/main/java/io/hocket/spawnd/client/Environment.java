package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A process's environment, byte for byte.
///
/// @param block `NAME=VALUE` entries, each ended by NUL, with a character for each byte
public record Environment(String block) {
    /// The encoding in which Java reads the environment.
    public static final Charset NATIVE = Charset.forName(System.getProperty("sun.jnu.encoding"));

    /// Returns what this process was started with.
    public static Environment ofThisProcess() throws IOException {
        return new Environment(ProcFiles.read("/proc/self/environ"));
    }

    public static String decode(String raw) {
        return new String(raw.getBytes(ISO_8859_1), NATIVE);
    }

    /// Refuses a word in which Java has replaced bytes that are not of the [#NATIVE] encoding.
    public static void requireText(String what, String word) throws IOException {
        if (!word.contains("\uFFFD")) return;
        throw new IOException("%s \"%s\" is not text in the locale's encoding, %s. Set LC_ALL, as to C.UTF-8"
                .formatted(what, word, NATIVE));
    }

    private static String encode(String text) {
        return new String(text.getBytes(NATIVE), ISO_8859_1);
    }

    /// Returns names and values as raw as the block, in its order.
    public Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : block.split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
        return variables;
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(variables().get(encode(name))).map(Environment::decode);
    }

    public Environment with(Map<String, String> changes) {
        if (changes.isEmpty()) return this;
        Map<String, String> variables = variables();
        changes.forEach((name, value) -> variables.put(encode(name), encode(value)));
        return of(variables);
    }

    /// Returns the variables whose names begin with one of `prefixes`. They are sorted, because a shell reorders them.
    public Environment only(List<String> prefixes) {
        List<String> kept = new ArrayList<>();
        for (int start = 0, end; (end = block.indexOf('\0', start) + 1) > 0; start = end) {
            for (String prefix : prefixes) {
                if (!block.startsWith(prefix, start)) continue;
                kept.add(block.substring(start, end));
                break;
            }
        }
        Collections.sort(kept);
        return new Environment(String.join("", kept));
    }

    /// The inverse of [#variables].
    public static Environment of(Map<String, String> variables) {
        StringBuilder block = new StringBuilder();
        variables.forEach(
                (name, value) -> block.append(name).append('=').append(value).append('\0'));
        return new Environment(block.toString());
    }
}
