package io.hocket.runtime.grid;

import static io.hocket.Messages.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Grid.Shift;
import java.util.Arrays;
import java.util.Comparator;
import org.junit.jupiter.api.Test;

class GeometryTest {
    private final Geometry box = Geometry.of(24, new int[] {2, 3, 4}, new boolean[] {false, true, false});

    private static int[] filled(int size, int... dimensions) {
        return Geometry.of(size, dimensions, new boolean[dimensions.length]).dimensions();
    }

    @Test
    void zerosAreFilledAsEvenlyAsPossible() {
        assertThat(filled(6, 0, 0)).containsExactly(3, 2);
        assertThat(filled(7, 0, 0)).containsExactly(7, 1);
        assertThat(filled(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(filled(72, 0, 0)).containsExactly(9, 8);
        assertThat(filled(16, 0, 0, 0)).containsExactly(4, 2, 2);
        assertThat(filled(360, 0, 0, 0)).containsExactly(9, 8, 5);
        assertThat(filled(1, 0, 0)).containsExactly(1, 1);
        assertThat(filled(1)).isEmpty();
    }

    @Test
    void filledDimensionsMultiplyToTheSizeAndDescend() {
        for (int size = 1; size <= 1024; size++) {
            for (int axes = 1; axes <= 5; axes++) {
                int[] dimensions = filled(size, new int[axes]);
                assertThat(Arrays.stream(dimensions).reduce(1, (a, b) -> a * b)).isEqualTo(size);
                assertThat(dimensions).isSortedAccordingTo(Comparator.reverseOrder());
            }
        }
    }

    @Test
    void dimensionsThatDoNotFitAreRefused() {
        for (int[] bad : new int[][] {{0, 3, 0}, {2, 2}, {-2, -4}, {65536, 65536, 8}, {}}) {
            assertThatThrownBy(() -> filled(8, bad))
                    .hasMessageContaining(Arrays.toString(bad) + " cannot hold exactly 8 ranks");
        }
        assertThatThrownBy(() -> Geometry.of(4, new int[2], new boolean[1]))
                .hasMessageContaining("2 dimensions but 1 periodic");
    }

    @Test
    void theLastAxisRunsFastestAndOnlyPeriodicAxesWrap() {
        assertThat(box.coordinates(17)).containsExactly(1, 1, 1);
        for (int rank = 0; rank < 24; rank++)
            assertThat(box.rankAt(box.coordinates(rank))).isEqualTo(rank);
        assertThat(box.rankAt(new int[] {0, -1, 0})).isEqualTo(8);
        assertThatThrownBy(() -> box.rankAt(new int[] {0, 0, 4})).hasMessageContaining("axis 2 does not wrap");
        assertThatThrownBy(() -> box.rankAt(new int[2])).hasMessageContaining("needs 3 coordinates");
        assertThatThrownBy(() -> box.coordinates(24)).hasMessageContaining("no rank 24");
    }

    @Test
    void shiftsStopAtEdgesOrWrapAtAnyDistance() {
        assertThat(box.shift(0, 2, 1)).isEqualTo(new Shift(NO_RANK, 1));
        assertThat(box.shift(0, 0, -1)).isEqualTo(new Shift(12, NO_RANK));
        assertThat(box.shift(0, 1, 1)).isEqualTo(new Shift(8, 4));
        assertThat(box.shift(5, 0, 0)).isEqualTo(new Shift(5, 5));
        assertThat(box.shift(8, 1, Integer.MAX_VALUE)).isEqualTo(box.shift(8, 1, 1));
        assertThat(box.shift(8, 1, Integer.MIN_VALUE)).isEqualTo(box.shift(8, 1, 1));
        assertThatThrownBy(() -> box.shift(0, 3, 1)).hasMessageContaining("no axis 3");
    }

    @Test
    void aSubgridKeepsItsAxesAndTheirPeriods() {
        boolean[] keep = {false, true, true};
        assertThat(box.keeping(keep)).hasToString("[3, 4] (periodic [true, false])");
        assertThat(box.subgridOrigin(17, keep)).isEqualTo(12);
        assertThat(box.keeping(new boolean[3]).coordinates(0)).isEmpty();
        assertThatThrownBy(() -> box.keeping(new boolean[2])).hasMessageContaining("needs 3 flags");
    }
}
