package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.Modex;
import io.hocket.ProcessName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/// A modex whose exchange is an allgather of what has changed. Thread-safe.
///
/// A rank's part is one byte, which says whether it has purged since the last exchange, and then its changed
/// attributes: three texts and a value each. A rank that has purged lacks the unchanged ones too, so a second
/// allgather then carries everything.
public final class WorldModex implements Modex {
    static final int MAX_KEY_CHARS = 255;
    static final int MAX_VALUE_BYTES = 1024 * 1024;

    private final ProcessName self;
    private final int size;
    private final Function<byte[], List<byte[]>> allGather;
    private final ReentrantLock exchanging = new ReentrantLock();

    // Guarded by this, which is never held while waiting. A key is a list so that a cold rank links no record method.
    private final List<Map<List<String>, byte[]>> attributes = new ArrayList<>();
    private final Map<List<String>, byte[]> changed = new HashMap<>();
    private long ownBytes;
    private long purges;
    private long purgesMadeGood;

    public WorldModex(ProcessName self, int size, Function<byte[], List<byte[]>> allGather) {
        this.self = self;
        this.size = size;
        this.allGather = allGather;
        for (int rank = 0; rank < size; rank++) attributes.add(new HashMap<>());
    }

    @Override
    public synchronized void set(Key key, byte[] value) {
        List<String> name = nameOf(key);
        if (value.length > MAX_VALUE_BYTES) {
            throw error("the modex value of %s is %d bytes, but the limit is %d. Send large data as a message."
                    .formatted(name, value.length, MAX_VALUE_BYTES));
        }
        byte[] old = own().get(name);
        long total = ownBytes + (old == null ? packedBytes(name, value) : value.length - old.length);
        int limit = ControlGroup.MAX_BYTES / size - Integer.BYTES - 1;
        if (total > limit) {
            throw error(("with %s, this rank's modex attributes would take %d bytes, but the limit in a job of %d is"
                            + " %d. Purge the modex, or send large data as a message.")
                    .formatted(name, total, size, limit));
        }
        byte[] copy = value.clone();
        own().put(name, copy);
        changed.put(name, copy);
        ownBytes = total;
    }

    @Override
    public void exchange() {
        exchanging.lock();
        try {
            if (share(false)) share(true);
        } finally {
            exchanging.unlock();
        }
    }

    /// Runs one allgather, and returns whether some rank has purged. If it fails, the changes wait for the next one.
    private boolean share(boolean everything) {
        Map<List<String>, byte[]> sent;
        long purgesSeen;
        Packer mine = new Packer();
        synchronized (this) {
            sent = new HashMap<>(everything ? own() : changed);
            purgesSeen = purges;
            mine.putByte(purges == purgesMadeGood ? 0 : 1);
        }
        for (Map.Entry<List<String>, byte[]> attribute : sent.entrySet()) {
            for (String part : attribute.getKey()) mine.putText(part);
            mine.putBytes(attribute.getValue());
        }
        List<byte[]> parts = allGather.apply(mine.toBytes());
        synchronized (this) {
            // Arrays are equal by identity, so a value that was set again meanwhile stays.
            changed.entrySet().removeAll(sent.entrySet());
            if (everything) purgesMadeGood = purgesSeen;
            return merge(parts);
        }
    }

    private boolean merge(List<byte[]> parts) {
        boolean purged = false;
        for (int rank = 0; rank < parts.size(); rank++) {
            Unpacker in = new Unpacker(parts.get(rank), "modex data", rank);
            purged |= in.getByte() != 0;
            while (rank != self.rank() && in.hasMore()) {
                attributes.get(rank).put(List.of(in.getText(), in.getText(), in.getText()), in.getBytes());
            }
        }
        return purged;
    }

    @Override
    public synchronized Optional<byte[]> get(ProcessName process, Key key) {
        List<String> name = nameOf(key);
        if (process.job() != self.job() || process.rank() < 0 || process.rank() >= size) {
            return Optional.empty();
        }
        byte[] value = attributes.get(process.rank()).get(name);
        return value == null ? Optional.empty() : Optional.of(value.clone());
    }

    @Override
    public synchronized void purge() {
        for (Map<List<String>, byte[]> ofRank : attributes) ofRank.clear();
        changed.clear();
        ownBytes = 0;
        purges++;
    }

    private Map<List<String>, byte[]> own() {
        return attributes.get(self.rank());
    }

    private List<String> nameOf(Key key) {
        List<String> name = List.of(key.project(), key.framework(), key.name());
        for (String part : name) {
            if (part.length() > MAX_KEY_CHARS) {
                throw error("a part of a modex key has %d characters, but the limit is %d"
                        .formatted(part.length(), MAX_KEY_CHARS));
            }
        }
        return name;
    }

    private static long packedBytes(List<String> name, byte[] value) {
        long bytes = Integer.BYTES + (long) value.length;
        for (String part : name) bytes += Integer.BYTES + (long) Character.BYTES * part.length();
        return bytes;
    }

    private HocketException error(String problem) {
        return new HocketException("rank " + self.rank() + ": " + problem);
    }
}
