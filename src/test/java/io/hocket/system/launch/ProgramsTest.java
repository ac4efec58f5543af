package io.hocket.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.spawnd.Folders;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.Overlaps;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Overlaps
class ProgramsTest {
    private static final String ECHO = "void main(String[] a) { for (String s : a) IO.println(s); }";

    /// One working folder for all tests, so that they share workers.
    @TempDir
    static Path folder;

    @AfterEach
    void emptyFolder() throws IOException {
        for (Path entry : Folders.list(folder)) Folders.delete(entry);
    }

    private String write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text).toString();
    }

    private Jobs hocket(String... arguments) {
        return Jobs.hocket(arguments).in(folder);
    }

    /// Another cache means another daemon, so this goes without one.
    private Jobs withOwnCache(String... arguments) {
        return hocket(arguments)
                .fresh(true)
                .env("HOCKET_CACHE", folder.resolve(".cache").toString());
    }

    private List<String> output(String... arguments) {
        return hocket(arguments).run().assertSuccess().lines();
    }

    private List<Path> compiled(String className) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve(".cache"))) {
            return files.filter(file -> file.endsWith(className + ".class")).toList();
        }
    }

    private void buildJar(String jar, String source, String manifest) throws IOException {
        String classes = Files.createTempDirectory(folder, "classes").toString();
        String library = folder.resolve("lib/lib.jar").toString();
        Files.createDirectories(folder.resolve("lib"));
        tool("javac", "-cp", library, "-d", classes, write("build/Source.java", source));
        tool("jar", "-cfm", folder.resolve(jar).toString(), write("build/manifest", manifest), "-C", classes, ".");
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    @Test
    void argumentsArriveVerbatim() throws IOException {
        write("a b/Echo.java", ECHO);
        write("file", "expanded");
        assertThat(output("run", "a b/Echo.java", "@file", "--help", "-n", "", "a 'b'", "*", "--", "$HOME"))
                .containsExactly("@file", "--help", "-n", "", "a 'b'", "*", "--", "$HOME");
        assertThat(output("run", "--", "a b/Echo.java", ":", "x")).containsExactly(":", "x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "public class Other { public static void main(String... a) { IO.println(\"ok\"); } }",
                "package x.y; class P { void main() { IO.println(\"ok\"); } }",
                "record Helper() {} class P { static void main() { IO.println(\"ok\"); } }",
                "class P extends Base {} class Base { void main(String[] a) { IO.println(\"ok\"); } void main() {} }",
                "class P implements Base {} interface Base { default void main() { IO.println(\"ok\"); } }",
                "void main() { IO.println(io.hocket.Hocket.class == null ? \"\" : \"ok\"); }"
            })
    void everyFormOfMainRuns(String source) throws IOException {
        assertThat(output("run", write("P.java", source))).containsExactly("ok");
    }

    @Test
    void sourcesAreCompiledOnceAndAgainWhenAnyOfThemChanges() throws IOException {
        String main =
                write("src/app/Main.java", "package app; class Main { void main() { IO.println(util.Text.TEXT); } }");
        String sibling = "package util; public class Text { public static final String TEXT = \"%s\"; }";
        Path text = Path.of(write("src/util/Text.java", sibling.formatted("one")));
        assertThat(withOwnCache("run", "-n", "2", main).run().assertSuccess().lines())
                .containsExactly("one", "one");
        Path classFile = compiled("Main").getFirst();
        var compiledAt = Files.getLastModifiedTime(classFile);
        assertThat(withOwnCache("run", main).run().assertSuccess().lines()).containsExactly("one");
        assertThat(compiled("Main")).containsExactly(classFile);
        assertThat(Files.getLastModifiedTime(classFile)).isEqualTo(compiledAt);

        var editedAt = Files.getLastModifiedTime(text);
        Files.setLastModifiedTime(Files.writeString(text, sibling.formatted("two")), editedAt);
        assertThat(withOwnCache("run", main).run().assertSuccess().lines()).containsExactly("two");
    }

    @Test
    void racingCommandsShareOneCacheEntry() throws IOException {
        Jobs command = withOwnCache("run", write("Echo.java", ECHO), "ok");
        try (RunningJob a = command.start();
                RunningJob b = command.start();
                RunningJob c = command.start()) {
            for (RunningJob job : List.of(a, b, c))
                assertThat(job.await().assertSuccess().lines()).containsExactly("ok");
        }
        assertThat(compiled("Echo")).hasSize(1);
    }

    @Test
    void aSourceSeesItsLibrariesAsTheyAreNow() throws IOException {
        write("P.java", "void main() { IO.println(Lib.TEXT); }");
        for (String text : List.of("old", "new")) {
            buildJar("lib/lib.jar", "class Lib { static final String TEXT = \"" + text + "\"; }", "");
            assertThat(output("run", "-cp", "lib/*", "P.java")).containsExactly(text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "java"})
    void jarsAndWildcardsWork(String command) throws IOException {
        buildJar("lib/lib.jar", "class Lib { static String text() { return \"lib\"; } }", "");
        buildJar("app.jar", """
                class App {
                    void main(String[] a) throws Exception {
                        Class.forName("io.hocket.Hocket");
                        IO.println(Lib.text() + a[0] + Object.class.getModule().isOpen("java.lang", App.class.getModule()));
                    }
                }""", "Main-Class: App\nClass-Path: lib/lib.jar\nAdd-Opens: java.base/java.lang\n");
        assertThat(output(command, "-jar", "app.jar", "-cp")).containsExactly("lib-cptrue");
        assertThat(output(command, "--add-opens", "java.base/java.io=ALL-UNNAMED", "-cp", "*", "App", "!"))
                .containsExactly("lib!false");
        hocket(command, "-jar", "lib/lib.jar").run().assertFailure(1, "has no Main-Class");
    }

    @Test
    void optionsBelongToTheirProgramAndSettingsToTheJob() throws IOException {
        write("P.java", """
                void main() {
                    IO.println(System.getProperty("who") + " " + getClass().desiredAssertionStatus() + " "
                        + System.getProperty("hocket.launcher"));
                }""");
        assertThat(output("run", "-Dwho=a b", "-ea", "P.java", ":", "-n", "2", "-Dhocket.launcher=hocket", "P.java"))
                .containsExactlyInAnyOrder("a b true hocket", "null false hocket", "null false hocket");
    }

    @ParameterizedTest
    @CsvSource({
        "Missing.java, 1, there is no file Missing.java",
        "-jar missing.jar, 1, there is no file missing.jar",
        "-jar Bad.java, 1, as a jar",
        "Missing, 1, Missing is not on the class path",
        "java.lang.String, 1, has no method void main",
        "Bad.java, 1, incompatible types",
        "NoMain.java, 1, has no main method",
        "-Dhocket.nonsense=1 Bad.java, 2, there is no setting hocket.nonsense",
        "-Dhocket.launcher=nonsense Bad.java, 2, the choices are",
        "-Dhocket.tmp=Bad.java Missing, 1, Set hocket.tmp",
        "-n 0 Bad.java, 2, from 1 to 1024",
        "-n 99999999999 Bad.java, 2, from 1 to 1024",
        "A : -n 1024 B, 2, limit of 1024",
        "--nonsense Bad.java, 2, no option --nonsense",
        "-cp, 2, needs a value",
        "A :, 2, name a program"
    })
    void badInputGetsOneMessage(String arguments, int status, String message) throws IOException {
        write("Bad.java", "void main() { int x = \"\"; }");
        write("NoMain.java", "class NoMain {}");
        JobResult result = hocket(("run -n 3 " + arguments).split(" ", -1)).run();
        result.assertFailure(status, "hocket: ", message);
        assertThat(result.stderr()).doesNotContain("\tat ");
        assertThat(result.stdout()).isEmpty();
    }
}
