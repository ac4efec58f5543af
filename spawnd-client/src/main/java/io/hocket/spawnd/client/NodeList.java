package io.hocket.spawnd.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Expands the short forms in which Slurm lists nodes and their counts. Bad text gives `IllegalArgumentException`.
public final class NodeList {
    /// Several times the nodes of the largest machines.
    static final int MAX_NODES = 1 << 20;

    private static final int MAX_NAME_LENGTH = 255;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");

    private NodeList() {}

    /// Expands `login,n[08-10,12],r[1-2]c[1-4]` as `scontrol show hostnames` does.
    public static List<String> names(String list) {
        List<String> names = new ArrayList<>();
        boolean inBrackets = false;
        for (int start = 0, at = 0; at <= list.length(); at++) {
            char next = at < list.length() ? list.charAt(at) : ',';
            if (next == '[' || next == ']') {
                if (inBrackets == (next == '[')) throw malformed(list, "its brackets do not match");
                inBrackets = !inBrackets;
            } else if (!inBrackets && (next == ',' || Character.isWhitespace(next))) {
                if (at > start) expand(list, "", list.substring(start, at), names);
                start = at + 1;
            }
        }
        if (inBrackets) throw malformed(list, "its brackets do not match");
        return List.copyOf(names);
    }

    /// Expands counts of tasks or CPUs: `2(x3),1` is three nodes with two and one with one.
    public static List<Integer> counts(String list) {
        List<Integer> counts = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            Matcher count = COUNT.matcher(item.strip());
            if (!count.matches()) throw malformed(list, "'" + item + "' is no count, such as 4 or 4(x2)");
            int nodes = count.group(2) == null ? 1 : Integer.parseInt(count.group(2));
            if (nodes > MAX_NODES - counts.size()) throw tooMany(list);
            counts.addAll(Collections.nCopies(nodes, Integer.valueOf(count.group(1))));
        }
        return List.copyOf(counts);
    }

    private static void expand(String list, String done, String rest, List<String> names) {
        int open = rest.indexOf('[');
        String prefix = done + (open < 0 ? rest : rest.substring(0, open));
        if (prefix.length() > MAX_NAME_LENGTH) {
            throw malformed(list, "a name is over " + MAX_NAME_LENGTH + " characters");
        }
        if (open < 0) {
            if (names.size() == MAX_NODES) throw tooMany(list);
            names.add(prefix);
            return;
        }
        int close = rest.indexOf(']', open);
        String after = rest.substring(close + 1);
        for (String item : rest.substring(open + 1, close).split(",", -1)) {
            Matcher range = RANGE.matcher(item.strip());
            if (!range.matches()) throw malformed(list, "'" + item + "' is no number or range");
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) throw malformed(list, "the range " + item + " runs backwards");
            if (last - first >= MAX_NODES) throw tooMany(list);
            for (long number = first; number <= last; number++) {
                String digits = Long.toString(number);
                String zeros = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(list, prefix + zeros + digits, after, names);
            }
        }
    }

    private static IllegalArgumentException tooMany(String list) {
        return malformed(list, "it has over " + MAX_NODES + " nodes");
    }

    private static IllegalArgumentException malformed(String list, String why) {
        return new IllegalArgumentException("cannot read Slurm's list '" + list + "': " + why);
    }
}
