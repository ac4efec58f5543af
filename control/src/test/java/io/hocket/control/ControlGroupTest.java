package io.hocket.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ControlGroupTest {
    @RegisterExtension
    static final Ranks RANKS = new Ranks();

    private static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 64})
    void collectivesDeliverOnEveryTag(int size) throws Exception {
        RANKS.run(size, (plane, rank) -> {
            ControlGroup world = plane.world();
            assertThat(List.of(world.rank(), world.size())).containsExactly(rank, size);
            for (Tag tag : Tag.values()) {
                int root = List.of(Tag.values()).indexOf(tag) % size;
                assertThat(world.xcast(tag, root, rank == root ? bytes(root, 99) : null))
                        .isEqualTo(bytes(root, 99));
                List<byte[]> all = world.allGather(tag, bytes(rank, rank));
                assertThat(all).hasSize(size);
                for (int i = 0; i < size; i++) assertThat(all.get(i)).isEqualTo(bytes(i, i));
            }
        });
    }

    @Test
    void aBarrierWaitsForTheLastRank() throws Exception {
        AtomicInteger arrived = new AtomicInteger();
        RANKS.run(3, (plane, rank) -> {
            for (int round = 0; round < 3; round++) {
                if (rank == round) Thread.sleep(50);
                arrived.incrementAndGet();
                plane.world().barrier(Tag.WIREUP);
                assertThat(arrived.get()).isGreaterThanOrEqualTo(3 * (round + 1));
            }
        });
    }

    @Test
    void messagesOfEveryLengthAroundAFrameArrive() throws Exception {
        RANKS.run(2, (plane, rank) -> {
            for (int length = 8100; length < 8200; length++) {
                assertThat(plane.world().xcast(Tag.WIREUP, 1, bytes(length, length)))
                        .isEqualTo(bytes(length, length));
            }
        });
    }

    @Test
    void theLargestMessageArrivesAndALargerOneIsRefused() throws Exception {
        byte[] largest = bytes(1, ControlGroup.MAX_BYTES);
        RANKS.run(2, (plane, rank) -> {
            ControlGroup world = plane.world();
            assertThat(Arrays.mismatch(world.xcast(Tag.WIREUP, 1, largest), largest))
                    .isEqualTo(-1);
            assertThatThrownBy(() -> world.allGather(Tag.WIREUP, new byte[ControlGroup.MAX_BYTES + 1]))
                    .hasMessageContaining("67108865 bytes, but the limit is 67108864");
            assertThatThrownBy(() -> world.allGather(Tag.WIREUP, rank == 0 ? largest : new byte[1]))
                    .hasMessageContaining("67108873 bytes, but the limit is 67108864");
            world.barrier(Tag.WIREUP);
        });
    }

    @Test
    void manyGroupsLeaveNothingBehind() throws Exception {
        RANKS.run(2, (plane, rank) -> {
            for (int round = 0; round < 20_000; round++) {
                // Keys are reused at once, with another leader.
                int leader = round % 2;
                ControlGroup group = plane.group(1 + round / 3, new int[] {leader, 1 - leader});
                byte[] mine = {(byte) round, (byte) rank};
                assertThat(group.allGather(Tag.COMM_CID, mine).getFirst()).containsExactly(round, leader);
                group.barrier(Tag.COLL_BACK_FILE_CREATED);
            }
            assertThat(plane.pendingMessages()).isZero();
        });
    }

    @Test
    void aMessageWaitsForItsGroupToBeMade() throws Exception {
        RANKS.run(3, (plane, rank) -> {
            if (rank == 2) {
                plane.group(7, new int[] {0, 2}).xcast(Tag.COMM_CID, 1, new byte[] {42});
                return;
            }
            // Rank 0 drains its streams in another group's calls, while rank 2's call arrives.
            ControlGroup pair = plane.group(8, new int[] {0, 1});
            for (int round = 0; round < 20; round++) {
                Thread.sleep(10);
                pair.barrier(Tag.COMM_CID);
            }
            if (rank == 0) {
                assertThat(plane.group(7, new int[] {0, 2}).xcast(Tag.COMM_CID, 1, null))
                        .containsExactly(42);
            }
        });
    }

    @Test
    void virtualThreadsUseGroupsAtOnceWithLargeMessagesBothWays() throws Exception {
        RANKS.run(3, (plane, rank) -> {
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> results = new ArrayList<>();
                for (int i = 1; i <= 12; i++) {
                    int key = i;
                    int[] members = {key % 3, (key + 1) % 3, (key + 2) % 3};
                    results.add(threads.submit(() -> {
                        List<byte[]> all =
                                plane.group(key, members).allGather(Tag.COMM_CID, bytes(3L * key + rank, 100_000));
                        for (int m = 0; m < 3; m++) {
                            assertThat(all.get(m)).isEqualTo(bytes(3L * key + members[m], 100_000));
                        }
                    }));
                }
                for (Future<?> result : results) result.get();
            }
        });
    }

    @Test
    void ranksThatDisagreeAllLearnBothSidesAndStayInStep() throws Exception {
        RANKS.run(3, (plane, rank) -> {
            ControlGroup world = plane.world();
            assertThatThrownBy(() -> world.barrier(rank == 2 ? Tag.COMM_CID : Tag.WIREUP))
                    .hasMessageContaining("rank 0 is in a barrier on WIREUP, but rank 2 is in a barrier on COMM_CID");
            assertThatThrownBy(() -> world.xcast(Tag.WIREUP, rank, new byte[1]))
                    .hasMessageContainingAll("an xcast from rank 0", "an xcast from rank 1");
            assertThat(world.xcast(Tag.WIREUP, 2, new byte[] {(byte) rank})).containsExactly(2);
        });
    }

    @Test
    void badArgumentsAreRefusedLocally() {
        try (ControlPlane plane = RANKS.connect(Ranks.newJob(), 0, 3)) {
            assertThatThrownBy(() -> plane.group(0, new int[] {0})).hasMessageContaining("the world's");
            assertThatThrownBy(() -> plane.group(1, new int[] {0, 3})).hasMessageContaining("a job of 3");
            assertThatThrownBy(() -> plane.group(1, new int[] {0, 1, 1})).hasMessageContaining("rank 1 twice");
            assertThatThrownBy(() -> plane.group(1, new int[] {1, 2})).hasMessageContaining("lacks this rank");
            assertThatThrownBy(() -> plane.world().xcast(Tag.WIREUP, 3, null)).hasMessageContaining("no root 3");
            assertThatThrownBy(() -> plane.world().xcast(Tag.WIREUP, 0, null)).isInstanceOf(HocketException.class);
        }
    }
}
