package io.hocket.core;

import io.hocket.HocketException;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A value that users can set: the system property `hocket.some.name`, or else the environment variable
/// `HOCKET_SOME_NAME`. It is read each time, because a process may outlive a job.
///
/// @param name the system property
/// @param parser turns text into the value, or throws `IllegalArgumentException` saying what it expected
public record Setting<T>(String name, String defaultText, String description, Function<String, T> parser) {
    public static Setting<String> text(String name, String defaultText, String description) {
        return new Setting<>(name, defaultText, description, Function.identity());
    }

    /// A whole number within limits, with an optional `k`, `m` or `g` for powers of 1,024.
    public static Setting<Long> number(String name, String defaultText, long min, long max, String description) {
        return new Setting<>(name, defaultText, description, text -> parseNumber(text, min, max));
    }

    public String variable() {
        return name.toUpperCase(Locale.ROOT).replace('.', '_');
    }

    /// Returns the text in force.
    public String currentText() {
        String given = given();
        return given == null || given.isBlank() ? defaultText : given.strip();
    }

    public T get() {
        return parse(currentText());
    }

    public T parse(String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new HocketException("the setting %s is \"%s\": %s".formatted(name, text, e.getMessage()));
        }
    }

    private @Nullable String given() {
        return System.getProperty(name, System.getenv(variable()));
    }

    private static long parseNumber(String text, long min, long max) {
        int unit = text.isEmpty() ? 0 : "kmg".indexOf(Character.toLowerCase(text.charAt(text.length() - 1))) + 1;
        String expected = "expected a whole number from " + min + " to " + max + ", where k, m or g may follow";
        try {
            String digits =
                    unit == 0 ? text : text.substring(0, text.length() - 1).strip();
            long value = Math.multiplyExact(Long.parseLong(digits), 1L << (10 * unit));
            if (value < min || value > max) throw new IllegalArgumentException(expected);
            return value;
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }
}
