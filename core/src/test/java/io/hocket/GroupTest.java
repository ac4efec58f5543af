package io.hocket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupTest {
    private static Group group(int... ranks) {
        return new Group(
                Arrays.stream(ranks).mapToObj(rank -> new ProcessName(1, rank)).toList());
    }

    @Test
    void setOperationsKeepTheFirstGroupsOrder() {
        Group first = group(4, 0, 2, 7);
        Group second = group(9, 2, 4, 1);
        assertThat(first.union(second)).isEqualTo(group(4, 0, 2, 7, 9, 1));
        assertThat(first.intersection(second)).isEqualTo(group(4, 2));
        assertThat(first.difference(second)).isEqualTo(group(0, 7));
        assertThat(first.difference(first).size()).isZero();
    }

    @Test
    void includeAndExcludeTakeRanksWithinTheGroup() {
        assertThat(group(5, 6, 7).include(2, 0)).isEqualTo(group(7, 5));
        assertThat(group(5, 6, 7).exclude(2, 0)).isEqualTo(group(6));
        assertThat(group(5, 6, 7).exclude()).isEqualTo(group(5, 6, 7));
    }

    @Test
    void aProcessIsFoundByJobAndRank() {
        assertThat(group(5, 6).rankOf(new ProcessName(1, 6))).hasValue(1);
        assertThat(group(5, 6).rankOf(new ProcessName(2, 6))).isEmpty();
    }

    @Test
    void badAndRepeatedRanksAreRefused() {
        assertThatThrownBy(() -> group(1, 1)).hasMessageContaining("twice");
        assertThatThrownBy(() -> group(1, 2).include(0, 0)).hasMessageContaining("twice");
        assertThatThrownBy(() -> group(1, 2).include(2)).hasMessage("there is no rank 2 in a group of 2");
        assertThatThrownBy(() -> group(1, 2).exclude(-1)).isInstanceOf(HocketException.class);
    }

    @Test
    void aGroupKeepsItsOwnCopyOfTheMembers() {
        List<ProcessName> members = new ArrayList<>(group(1, 2).members());
        Group group = new Group(members);
        members.clear();
        assertThat(group).isEqualTo(group(1, 2));
    }
}
