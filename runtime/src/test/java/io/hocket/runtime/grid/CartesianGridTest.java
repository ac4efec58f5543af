package io.hocket.runtime.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Comm;
import io.hocket.Grid;
import io.hocket.HocketException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CartesianGridTest {
    private static final int SIZE = 6;

    private final List<String> calls = new ArrayList<>();

    /// Stands for rank 4 of 6, and records its collective calls.
    private final Comm comm = (Comm) Proxy.newProxyInstance(
            Comm.class.getClassLoader(), new Class<?>[] {Comm.class}, (InvocationHandler) this::answer);

    private Object answer(Object self, Method method, Object[] args) {
        String name = method.getName();
        if (name.equals("rank")) return 4;
        if (name.equals("size")) return SIZE;
        calls.add(name.equals("split") ? "split " + args[0] + " " + args[1] : name);
        return self;
    }

    private Grid create(int[] dimensions, boolean[] periodic) {
        return CartesianGrid.create(comm, dimensions, periodic, (_, request) -> calls.add(request));
    }

    @Test
    void aGridDuplicatesItsParentAndASubgridSplitsIt() {
        try (Grid grid = create(new int[] {2, 0}, new boolean[] {false, true})) {
            assertThat(grid.dimensions()).containsExactly(2, 3);
            assertThat(grid.coordinates()).containsExactly(1, 1);
            assertThat(grid.shift(1, 2)).isEqualTo(new Grid.Shift(5, 3));
            assertThat(grid.subgrid(false, true).dimensions()).containsExactly(3);
        }
        assertThat(calls)
                .containsExactly(
                        "grid [2, 3] (periodic [false, true])",
                        "duplicate",
                        "subgrid, keeping [false, true]",
                        "split 3 4",
                        "close");
    }

    @Test
    void badArgumentsAreRefusedBeforeAnyCollective() {
        assertThatThrownBy(() -> create(new int[] {4, 0}, new boolean[2]))
                .hasMessageContaining("cannot hold exactly 6 ranks");
        assertThat(calls).isEmpty();
    }

    @Test
    void ranksThatDisagreeMakeNoCommunicator() {
        HocketException dissent = new HocketException("the ranks disagree");
        assertThatThrownBy(() -> CartesianGrid.create(comm, new int[2], new boolean[2], (_, _) -> {
                    throw dissent;
                }))
                .isSameAs(dissent);
        assertThat(calls).isEmpty();
    }
}
