package io.hocket.junit;

import io.hocket.HocketException;
import io.hocket.Launch;
import io.hocket.core.Setting;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.InheritedOptions;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Installation;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.ProcFiles;
import io.hocket.spawnd.client.Program;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.launcher.Launcher;

/// What a team's JVMs are started with. Tests whose JVMs are equal share ranks.
record RankJvms(int size, List<String> options, List<String> classPath) {
    static final Setting<Long> DEBUG_RANK = Setting.number(
            "hocket.junit.debug", "-1", -1, JobSpec.MAX_RANKS - 1, "The rank of each test that waits for a debugger");
    static final Setting<Long> DEBUG_PORT =
            Setting.number("hocket.junit.debug.port", "5005", 1, 65535, "Where that rank waits");

    /// Properties that describe a JVM, and not the tests in it.
    private static final Pattern OF_THE_JVM =
            Pattern.compile("java\\.class\\.path|(java\\.vm|jdk\\.module|sun|std(in|out|err))\\..*");

    /// The settings that change how JUnit runs a class. A runner may give them in ways that a rank cannot see.
    private static final List<String> JUNIT_SETTINGS = List.of(
            "junit.jupiter.testinstance.lifecycle.default",
            "junit.jupiter.extensions.autodetection.enabled",
            "junit.jupiter.extensions.autodetection.include",
            "junit.jupiter.extensions.autodetection.exclude",
            "junit.jupiter.extensions.testinstantiation.extensioncontextscope.default",
            "junit.jupiter.displayname.generator.default",
            "junit.jupiter.params.displayname.default");

    private static final List<String> INHERITED = inheritedOptions();

    private static final ClassValue<List<String>> CLASS_PATHS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> test) {
            return classPathOf(test);
        }
    };

    static RankJvms of(ExtensionContext test, int size) {
        List<String> options = new ArrayList<>();
        // Surefire turns assertions on through the class loader, without an option.
        if (test.getRequiredTestClass().desiredAssertionStatus() && !INHERITED.contains("-ea")) options.add("-ea");
        options.addAll(INHERITED);
        try {
            options.addAll(Launch.of("")
                    .jvmOptions(Sizes.annotationOf(test).jvmOptions())
                    .jvmOptions());
        } catch (HocketException e) {
            throw new ExtensionConfigurationException("in @RanksTest, " + e.getMessage(), e);
        }
        return new RankJvms(size, options, CLASS_PATHS.get(test.getRequiredTestClass()));
    }

    private static List<String> inheritedOptions() {
        List<String> options = new ArrayList<>(InheritedOptions.ofThisJvm());
        for (String agent : InheritedOptions.agents()) {
            // An IDE's agents report to the IDE, which expects one JVM.
            if (agent.matches(".*(idea_rt|debugger-agent|intellij-coverage|javaagent-shaded).*")) continue;
            boolean counts = agent.matches("[^=]*jacoco[^=/]*(=.*)?");
            options.add(counts ? agent + (agent.contains("=") ? "," : "=") + "output=file,append=true" : agent);
        }
        return options;
    }

    private static List<String> classPathOf(Class<?> test) {
        Set<String> entries = new LinkedHashSet<>();
        for (ClassLoader loader = test.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (!(loader instanceof URLClassLoader urls)) continue;
            for (URL url : urls.getURLs()) {
                if (url.getProtocol().equals("file"))
                    entries.add(URI.create(url.toString()).getPath());
            }
        }
        entries.addAll(Installation.currentClassPath());
        entries.addAll(List.of(System.getProperty("jdk.module.path", "").split(File.pathSeparator, -1)));
        // Runners bring JUnit's launcher and engine along, and leave them out of the test's class path.
        for (Class<?> type : List.of(test, RankMain.class, Launcher.class, TestEngine.class, JupiterTestEngine.class))
            Installation.locationOf(type).ifPresent(place -> entries.add(place.toString()));
        entries.remove("");
        return List.copyOf(entries);
    }

    /// Returns the system properties that the ranks are to have now. They are sent, and not given as options, so that
    /// the daemon's workers suit one run of the tests after another.
    Map<String, String> properties(ExtensionContext test) {
        Map<String, String> properties = new HashMap<>();
        System.getProperties().forEach((name, value) -> {
            if (name instanceof String key
                    && value instanceof String text
                    && !OF_THE_JVM.matcher(key).matches()) properties.put(key, text);
        });
        for (String key : JUNIT_SETTINGS)
            test.getConfigurationParameter(key).ifPresent(text -> properties.put(key, text));
        for (String option : Sizes.annotationOf(test).jvmOptions()) {
            if (option.startsWith("-D")) properties.remove(option.substring(2).split("=", 2)[0]);
        }
        return properties;
    }

    boolean awaitsDebugger() {
        return DEBUG_RANK.get() >= 0 && DEBUG_RANK.get() < size;
    }

    JobSpec job(List<String> arguments) throws IOException {
        List<Program> programs = new ArrayList<>();
        int debugged = awaitsDebugger() ? DEBUG_RANK.get().intValue() : size;
        if (debugged > 0) programs.add(program(debugged, options, arguments));
        if (debugged < size) {
            List<String> waiting = new ArrayList<>(options);
            waiting.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=localhost:"
                    + DEBUG_PORT.get());
            programs.add(program(1, waiting, arguments));
        }
        if (debugged + 1 < size) programs.add(program(size - debugged - 1, options, arguments));
        return new JobSpec(programs, Input.EMPTY, false, null);
    }

    private Program program(int ranks, List<String> jvmOptions, List<String> arguments) throws IOException {
        return new Program(
                ranks,
                jvmOptions,
                classPath,
                RankMain.class.getName(),
                arguments,
                Environment.ofThisProcess(),
                ProcFiles.own("cwd"));
    }
}
