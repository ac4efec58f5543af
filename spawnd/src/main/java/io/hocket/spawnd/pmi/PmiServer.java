package io.hocket.spawnd.pmi;

import io.hocket.core.Background;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The PMI of one job on one host. A fence is a round of the job's exchange, in which each rank's part is what it has
/// put, so every host ends up with all values and answers a get by itself.
public final class PmiServer implements AutoCloseable {
    static final String MAPPING_KEY = "PMI_process_mapping";

    /// Takes a rank's notes to its supervisor.
    public interface Reports {
        void reported(int rank, Note note);
    }

    final String jobName;
    final int size;
    final Map<String, String> values = new ConcurrentHashMap<>();

    private final Reports reports;
    private final Map<String, String> hostValues = new HashMap<>();
    private final Map<Path, ServerSocketChannel> listeners = new HashMap<>();
    private long fences;
    private boolean fencing;
    private boolean closed;

    public PmiServer(long job, int[] hostOfRank, Reports reports) {
        this.jobName = "hocket-" + Long.toHexString(job);
        this.size = hostOfRank.length;
        this.reports = reports;
        ProcessMapping.of(hostOfRank).ifPresent(mapping -> values.put(MAPPING_KEY, mapping));
    }

    /// Returns the variables from which a rank learns its place, apart from `PMI_FD`.
    public Map<String, String> variablesOf(int rank) {
        return Map.of("PMI_RANK", Integer.toString(rank), "PMI_SIZE", Integer.toString(size), "PMI_JOBID", jobName);
    }

    /// Serves the one connection that a rank makes to `socket`.
    ///
    /// @param program the index of the rank's program
    public synchronized void listen(Path socket, int rank, int program) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listeners.put(socket, listener);
        listener.bind(UnixDomainSocketAddress.of(socket));
        Background.start("hocket-pmi", () -> {
            try (SocketChannel channel = listener.accept()) {
                listener.close();
                new PmiSession(this, rank, program, channel).serve();
            } catch (IOException | InterruptedException rankOrJobEnded) {
                // The end of the rank's process says the rest.
            }
        });
    }

    void report(int rank, Note note) {
        reports.reported(rank, note);
    }

    /// @param pairs keys and values in turn
    void fence(int rank, List<String> pairs) throws IOException, InterruptedException {
        long before;
        synchronized (this) {
            before = fences;
            fencing = true;
        }
        report(
                rank,
                new Note(
                        Note.Kind.EXCHANGE,
                        0,
                        new Fields.Writer().putTexts(pairs).toBytes()));
        await(() -> fences != before);
    }

    /// Takes the answer to a round of the exchange, if that round was a fence.
    ///
    /// @throws IllegalArgumentException if not all ranks took it for one
    public synchronized boolean endFence(Note all) {
        if (!fencing) return false;
        for (byte[] part : all.fields().getParts()) {
            List<String> pairs = new Fields.Reader(part).getTexts();
            for (int i = 0; i + 1 < pairs.size(); i += 2) values.put(pairs.get(i), pairs.get(i + 1));
        }
        fencing = false;
        fences++;
        notifyAll();
        return true;
    }

    synchronized void putOnHost(String key, String value) {
        hostValues.put(key, value);
        notifyAll();
    }

    synchronized @Nullable String getOnHost(String key, boolean wait) throws IOException, InterruptedException {
        await(() -> !wait || hostValues.containsKey(key));
        return hostValues.get(key);
    }

    private synchronized void await(BooleanSupplier condition) throws IOException, InterruptedException {
        while (!condition.getAsBoolean()) {
            if (closed) throw new EOFException("the job has ended");
            wait();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        notifyAll();
        for (Map.Entry<Path, ServerSocketChannel> listener : listeners.entrySet()) {
            listener.getValue().close();
            Files.deleteIfExists(listener.getKey());
        }
    }
}
