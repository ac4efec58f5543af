package io.hocket.system.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import io.hocket.runtime.launch.Daemons;
import io.hocket.system.Jobs;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// Keeps the manual's links, and its page of settings, in step with the files and the code.
class ManualTest {
    private static final Pattern SETTING_ROW = Pattern.compile("(?m)^\\| `(hocket\\.[a-z.]+)` \\|([^|]*)\\|");

    @Test
    void linksLeadToFilesAndHeadings() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Page page : Page.all()) {
            for (String link : page.links()) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                boolean found = Files.exists(target)
                        && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
                if (!found) broken.add(page.name() + " -> " + link);
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageIsLinkedFromAnother() throws IOException {
        List<Page> pages = Page.all();
        List<Path> linked = pages.stream()
                .flatMap(page -> page.links().stream()
                        .map(link -> page.file()
                                .resolveSibling(link.split("#", 2)[0])
                                .normalize()))
                .toList();
        assertThat(linked).containsAll(pages.stream().skip(1).map(Page::file).toList());
    }

    @Test
    void theSettingsPageHasEverySettingWithItsDefault() throws ReflectiveOperationException {
        Map<String, String> defaults = new HashMap<>();
        SETTING_ROW
                .matcher(Page.read(Jobs.ROOT.resolve("docs/settings.md")).text())
                .results()
                .forEach(row -> defaults.put(row.group(1), row.group(2).strip()));

        List<Setting<?>> settings = new ArrayList<>(Configurable.allSettings());
        // The JUnit extension's are read in the test JVM, so the command does not know them.
        for (Field field : Class.forName("io.hocket.junit.RankJvms").getDeclaredFields()) {
            if (field.getType() == Setting.class && field.trySetAccessible())
                settings.add((Setting<?>) field.get(null));
        }
        assertThat(defaults)
                .containsOnlyKeys(settings.stream().map(Setting::name).toList());
        for (Setting<?> setting : settings) {
            if (List.of(Daemons.TMP, Daemons.CACHE).contains(setting)) continue; // Theirs depend on the user.
            assertThat(defaults.get(setting.name()).replace("`", ""))
                    .as(setting.name())
                    .isEqualTo(setting.defaultText());
        }
    }
}
