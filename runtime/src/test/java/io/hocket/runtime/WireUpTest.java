package io.hocket.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.control.Processes;
import io.hocket.control.Seat;
import io.hocket.core.net.Network;
import io.hocket.core.os.Place;
import io.hocket.runtime.launch.Membership;
import io.hocket.spawnd.client.Fields;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Runs one real rank's wire-up, with a launcher that makes up the other ranks.
class WireUpTest {
    private static final int JOB = 7;

    @BeforeAll
    static void stayOnThisHost() {
        System.setProperty(Network.INTERFACE.name(), "lo");
    }

    /// docs/network.md quotes these.
    @Test
    void costsAtAThousandHostsOf64Ranks() throws IOException {
        long heapBefore = heapInUse();
        long socketsBefore = sockets();
        MadeUpJob launcher = new MadeUpJob(1024 * 64, 64, -1);

        try (JoinedJob job = WireUp.join(launcher)) {
            long heapBytes = heapInUse() - heapBefore;
            System.out.printf("WireUpTest: %d bytes of heap, rounds of %s bytes%n", heapBytes, launcher.roundBytes);
            assertThat(job.processes().world()).filteredOn(ProcessInfo::local).hasSize(64);
            assertThat(launcher.roundBytes).hasSize(3).allMatch(bytes -> bytes < 12 << 20);
            assertThat(heapBytes).isLessThan(72 << 20);
            assertThat(sockets() - socketsBefore).isBetween(2L, 3L); // The JDK keeps one from its first use of any.
        }
    }

    @Test
    void aRankThatCannotAttachAPeerOfItsPlaceUsesTheNetwork() {
        MadeUpJob launcher = new MadeUpJob(2, 2, 1);

        try (JoinedJob job = WireUp.join(launcher)) {
            assertThat(job.processes().world()).map(ProcessInfo::local).containsExactly(true, false);
            assertThat(launcher.roundBytes).hasSize(4);
        }
    }

    private static long heapInUse() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static long sockets() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            long count = 0;
            for (Path descriptor : descriptors.toList()) {
                if (Files.exists(descriptor)
                        && Files.readSymbolicLink(descriptor).toString().startsWith("socket:")) count++;
            }
            return count;
        }
    }

    /// The other ranks say what rank 0 says, but for their names, places and endpoints.
    private static final class MadeUpJob implements Membership {
        final List<Long> roundBytes = new ArrayList<>();

        private final int size;
        private final int ranksPerHost;
        private final int unattachable;

        MadeUpJob(int size, int ranksPerHost, int unattachable) {
            this.size = size;
            this.ranksPerHost = ranksPerHost;
            this.unattachable = unattachable;
        }

        @Override
        public List<byte[]> exchange(byte[] mine) {
            List<byte[]> all = new ArrayList<>(List.of(mine));
            for (int rank = 1; rank < size; rank++) all.add(partOf(rank, new Fields.Reader(mine)));
            roundBytes.add(all.stream().mapToLong(part -> part.length).sum());
            return all;
        }

        private byte[] partOf(int rank, Fields.Reader mine) {
            long place = Place.here() + rank / ranksPerHost;
            Fields.Writer part = new Fields.Writer();
            if (roundBytes.isEmpty()) return part.putLong(place).toBytes();
            if (roundBytes.size() == 1) {
                mine.getBytes();
                part.putBytes(Processes.ownRecord(new ProcessName(JOB, rank)));
            }
            part.putLong(mine.getLong());
            Transports.Parts address = Transports.Parts.of(mine.getBytes());
            if (rank == unattachable) address.local()[address.local().length - 1]++;
            if (address.network().length > 0) ByteBuffer.wrap(address.network()).putLong(rank);
            return part.putBytes(new Fields.Writer()
                            .putLong(place)
                            .putBytes(address.local())
                            .putBytes(address.network())
                            .toBytes())
                    .toBytes();
        }

        @Override
        public ProcessName name() {
            return new ProcessName(JOB, 0);
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Optional<Seat> seat() {
            return Optional.empty();
        }

        @Override
        public void fail(Throwable cause) {}

        @Override
        public void leave() {}
    }
}
