package io.hocket.spawnd.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.NodeList;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads `--hosts` and host files. Bad text gives an `IllegalArgumentException` whose message is for the user.
public final class HostList {
    static final int MAX_HOSTS = 4096;
    static final int MAX_FILE_BYTES = 16 << 20;

    private static final int MAX_QUOTED_CHARS = 100;
    /// A name never starts with a dash, which ssh would take for an option.
    private static final Pattern ENTRY = Pattern.compile(
            "((?:\\w[\\w.-]{0,63}@)?)(?:(\\w[\\w.-]{0,254})|\\[(\\p{XDigit}{0,4}:[\\w:.%]{1,64})])(?::([^:]*))?");

    /// By their names in lower case.
    private final Map<String, Host> hosts = new LinkedHashMap<>();

    private HostList() {}

    /// Reads `a:4,b,[2001:db8::1]:2`.
    public static List<Host> parse(String list) {
        HostList result = new HostList();
        for (String entry : list.split(",", -1)) result.add(entry, "--hosts");
        return result.finish("--hosts");
    }

    /// Reads a file with a host on each line, as Open MPI (`a slots=4`) or MPICH (`a:4`) has it.
    public static List<Host> read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file.toFile())) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        }
        if (bytes.length > MAX_FILE_BYTES)
            throw new IllegalArgumentException(file + " is over the limit of " + MAX_FILE_BYTES + " bytes");
        String text = new String(bytes, UTF_8);
        if (text.contains("\0")) throw new IllegalArgumentException(file + " is not UTF-8 text. Save it as that");
        HostList result = new HostList();
        int number = 0;
        for (Iterator<String> lines = text.replace("\uFEFF", "").lines().iterator(); lines.hasNext(); ) {
            result.add(lines.next().split("#", 2)[0], file + ", line " + ++number);
        }
        return result.finish(file.toString());
    }

    /// Returns the nodes of the Slurm allocation that an environment belongs to, with a slot for each task.
    public static List<Host> ofSlurm(Map<String, String> environment) {
        if (!environment.containsKey("SLURM_JOB_ID")) return List.of();
        // In a heterogeneous job, salloc describes only the components.
        String suffix = environment.containsKey("SLURM_JOB_NODELIST") ? "" : "_HET_GROUP_0";
        List<String> names = NodeList.names(environment.getOrDefault("SLURM_JOB_NODELIST" + suffix, ""));
        if (names.isEmpty()) return List.of();
        List<Integer> tasks =
                NodeList.counts(environment.getOrDefault("SLURM_TASKS_PER_NODE" + suffix, "1(x" + names.size() + ")"));
        HostList result = new HostList();
        for (int i = 0; i < names.size(); i++) {
            // A step's counts cover only its own nodes.
            int slots = tasks.size() == names.size() ? Math.max(1, tasks.get(i)) : 1;
            result.add(names.get(i) + ":" + slots, "Slurm's allocation");
        }
        return result.finish("Slurm's allocation");
    }

    private void add(String entry, String place) {
        String[] words = entry.replaceAll("\\h+", " ")
                .replaceAll(" ?([=:]) ?", "$1")
                .strip()
                .split(" ", -1);
        if (words[0].isEmpty()) return;
        Matcher parts = ENTRY.matcher(words[0]);
        if (!parts.matches()) throw bad(place, words[0], "expected NAME, NAME:SLOTS or [IPV6]:SLOTS");
        int slots = parts.group(4) == null ? 0 : count(parts.group(4), place, words[0]);
        int maxSlots = 0;
        for (String word : List.of(words).subList(1, words.length)) {
            String[] field = word.toLowerCase(Locale.ROOT).replace('-', '_').split("=", 2);
            if (field.length == 2 && field[0].equals("slots") && slots == 0) slots = count(field[1], place, word);
            else if (field.length == 2 && field[0].equals("max_slots") && maxSlots == 0)
                maxSlots = count(field[1], place, word);
            else throw bad(place, word, "a host has its name, and may have one number of slots and one max_slots=N");
        }
        if (slots == 0) slots = Math.max(1, maxSlots);
        String name = parts.group(1) + Objects.requireNonNullElse(parts.group(2), parts.group(3));
        Host host = hosts.merge(
                name.toLowerCase(Locale.ROOT),
                new Host(name, slots, maxSlots == 0 ? JobSpec.MAX_RANKS : maxSlots),
                (old, more) -> new Host(
                        old.name(),
                        old.slots() + more.slots(),
                        Math.min(old.maxSlots() + more.maxSlots(), JobSpec.MAX_RANKS)));
        if (host.slots() > host.maxSlots()) {
            throw bad(place, name, "it has " + host.slots() + " slots, but may have at most " + host.maxSlots());
        }
        if (hosts.size() > MAX_HOSTS) throw bad(place, name, "a job has at most " + MAX_HOSTS + " hosts");
    }

    private static int count(String text, String place, String word) {
        int count = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (count < 1 || count > JobSpec.MAX_RANKS)
            throw bad(place, word, "expected a number of slots from 1 to " + JobSpec.MAX_RANKS);
        return count;
    }

    private List<Host> finish(String place) {
        if (hosts.isEmpty()) throw new IllegalArgumentException(place + " names no host");
        return List.copyOf(hosts.values());
    }

    private static IllegalArgumentException bad(String place, String word, String problem) {
        return new IllegalArgumentException("%s: \"%s\": %s"
                .formatted(place, word.substring(0, Math.min(word.length(), MAX_QUOTED_CHARS)), problem));
    }
}
