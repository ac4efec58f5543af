package io.hocket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BlocksTest {
    @Test
    void countsAloneLieEndToEnd() {
        Blocks blocks = Blocks.of(2, 0, 3_000_000_000L);
        Blocks same = Blocks.at(new long[] {2, 0, 3_000_000_000L}, new long[] {0, 2, 2});
        assertThat(blocks).isEqualTo(same).hasSameHashCodeAs(same).isNotEqualTo(Blocks.of(2, 0, 3));
        assertThat(blocks.size()).isEqualTo(3);
        assertThat(blocks.extent()).isEqualTo(3_000_000_002L);
    }

    @Test
    void theExtentIgnoresEmptyBlocksAndTheOrder() {
        assertThat(Blocks.at(new long[] {2, 0, 1}, new long[] {5, 99, 0}).extent())
                .isEqualTo(7);
        assertThat(Blocks.of().extent()).isZero();
    }

    @Test
    void blocksKeepTheirOwnCopies() {
        long[] counts = {1, 2};
        long[] offsets = {4, 0};
        Blocks blocks = Blocks.at(counts, offsets);
        counts[0] = 9;
        offsets[0] = 9;
        assertThat(blocks.count(0)).isEqualTo(1);
        assertThat(blocks.offset(0)).isEqualTo(4);
    }

    @Test
    void negativeOverflowingAndUnevenBlocksAreRefused() {
        assertThatThrownBy(() -> Blocks.of(1, -2)).hasMessageContaining("rank 1 has count -2");
        assertThatThrownBy(() -> Blocks.at(new long[] {1}, new long[] {-1})).hasMessageContaining("offset -1");
        assertThatThrownBy(() -> Blocks.of(Long.MAX_VALUE, 1)).isInstanceOf(HocketException.class);
        assertThatThrownBy(() -> Blocks.at(new long[2], new long[1])).hasMessageContaining("2 counts but 1 offsets");
    }
}
