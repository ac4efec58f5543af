package io.hocket.bench;

import java.util.ArrayList;
import java.util.List;

/// How the ranks run their trials.
///
/// @param memory where the buffers lie
/// @param touch whether each operation writes and reads every byte
/// @param percentiles whether to time single round trips
/// @param brief whether to cut every time short
/// @param mixed whether [MixedUse] comes first
/// @param threads how many threads of each rank run a case at once
/// @param passes how often to go through the trials
record Mode(Memory memory, boolean touch, boolean percentiles, boolean brief, boolean mixed, int threads, int passes) {
    static Mode parse(String argument) {
        String[] parts = argument.split(",", -1);
        return new Mode(
                Memory.named(parts[0]),
                Boolean.parseBoolean(parts[1]),
                Boolean.parseBoolean(parts[2]),
                Boolean.parseBoolean(parts[3]),
                Boolean.parseBoolean(parts[4]),
                Integer.parseInt(parts[5]),
                Integer.parseInt(parts[6]));
    }

    String toArgument() {
        return "%s,%s,%s,%s,%s,%s,%s".formatted(memory, touch, percentiles, brief, mixed, threads, passes);
    }

    /// Returns the options that make `fastest-peer` do the same.
    List<String> peerOptions() {
        List<String> options = new ArrayList<>();
        if (touch) options.add("--touch");
        if (percentiles) options.add("--percentiles");
        if (memory == Memory.STRIDED) options.add("--strided");
        if (threads > 1) options.add("--threads=" + threads);
        return options;
    }
}
