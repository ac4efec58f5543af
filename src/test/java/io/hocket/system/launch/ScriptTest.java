package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs a copy of the scripts against a stand-in JDK and Maven, to see what they start and when.
@Overlaps
class ScriptTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo built >>builds
            echo noise
            cat >/dev/null
            sleep 0.2
            [ ! -e broken ] || { echo "syntax error"; exit 1; }
            mkdir -p core/target spawnd/target cli/target/classes
            touch core/target/core.jar spawnd/target/hocket-1.jar cli/target/hocket-cli-1.jar
            printf %s "$PWD/core/target/core.jar" | tee spawnd/target/rank.classpath >cli/target/command.classpath
            """;

    @TempDir
    Path folder;

    private Path root;
    private Path link;

    @BeforeEach
    void copyScripts() throws IOException {
        root = folder.resolve("a checkout");
        Files.createDirectories(root.resolve("scripts"));
        for (String script : List.of(
                "hocket", "check", "scripts/toolchain.sh", "scripts/build.sh", "scripts/aot.sh", "scripts/warm.sh")) {
            Files.copy(Jobs.ROOT.resolve(script), root.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        for (String file : List.of(
                "pom.xml", "bom/pom.xml", "cli/pom.xml", "spawnd/pom.xml", "core/pom.xml", "core/src/main/A.java")) {
            write(root.resolve(file), "");
        }
        link = Files.createSymbolicLink(folder.resolve("link"), root.resolve("hocket"));
        write(folder.resolve("bin/mvn"), MAVEN);
        for (String tool : List.of(
                "bash",
                "cat",
                "dirname",
                "find",
                "flock",
                "mkdir",
                "mktemp",
                "readlink",
                "rm",
                "sleep",
                "tee",
                "touch")) {
            Files.createSymbolicLink(folder.resolve("bin").resolve(tool), onPath(tool));
        }
        for (String version : List.of("17.0.15", "25.0.1")) {
            Path jdk = folder.resolve("jdks/jdk " + version);
            write(jdk.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
            write(jdk.resolve("bin/javac"), "");
            write(jdk.resolve("bin/java"), "#!/bin/sh\necho " + version + "\ncat\n");
        }
    }

    private static Path onPath(String tool) {
        return List.of(System.getenv("PATH").split(":", -1)).stream()
                .map(entry -> Path.of(entry, tool))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow();
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }

    private Jobs call(Path script) {
        return Jobs.command(script.toString(), "info")
                .in(folder)
                .env("HOCKET_BUILD", "")
                .env("PATH", folder.resolve("bin").toString())
                .env("JAVA_HOME", folder.resolve("jdks/jdk 17.0.15").toString())
                .env("HOCKET_JDK_FOLDERS", folder.resolve("jdks").toString());
    }

    private int buildsAfterACall() throws IOException {
        call(link).run().assertSuccess();
        return Files.readAllLines(root.resolve("builds")).size();
    }

    @Test
    void buildsQuietlyAndLeavesInputToTheNewEnoughJdk() {
        assertThat(call(link).stdin("input").run().assertSuccess().lines()).containsExactly("25.0.1", "input");
    }

    @Test
    void leavesVariablesThatAreNamedLikeItsOwn() throws IOException {
        write(folder.resolve("jdks/jdk 25.0.1/bin/java"), "#!/bin/sh\necho $jdk $rank_class_path\n");
        Jobs command = call(link).env("jdk", "mine").env("rank_class_path", "too");
        assertThat(command.run().assertSuccess().lines()).containsExactly("mine too");
    }

    @Test
    void buildsOnlyWhenSomethingChanged() throws IOException {
        assertThat(buildsAfterACall()).isEqualTo(1);
        assertThat(buildsAfterACall()).isEqualTo(1);
        Files.setLastModifiedTime(
                root.resolve("core/src/main/A.java"),
                FileTime.from(Instant.now().minusMillis(100)));
        assertThat(buildsAfterACall()).isEqualTo(2);
        Files.delete(root.resolve("core/src/main/A.java"));
        assertThat(buildsAfterACall()).isEqualTo(3);
        Files.delete(root.resolve("core/target/core.jar"));
        assertThat(buildsAfterACall()).isEqualTo(4);
    }

    @Test
    void theAotCachesAreMadeOnceForEachBuild() throws IOException {
        Path log = root.resolve("target/aot/log");
        call(link).run().assertSuccess();
        Files.delete(log);
        call(link).run().assertSuccess();
        assertThat(log).doesNotExist();
        Files.delete(root.resolve("core/target/core.jar"));
        call(link).run().assertSuccess();
        assertThat(log).exists();
    }

    @Test
    void racingCommandsBuildOnce() throws IOException {
        try (RunningJob rival = call(link).start()) {
            rival.endInput("");
            call(link).run().assertSuccess();
            rival.await().assertSuccess();
        }
        assertThat(buildsAfterACall()).isEqualTo(1);
    }

    @Test
    void aFailedBuildIsShownOnStandardError() throws IOException {
        write(root.resolve("broken"), "");
        JobResult result = call(link).run().assertFailure(1, "syntax error", "the build failed");
        assertThat(result.stdout()).isEmpty();
    }

    @Test
    void bothScriptsSayWhatIsMissing() throws IOException {
        Files.delete(folder.resolve("bin/mvn"));
        for (Path script : List.of(link, root.resolve("check"))) {
            call(script).run().assertFailure(1, "needs Maven");
            call(script).env("HOCKET_JDK_FOLDERS", "none").run().assertFailure(1, "found no JDK 25", "Install one");
        }
    }
}
