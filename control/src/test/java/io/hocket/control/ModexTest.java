package io.hocket.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.Modex;
import io.hocket.ProcessName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class ModexTest {
    @RegisterExtension
    static final Ranks RANKS = new Ranks();

    private static final Modex.Key KEY = new Modex.Key("app", "grid", "port\ud800");

    private static ProcessName name(ControlPlane plane, int rank) {
        return new ProcessName(plane.self().job(), rank);
    }

    @Test
    void peersSeeCopiesOfValuesAsOfTheLastExchange() throws Exception {
        RANKS.run(3, (plane, rank) -> {
            Modex modex = plane.newModex();
            int next = (rank + 1) % 3;
            byte[] value = {(byte) rank};
            modex.set(KEY, value);
            value[0] = 99;
            assertThat(modex.get(name(plane, next), KEY)).isEmpty();
            modex.exchange();
            modex.set(KEY, new byte[0]);
            modex.get(name(plane, next), KEY).orElseThrow()[0] = 98;
            assertThat(modex.get(name(plane, next), KEY)).hasValue(new byte[] {(byte) next});
            assertThat(modex.get(plane.self(), KEY)).hasValue(new byte[0]);
            modex.exchange();
            assertThat(modex.get(name(plane, next), KEY)).hasValue(new byte[0]);
            assertThat(modex.get(name(plane, next), new Modex.Key("ap", "pgrid", KEY.name())))
                    .isEmpty();
            assertThat(modex.get(name(plane, 3), KEY)).isEmpty();
            assertThat(modex.get(new ProcessName(plane.self().job() + 1, 0), KEY))
                    .isEmpty();
        });
    }

    @Test
    void anExchangeSendsOnlyWhatChanged() throws Exception {
        RANKS.run(2, (plane, rank) -> {
            if (rank == 0) {
                Modex modex = plane.newModex();
                modex.set(KEY, new byte[1000]);
                modex.exchange();
                modex.exchange();
                return;
            }
            Call exchange = new Call(Call.Kind.MODEX_EXCHANGE, Tag.WIREUP, 0);
            assertThat(plane.world().run(exchange, new byte[1]).getFirst()).hasSizeGreaterThan(1000);
            assertThat(plane.world().run(exchange, new byte[1]).getFirst()).hasSize(1);
        });
    }

    @Test
    void aPurgeIsLocalToOneRankAndOneModexUntilTheNextExchange() throws Exception {
        RANKS.run(2, (plane, rank) -> {
            Modex purged = plane.newModex();
            Modex other = plane.newModex();
            for (Modex modex : List.of(purged, other)) {
                modex.set(KEY, new byte[] {(byte) rank});
                modex.exchange();
            }
            if (rank == 1) purged.purge();
            assertThat(purged.get(name(plane, 0), KEY).isPresent()).isEqualTo(rank == 0);
            assertThat(other.get(name(plane, 0), KEY)).isPresent();
            purged.exchange();
            assertThat(purged.get(name(plane, 0), KEY)).hasValue(new byte[] {0});
            assertThat(purged.get(name(plane, 1), KEY).isPresent()).isEqualTo(rank == 0);
        });
    }

    @Test
    void anExchangeThatMeetsABarrierFailsOnBothSidesAndLosesNothing() throws Exception {
        RANKS.run(2, (plane, rank) -> {
            Modex modex = plane.newModex();
            modex.set(KEY, new byte[] {4});
            assertThatThrownBy(rank == 0 ? () -> plane.world().barrier(Tag.WIREUP) : modex::exchange)
                    .hasMessageContainingAll("rank 0 is in a barrier", "rank 1 is in a modex exchange");
            modex.exchange();
            assertThat(modex.get(name(plane, 1), KEY)).hasValue(new byte[] {4});
        });
    }

    @Test
    void limitsAreRefusedWhenSetting() {
        try (ControlPlane plane = RANKS.connect(Ranks.newJob(), 0, 32)) {
            Modex modex = plane.newModex();
            byte[] largest = new byte[WorldModex.MAX_VALUE_BYTES];
            assertThatThrownBy(() -> modex.set(KEY, new byte[largest.length + 1]))
                    .hasMessageContaining("1048577 bytes, but the limit is 1048576");
            assertThatThrownBy(() -> modex.set(new Modex.Key("a".repeat(256), "", ""), largest))
                    .hasMessageContaining("256 characters");
            for (int i = 0; i < 3; i++) modex.set(KEY, largest);
            Modex.Key second = new Modex.Key("", "", "");
            assertThatThrownBy(() -> modex.set(second, largest)).hasMessageContaining("in a job of 32 is 2097147");
            modex.purge();
            modex.set(second, largest);
            assertThat(modex.get(plane.self(), second)).isPresent();
        }
    }
}
