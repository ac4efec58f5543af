package io.hocket.transport.shm;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.os.Linux;
import io.hocket.core.transport.Doorbell;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// A process's back file, mapped by its owner or by a peer.
///
/// The file never has a name, so nothing can be left behind. Peers open it through the owner's `/proc/PID/fd`, which
/// only the same user may do.
final class BackFile implements AutoCloseable {
    private static final long FIRST_HEAP_MAPPING_BYTES = 16 << 20;

    private record Mapping(long address, long bytes) {}

    private final int descriptor;
    private final Layout layout;
    private final long base;
    private final String place;
    private final List<Mapping> mappings = new ArrayList<>();
    private byte @Nullable [] address;
    private volatile Mapping heap = new Mapping(0, 0);

    private BackFile(int descriptor, Layout layout, String place) throws IOException {
        this.descriptor = descriptor;
        this.layout = layout;
        this.place = place;
        this.base = map(0, layout.heapAt()).address();
    }

    static BackFile create(Path folder, Layout layout) {
        int descriptor = -1;
        try {
            descriptor = Linux.createUnnamedFile(folder);
            Linux.reserve(descriptor, 0, layout.ringsAt());
            Linux.holdFile(descriptor);
            BackFile file = new BackFile(descriptor, layout, folder.toString());
            long token = ThreadLocalRandom.current().nextLong()
                    ^ ProcessHandle.current().pid() << 32;
            Native.putLong(file.base + Layout.TOKEN_OFFSET, token);
            layout.write(file.base);
            Native.putLongRelease(file.base + Layout.VERSION_OFFSET, Layout.VERSION);
            return file;
        } catch (IOException e) {
            if (descriptor >= 0) Linux.closeFile(descriptor);
            throw noRoom(layout.ringsAt(), "a back file", folder.toString(), e);
        }
    }

    /// Returns what a peer needs to attach: the process, the descriptor, the file's inode and the token.
    byte[] address() {
        if (address == null) address = describe();
        return address;
    }

    private byte[] describe() {
        try {
            long pid = ProcessHandle.current().pid();
            return ByteBuffer.allocate(4 * Long.BYTES)
                    .putLong(pid)
                    .putLong(descriptor)
                    .putLong(inode(pathOf(pid, descriptor)))
                    .putLong(token())
                    .array();
        } catch (IOException e) {
            throw new HocketException("shared memory needs /proc, which cannot be read: " + e, e);
        }
    }

    /// Maps a peer's file, or returns nothing if it is not to be had here: on another host, or in another container,
    /// the same process id and descriptor mean something else.
    static Optional<BackFile> attach(byte[] address) {
        ByteBuffer fields = ByteBuffer.wrap(address);
        Path path = pathOf(fields.getLong(), fields.getLong());
        try {
            if (inode(path) != fields.getLong() || !Files.isRegularFile(path) || Files.size(path) < Linux.PAGE_BYTES) {
                return Optional.empty();
            }
        } catch (IOException e) {
            return Optional.empty();
        }
        int descriptor = -1;
        try {
            descriptor = Linux.openFile(path);
            long header = Linux.map(descriptor, 0, Linux.PAGE_BYTES);
            boolean genuine = Native.getLongAcquire(header + Layout.VERSION_OFFSET) == Layout.VERSION
                    && Native.getLong(header + Layout.TOKEN_OFFSET) == fields.getLong();
            Layout layout = Layout.read(header);
            Linux.unmap(header, Linux.PAGE_BYTES);
            if (genuine) return Optional.of(new BackFile(descriptor, layout, path.toString()));
            Linux.closeFile(descriptor);
            return Optional.empty();
        } catch (IOException e) {
            if (descriptor >= 0) Linux.closeFile(descriptor);
            else if (!Files.exists(path)) return Optional.empty(); // Its owner has just gone.
            throw new HocketException("cannot attach the back file %s: %s".formatted(path, e.getMessage()), e);
        }
    }

    private static Path pathOf(long pid, long descriptor) {
        return Path.of("/proc/" + pid + "/fd/" + descriptor);
    }

    private static long inode(Path path) throws IOException {
        return (Long) Files.getAttribute(path, "unix:ino");
    }

    Layout layout() {
        return layout;
    }

    /// Returns the address of the file's first byte.
    long base() {
        return base;
    }

    long token() {
        return Native.getLong(base + Layout.TOKEN_OFFSET);
    }

    /// For a peer's file.
    boolean ownerLives() {
        return Linux.isHeld(descriptor);
    }

    Doorbell doorbell() {
        return new Doorbell(base + Layout.DOORBELL_OFFSET);
    }

    /// Reserves a range before its first use, because touching a sparse file on a full tmpfs crashes the JVM.
    void reserve(long offset, long bytes, String purpose) {
        try {
            Linux.reserve(descriptor, offset, bytes);
        } catch (IOException e) {
            throw noRoom(bytes, purpose, place, e);
        }
    }

    void unreserve(long offset, long bytes) {
        try {
            Linux.unreserve(descriptor, offset, bytes);
        } catch (IOException e) {
            throw new HocketException("cannot free shared memory in %s: %s".formatted(place, e.getMessage()), e);
        }
    }

    private static HocketException noRoom(long bytes, String purpose, String place, IOException cause) {
        return new HocketException(
                "cannot reserve %d bytes for %s in %s: %s. Make room there, or set %s to another tmpfs"
                        .formatted(bytes, purpose, place, cause.getMessage(), ShmProvider.FOLDER.name()),
                cause);
    }

    /// Returns the address of a range of the heap.
    long heapAddress(long location, long bytes) {
        Mapping current = heap;
        return (location + bytes <= current.bytes() ? current : growHeap(location + bytes)).address() + location;
    }

    /// Maps the heap again at a larger size. Earlier mappings stay, since their addresses are in use.
    private synchronized Mapping growHeap(long bytes) {
        try {
            if (bytes > heap.bytes()) {
                heap = map(layout.heapAt(), Math.max(FIRST_HEAP_MAPPING_BYTES, 4 * Long.highestOneBit(bytes)));
            }
            return heap;
        } catch (IOException e) {
            throw new HocketException("cannot map %d bytes of %s: %s".formatted(bytes, place, e.getMessage()), e);
        }
    }

    private Mapping map(long offset, long bytes) throws IOException {
        Mapping mapping = new Mapping(Linux.map(descriptor, offset, bytes), bytes);
        mappings.add(mapping);
        return mapping;
    }

    @Override
    public synchronized void close() {
        for (Mapping mapping : mappings) Linux.unmap(mapping.address(), mapping.bytes());
        Linux.closeFile(descriptor);
    }
}
