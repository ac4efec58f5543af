package io.hocket.core.engine;

import io.hocket.core.Setting;
import java.util.Locale;

/// What users can set of an [Engine].
public final class EngineSettings {
    public enum OnDeadlock {
        END,
        WARN,
        IGNORE
    }

    public static final Setting<OnDeadlock> DEADLOCK = new Setting<>(
            "hocket.deadlock",
            "end",
            "What happens when every rank waits and nothing is in flight: end, warn or ignore",
            text -> switch (text.toLowerCase(Locale.ROOT)) {
                case "end" -> OnDeadlock.END;
                case "warn" -> OnDeadlock.WARN;
                case "ignore" -> OnDeadlock.IGNORE;
                default -> throw new IllegalArgumentException("expected end, warn or ignore");
            });

    public static final Setting<String> RECORD =
            Setting.text("hocket.record", "", "A folder into which each rank writes a JFR recording of its job");

    public static final Setting<Long> HELD_SENDS = Setting.number(
            "hocket.unexpected.sends",
            "4m",
            1,
            1L << 30,
            "The most started sends whose data may wait at their senders for one rank's receives");

    private EngineSettings() {}
}
