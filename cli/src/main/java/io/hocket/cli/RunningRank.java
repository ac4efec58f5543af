package io.hocket.cli;

import io.hocket.core.inspect.StatusPage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// One of the user's ranks on this host, whatever launched it. It is found by its back file, among the descriptors
/// in `/proc`.
record RunningRank(Path backFile, StatusPage status) {
    private static final int MAX_READS = 100;

    /// Returns the ranks by job, the oldest first, and then by rank.
    static List<List<RunningRank>> byJob() throws IOException {
        List<RunningRank> ranks = new ArrayList<>();
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        ProcessHandle.allProcesses().forEach(process -> ranks.addAll(ofProcess(process.pid(), user)));
        ranks.sort(Comparator.comparingLong(rank -> rank.status.startedNanos()));
        return ranks.stream()
                .map(RunningRank::job)
                .distinct()
                .map(job -> ranks.stream()
                        .filter(rank -> rank.job().equals(job))
                        .sorted(Comparator.comparingInt(RunningRank::rank))
                        .toList())
                .toList();
    }

    private static List<RunningRank> ofProcess(long pid, Object user) {
        List<RunningRank> found = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            if (!Files.getAttribute(Path.of("/proc/" + pid), "unix:uid").equals(user)) return found;
            for (Path file : descriptors.toList()) {
                // A rank has its peers' files open too, and its own twice.
                read(file)
                        .filter(page -> page.pid() == pid)
                        .filter(page -> found.stream()
                                .noneMatch(known -> known.status.name().equals(page.name())))
                        .ifPresent(page -> found.add(new RunningRank(file, page)));
            }
        } catch (IOException | UncheckedIOException goneOrNotOurs) {
            // It is no rank of this user's.
        }
        return found;
    }

    private static Optional<StatusPage> read(Path file) {
        try {
            boolean neverNamed = Files.readSymbolicLink(file).toString().matches(".*/#[0-9]+ \\(deleted\\)");
            if (!neverNamed || !Files.isRegularFile(file)) return Optional.empty();
            try (FileChannel channel = FileChannel.open(file)) {
                byte[] last = {};
                for (int reads = 0; reads < MAX_READS; reads++) {
                    byte[] bytes = new byte[StatusPage.BYTES - StatusPage.QUESTION_BYTES];
                    channel.read(ByteBuffer.wrap(bytes), StatusPage.FILE_OFFSET + StatusPage.QUESTION_BYTES);
                    if (Arrays.equals(bytes, last)) break;
                    last = bytes;
                }
                return StatusPage.of(last);
            }
        } catch (IOException closedMeanwhile) {
            return Optional.empty();
        }
    }

    String job() {
        return Long.toHexString(status.name().job());
    }

    int rank() {
        return status.name().rank();
    }

    /// Returns whether a signal or a native debugger has stopped the process.
    boolean isStopped() {
        try {
            String stat = Files.readString(Path.of("/proc/" + status.pid() + "/stat"));
            return Character.toUpperCase(stat.charAt(stat.lastIndexOf(')') + 2)) == 'T';
        } catch (IOException gone) {
            return false;
        }
    }

    /// Asks the rank to write its stacks to a descriptor of this process, or with -1 takes the question back.
    void ask(int descriptor) throws IOException {
        if (read(backFile).filter(page -> page.name().equals(status.name())).isEmpty()) return;
        long question = descriptor < 0 ? 0 : ProcessHandle.current().pid() << Integer.SIZE | descriptor;
        try (FileChannel channel = FileChannel.open(backFile, StandardOpenOption.WRITE)) {
            channel.write(word().putLong(0, question), StatusPage.FILE_OFFSET);
        }
    }

    /// Returns whether the rank is still there and has yet to answer.
    boolean isAsked() {
        ByteBuffer question = word();
        try (FileChannel channel = FileChannel.open(backFile)) {
            channel.read(question, StatusPage.FILE_OFFSET);
            return question.getLong(0) != 0;
        } catch (IOException gone) {
            return false;
        }
    }

    private static ByteBuffer word() {
        return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    }
}
