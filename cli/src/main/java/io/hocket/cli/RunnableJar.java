package io.hocket.cli;

import io.hocket.HocketException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/// What `java -jar` would take from a jar's manifest. That option cannot be used, because it ignores the class path
/// with Hocket on it. The class loader follows the manifest's `Class-Path` by itself.
record RunnableJar(String mainClass, List<String> jvmOptions) {
    static RunnableJar read(Path jar) {
        if (!Files.isRegularFile(jar)) throw new HocketException("there is no file " + jar);
        Attributes manifest;
        try (JarFile file = new JarFile(jar.toFile())) {
            manifest = Objects.requireNonNullElseGet(file.getManifest(), Manifest::new)
                    .getMainAttributes();
        } catch (IOException e) {
            throw new HocketException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
        }
        String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new HocketException(
                    "the manifest of %s has no Main-Class. Use -cp %s and name the class.".formatted(jar, jar));
        }
        List<String> options = new ArrayList<>();
        for (String attribute : List.of("Add-Opens", "Add-Exports")) {
            for (String target :
                    Objects.toString(manifest.getValue(attribute), "").split(" ", -1)) {
                if (!target.isEmpty())
                    options.add("--" + attribute.toLowerCase(Locale.ROOT) + "=" + target + "=ALL-UNNAMED");
            }
        }
        return new RunnableJar(mainClass.strip(), options);
    }

    /// Prints the words that stand for `-jar FILE` in `hocket java`, one to a line.
    static void main(String[] arguments) {
        try {
            RunnableJar jar = read(Path.of(arguments[0]));
            jar.jvmOptions().forEach(System.out::println);
            System.out.println(jar.mainClass());
        } catch (HocketException e) {
            System.exit(Main.explain(e));
        }
    }
}
