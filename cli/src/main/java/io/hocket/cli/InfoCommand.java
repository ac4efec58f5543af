package io.hocket.cli;

import io.hocket.core.Component;
import io.hocket.core.Setting;
import io.hocket.core.transport.TransportProvider;
import io.hocket.runtime.launch.Launcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "info", description = "Prints the transports, the launchers and every setting.")
final class InfoCommand implements Runnable {
    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            mapFallbackValue = "",
            description = "Shows the effect of a setting.")
    Map<String, String> given = new LinkedHashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Override
    public void run() {
        Settings.apply(given);
        printComponents(
                "Transports", TransportProvider.class, TransportProvider.CHOICE, "the first that is usable is used");
        printComponents("Launchers", Launcher.class, Launcher.CHOICE, "the first that started the process is used");
        System.out.println("Settings (-Dhocket.some.name=VALUE, or HOCKET_SOME_NAME in the environment)");
        for (Setting<?> setting : Settings.all()) {
            String value = setting.currentText();
            String note = value.equals(setting.defaultText()) ? "" : " (default: " + setting.defaultText() + ")";
            System.out.printf("  %s = %s%s%n      %s%n", setting.name(), value, note, setting.description());
        }
    }

    private static <C extends Component> void printComponents(
            String title, Class<C> kind, Setting<String> choice, String rule) {
        List<String> chosen =
                Component.candidates(kind, choice).stream().map(Component::name).toList();
        System.out.printf("%s (of those chosen, %s)%n", title, rule);
        for (C component : Component.installed(kind)) {
            int place = chosen.indexOf(component.name()) + 1;
            System.out.printf(
                    "  %-12s priority %3d  %s%n",
                    component.name(),
                    component.priority(),
                    place == 0 ? "left out by " + choice.name() : "chosen, tried " + place + " of " + chosen.size());
        }
        System.out.println();
    }
}
