package io.hocket.system.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What a spawned job is given, and who may spawn.
@Overlaps
class SpawnTest extends DynamicChecks {
    @Check
    void eachParentSpawnsAloneAndBothTogether(Comm world) {
        assertThat(world.parent()).isEmpty();
        try (Comm alone = world.split(world.rank(), 0)) {
            assertSpawns(alone);
        }
        Intercomm children = world.spawn(Child.of(
                3,
                (own, parent) -> tell(
                        parent,
                        own.rank() + "=" + parent.rank() + " of " + parent.size() + " to " + parent.remoteSize())));
        assertThat(children.group()).isEqualTo(world.group());
        assertThat(world.job().processes().all()).hasSize(5);
        assertThat(answer(children)).containsExactly("0=0 of 3 to 2", "1=1 of 3 to 2", "2=2 of 3 to 2");
        assertThat(world.job().processes().all()).hasSize(2);
    }

    private static Launch saying(int ranks, String text) {
        return Child.of(ranks, (world, parent) -> tell(parent, text + world.allReduce(1, Op.SUM)));
    }

    @Check
    void severalProgramsFormOneWorldAndOnlyRankZerosCount(Comm world) {
        Intercomm children = world.rank() == 0 ? world.spawn(saying(1, "a"), saying(2, "b")) : world.spawn();
        assertThat(answer(children)).containsExactly("a3", "b3", "b3");
    }

    @Check
    void argumentsAndVariablesArriveUnchanged(Comm world) {
        for (String text : List.of("", "two words \"'$*\n", "\u00e9\u4e16\ud83d\ude00", "-x".repeat(MIB / 2))) {
            assertThat(answer(world.spawn(saying(1, text)))).containsExactly(text + 1);
        }
        Launch reader = Child.of(1, (own, parent) -> tell(parent, System.getenv("MODE") + System.getenv("HOCKET_TMP")));
        assertThat(answer(world.spawn(reader.env("MODE", "a=b c"), reader)))
                .containsExactly("a=b c" + System.getenv("HOCKET_TMP"), "null" + System.getenv("HOCKET_TMP"));
    }

    @Check
    void folderAndJvmOptionsAreEachProgramsOwn(Comm world) throws IOException {
        Launch reader = Child.of(
                1,
                (own, parent) -> tell(
                        parent,
                        Path.of("").toRealPath() + " " + System.getProperty("mode") + " "
                                + System.getProperty("seed")));
        assertThat(answer(world.spawn(reader.folder(file("")).jvmOptions("-Dmode=a b"), reader)))
                .containsExactly(
                        file("").toRealPath() + " a b null", Path.of("").toRealPath() + " null null");
    }

    @Check
    void childrenSpawnInTurn(Comm world) {
        Launch spawner =
                Child.of(2, (own, parent) -> tell(parent, "via " + answer(own.spawn(saying(1, "grandchild of ")))));
        assertThat(answer(world.spawn(spawner))).containsExactly("via [grandchild of 1]", "via [grandchild of 1]");
    }

    @Check
    void threadsSpawnAtOnce(Comm world) throws Exception {
        try (Comm other = world.duplicate()) {
            FutureTask<Void> beside =
                    new FutureTask<>(() -> IntStream.range(0, 10).forEach(_ -> assertSpawns(other)), null);
            Thread.ofVirtual().start(beside);
            for (int i = 0; i < 10; i++) assertSpawns(world);
            beside.get();
        }
    }

    @Check
    void whatCannotStartIsRefusedOnEveryRank(Comm world) {
        Launch good = Child.of(1, DynamicChecks::echo);
        assertRefused(() -> world.spawn(), "ranks, not 0");
        assertRefused(() -> world.spawn(good.folder(Path.of("/no/such/folder"))), "/no/such/folder");
        assertRefused(() -> world.spawn(good.ranks(129)), "pool is full", "hocket.spawnd.max.workers");
        assertRefused(() -> world.spawn(good.args("x".repeat(5 * MIB))), "arguments");
        assertRefused(() -> world.spawn(Launch.of(NeverJoins.class)), "without joining");
        assertRefused(() -> world.spawn(Launch.of("no.Such")), "no.Such", "class path");
        assertRefused(() -> good.ranks(0), "at least 1");
        assertRefused(() -> good.env("A=B", ""), "A=B");
        assertRefused(() -> good.jvmOptions("-cp", "x"), "classPath");
        assertSpawns(world);
    }

    @Test
    void aLoneJvmSpawnsAndWaitsForItsChildrensOutput() {
        JobResult result = Jobs.hocket("java", "-cp", Jobs.classPathOf(Leaver.class), Leaver.class.getName())
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(2).allMatch(line -> line.matches("child \\d+ read -1"));
    }

    @Test
    void aFreshJobsChildrenLeaveNothingRunning(@TempDir Path tmp) {
        JobResult result = Jobs.of(1, Leaver.class)
                .options("--fresh")
                .env("HOCKET_TMP", tmp.toString())
                .stdin("text")
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(2).allSatisfy(line -> {
            assertThat(line).endsWith("read -1");
            assertThat(ProcessHandle.of(Long.parseLong(line.split(" ", -1)[1])).filter(RunningJob::isRunning))
                    .isEmpty();
        });
        assertThat(Jobs.hocket("spawnd", "status")
                        .env("HOCKET_TMP", tmp.toString())
                        .run()
                        .status())
                .isEqualTo(3);
    }

    /// Leaves with its intercommunicator open, before its children have done their work.
    public static final class Leaver {
        private Leaver() {}

        public static void main(String[] args) {
            Hocket.run(world -> world.spawn(Child.of(2, (own, parent) -> {
                parent.close();
                Thread.sleep(200);
                System.out.println("child " + ProcessHandle.current().pid() + " read " + System.in.read());
            })));
        }
    }
}
