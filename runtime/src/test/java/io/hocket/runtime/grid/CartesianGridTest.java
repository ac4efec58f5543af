package io.hocket.runtime.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.Span;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CartesianGridTest {
    private static final int SIZE = 6;

    private final List<String> calls = new ArrayList<>();

    /// What rank 2 asks for, if it differs from the rest.
    private String dissent = "";

    /// Stands for rank 4 of 6, and records its collective calls.
    private final Comm comm = (Comm) Proxy.newProxyInstance(
            Comm.class.getClassLoader(), new Class<?>[] {Comm.class}, (InvocationHandler) this::answer);

    private Object answer(Object self, Method method, Object[] args) {
        String name = method.getName();
        if (name.equals("rank")) return 4;
        if (name.equals("size")) return SIZE;
        calls.add(name.equals("split") ? "split " + args[0] + " " + args[1] : name);
        return switch (name) {
            case "allReduce" -> Math.max((Long) args[0], dissent.length());
            case "allGather" -> gather(((Span) args[0]).segment().orElseThrow(), (Span) args[1]);
            default -> self;
        };
    }

    private Object gather(MemorySegment mine, Span all) {
        MemorySegment other = MemorySegment.ofArray(dissent.getBytes(StandardCharsets.US_ASCII));
        for (int rank = 0; rank < SIZE; rank++) {
            MemorySegment part = rank == 2 && !dissent.isEmpty() ? other : mine;
            all.segment().orElseThrow().asSlice(rank * mine.byteSize()).copyFrom(part);
        }
        return null;
    }

    @Test
    void aGridDuplicatesItsParentAndASubgridSplitsIt() {
        try (Grid grid = CartesianGrid.create(comm, new int[] {2, 0}, new boolean[] {false, true})) {
            assertThat(grid.dimensions()).containsExactly(2, 3);
            assertThat(grid.coordinates()).containsExactly(1, 1);
            assertThat(grid.shift(1, 2)).isEqualTo(new Grid.Shift(5, 3));
            assertThat(grid.subgrid(false, true).dimensions()).containsExactly(3);
        }
        assertThat(calls).containsSubsequence("duplicate", "split 3 4", "close");
    }

    @Test
    void badArgumentsAreRefusedBeforeAnyCollective() {
        assertThatThrownBy(() -> CartesianGrid.create(comm, new int[] {4, 0}, new boolean[2]))
                .hasMessageContaining("cannot hold exactly 6 ranks");
        assertThat(calls).isEmpty();
    }

    @Test
    void ranksThatDisagreeSeeBothSidesAndMakeNoCommunicator() {
        dissent = "the grid [6] (periodic [true])";
        assertThatThrownBy(() -> CartesianGrid.create(comm, new int[2], new boolean[2]))
                .hasMessageEndingWith(
                        "rank 0 asks for the grid [3, 2] (periodic [false, false]), but rank 2 asks for " + dissent);
        assertThat(calls).doesNotContain("duplicate");
    }
}
