package io.hocket;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Names a [Port], and lets whoever has the name connect to it. As text it is `hocket://HOST/PID/KEY`, and then
/// `/ADDRESSES/PORT` if other hosts can reach it.
///
/// @param host the name of the port's host
/// @param pid the process that opened it
/// @param key a secret, random number
/// @param route the host's addresses and a TCP port, or nothing
public record PortName(String host, long pid, long key, String route) {
    private static final Pattern TEXT = Pattern.compile(
            "\uFEFF?\\s*hocket://([^/\\s]{1,255})/([0-9]{1,18})/([0-9a-f]{16})"
                    + "(?:/([0-9a-f.:,]{1,250}/[0-9]{1,5}))?\\s*",
            Pattern.CASE_INSENSITIVE);
    private static final int MAX_QUOTED_CHARS = 300;

    /// Reads what [#toString] wrote. Space around it is ignored, as when it has come through a file.
    ///
    /// @throws HocketException if the text is anything else
    public static PortName parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new HocketException("\"%s\" is not a port's name, which has the form hocket://HOST/PID/KEY"
                    .formatted(text.substring(0, Math.min(text.length(), MAX_QUOTED_CHARS))));
        }
        return new PortName(
                parts.group(1),
                Long.parseLong(parts.group(2)),
                HexFormat.fromHexDigitsToLong(parts.group(3)),
                Objects.requireNonNullElse(parts.group(4), "").toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return "hocket://" + host + "/" + pid + "/" + HexFormat.of().toHexDigits(key)
                + (route.isEmpty() ? "" : "/" + route);
    }
}
