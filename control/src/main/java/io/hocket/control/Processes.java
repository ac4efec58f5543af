package io.hocket.control;

import io.hocket.HocketException;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.ProcessTable;
import io.hocket.core.os.Place;
import java.util.List;
import java.util.Optional;

/// The process table of a job. Thread-safe.
///
/// A packed record holds the job, the rank, the pid, the host name and the architecture. Whether a process is local
/// depends on who asks, so that is not sent.
public final class Processes implements ProcessTable {

    private final ProcessName self;
    private final ProcessInfo[] rows;

    private Processes(ProcessName self, ProcessInfo[] rows) {
        this.self = self;
        this.rows = rows;
    }

    /// Returns what this process tells the others of itself.
    public static byte[] ownRecord(ProcessName self) {
        return pack(new ProcessInfo(
                self,
                Place.HOST_NAME,
                System.getProperty("os.arch"),
                ProcessHandle.current().pid(),
                true));
    }

    /// Makes the table from every rank's [#ownRecord]. No process is local so far.
    public static Processes of(ProcessName self, List<byte[]> records) {
        ProcessInfo[] rows = new ProcessInfo[records.size()];
        for (int rank = 0; rank < rows.length; rank++) {
            rows[rank] = unpack(records.get(rank), new ProcessName(self.job(), rank));
        }

        return new Processes(self, rows);
    }

    /// Records that this process can reach a rank through shared memory.
    public synchronized void markLocal(int worldRank) {
        if (!isRank(worldRank)) {
            throw new HocketException("there is no rank %d in a job of %d".formatted(worldRank, rows.length));
        }
        ProcessInfo row = rows[worldRank];
        rows[worldRank] = new ProcessInfo(row.name(), row.host(), row.architecture(), row.pid(), true);
    }

    @Override
    public synchronized ProcessInfo self() {
        return rows[self.rank()];
    }

    @Override
    public synchronized List<ProcessInfo> world() {
        return List.of(rows);
    }

    @Override
    public List<ProcessInfo> all() {
        return world();
    }

    @Override
    public synchronized Optional<ProcessInfo> find(ProcessName name) {
        return name.job() == self.job() && isRank(name.rank()) ? Optional.of(rows[name.rank()]) : Optional.empty();
    }

    private boolean isRank(int rank) {
        return rank >= 0 && rank < rows.length;
    }

    static byte[] pack(ProcessInfo process) {
        return new Packer()
                .putLong(process.name().job())
                .putInt(process.name().rank())
                .putLong(process.pid())
                .putText(process.host())
                .putText(process.architecture())
                .toBytes();
    }

    static ProcessInfo unpack(byte[] bytes, ProcessName sender) {
        Unpacker in = new Unpacker(bytes, "process record", sender.rank());
        ProcessName name = new ProcessName(in.getLong(), in.getInt());
        if (name.job() != sender.job() || name.rank() != sender.rank()) throw in.malformed("it names " + name);
        long pid = in.getLong();
        ProcessInfo process =
                new ProcessInfo(name, in.getText().intern(), in.getText().intern(), pid, false);
        in.finish();
        return process;
    }
}
