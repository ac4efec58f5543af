package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.SharedBlock;
import io.hocket.core.transport.TransportProvider;
import io.hocket.transport.shm.ShmProvider;
import org.junit.jupiter.api.Test;

class ShmTransportTest extends TransportContract {
    @Override
    TransportProvider provider() {
        return new ShmProvider();
    }

    @Test
    void aMissingFolderIsNamedWithItsSetting() {
        System.setProperty("hocket.shm.folder", "/no/such/folder");
        try {
            assertThatThrownBy(() -> open(2))
                    .isInstanceOf(HocketException.class)
                    .hasMessageContainingAll("/no/such/folder", "No such file", "hocket.shm.folder");
        } finally {
            System.clearProperty("hocket.shm.folder");
        }
    }

    @Test
    void sharedBlocksAreReachedAndComeBackAsZeros() {
        Pair pair = connect(open(2), open(2));
        for (long bytes : new long[] {8, 1 << 20, 100 << 20, 8}) {
            SharedBlock block = pair.sender().allocate(bytes);
            long last = pair.in().reach(block.location() + bytes - 8, 8);
            assertThat(Native.getLong(last)).isZero();
            Native.putLong(block.address() + bytes - 8, bytes);
            assertThat(Native.getLong(last)).isEqualTo(bytes);
            block.release();
        }
    }

    @Test
    void releasingAFrameRingsItsSender() {
        Pair pair = connect(open(2), open(2));
        trySend(pair.out(), 1, 8);
        pair.sender().doorbell().arm();
        expect(pair, 1, 8);
        assertThat(pair.sender().doorbell().sleep(50_000_000_000L)).isTrue();
    }

    @Test
    void aSenderClosesAtOnceAndCannotBeAttachedAfterwards() {
        Pair pair = connect(open(2), open(2));
        trySend(pair.out(), 3, 2048);
        pair.sender().announceLeaving();
        byte[] address = pair.sender().address();
        pair.sender().close();

        assertThat(pair.in().isLeaving()).isTrue();
        expect(pair, 3, 2048);
        assertThat(open(2).connect(address)).isEmpty();
    }
}
