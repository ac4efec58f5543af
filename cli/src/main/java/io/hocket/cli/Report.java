package io.hocket.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// `--report`: the page, and beside it the folder of the ranks' recordings.
final class Report {
    private final Path page;
    private final Path folder;

    Report(String file) {
        page = Path.of(file).toAbsolutePath();
        folder = Path.of(page.toString().replaceFirst("\\.html?$", "") + "-jfr");
    }

    Path folder() {
        return folder;
    }

    /// Fails before the job if the page could not be written after it, and clears an earlier run's results.
    void prepare() throws IOException {
        Path parent = page.getParent();
        if (parent == null || Files.isDirectory(page) || !Files.isWritable(Files.exists(page) ? page : parent)) {
            throw new UsageException(
                    "--report is " + page + ": expected a file that can be written, in a folder that exists");
        }
        Files.createDirectories(folder);
        for (Path old : recordings()) Files.delete(old);
        if (Files.isRegularFile(page)) Files.writeString(page, "");
    }

    void write() throws IOException {
        List<RecordedRank> ranks = recordings().stream()
                .flatMap(file -> RecordedRank.read(file).stream())
                .toList();
        if (ranks.isEmpty())
            System.err.println("hocket: there is no report, because no rank left a recording in " + folder);
        else Files.writeString(page, ReportPage.of(ranks));
    }

    /// Other files in the folder are not Hocket's.
    private List<Path> recordings() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("[0-9a-f]{8,16}\\.[0-9]+\\.jfr"))
                    .toList();
        }
    }
}
