package io.hocket.system.docs;

import io.hocket.system.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The README, or a page under `docs`.
record Page(Path file, String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s:]+)\\)");

    static List<Page> all() throws IOException {
        try (Stream<Path> docs = Files.walk(Jobs.ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(Jobs.ROOT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
        }
    }

    static Page read(Path file) {
        try {
            return new Page(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String name() {
        return file.getFileName().toString();
    }

    List<Sample> samples() {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).matches("java( .*)?"))
                .map(block -> new Sample(
                        name(),
                        (int) text.substring(0, block.start(2)).lines().count() + 1,
                        block.group(1).equals("java mpj") ? "mpj" : "openmpi",
                        block.group(2)))
                .toList();
    }

    /// Returns the targets of links, except those with a scheme such as `https:`.
    List<String> links() {
        return LINK.matcher(prose()).results().map(link -> link.group(1)).toList();
    }

    /// Returns the headings, as a link names them after `#`.
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }
}
