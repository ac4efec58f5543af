package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.core.Configurable;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

@Overlaps
class CommandsTest {
    private static String output(String... arguments) {
        return Jobs.hocket(arguments).run().assertSuccess().stdout();
    }

    @Test
    void ranksGetTheRuntimeAndNothingOfTheCommand() {
        String classPath = output("classpath").strip();
        assertThat(classPath)
                .contains("/runtime/target/")
                .doesNotContain("picocli", "/bench/target/", "/cli/target/", "jmh");
        assertThat(List.of(classPath.split(":", -1)))
                .allSatisfy(entry -> assertThat(Path.of(entry)).exists());
        assertThat(Jobs.run(1, Scripted.class, "property=java.class.path")
                        .stdout()
                        .strip())
                .isEqualTo(Jobs.classPathOf(Scripted.class) + ":" + classPath);
    }

    @Test
    void javaBecomesTheJvm() {
        try (RunningJob job = Jobs.hocket(
                        "java", "-cp", Jobs.classPathOf(Scripted.class), Scripted.class.getName(), "ready", "exit=3")
                .start()) {
            assertThat(job.await().assertFailure(3).lines())
                    .containsExactly("ready " + job.launcher().pid());
        }
    }

    @Test
    void infoShowsComponentsAndEverySetting() {
        String info = output("info", "-Dhocket.launcher=singleton");
        assertThat(info)
                .startsWith("Transports")
                .containsPattern("hocket +priority 100 +left out")
                .containsPattern("singleton +priority +0 +chosen")
                .contains("hocket.launcher = singleton (default: auto)");
        assertThat(Configurable.allSettings())
                .isNotEmpty()
                .allSatisfy(setting -> assertThat(info).contains(setting.name() + " = ", setting.description()));
        Jobs.hocket("info", "-Dhocket.nonsense=1").run().assertFailure(2, "there is no setting");
    }

    @Test
    void helpAndVersionAreShown() {
        assertThat(output("--help")).contains("run", "java", "classpath", "info", "bench");
        assertThat(output("run", "--help")).startsWith("Usage: hocket run");
        assertThat(output("--version")).containsPattern("^hocket \\d+\\.\\d+");
        Jobs.hocket().run().assertFailure(2, "Usage: hocket");
    }
}
