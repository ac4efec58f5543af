package io.hocket;

import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/// A program for [Comm#spawn] to start. Immutable: each method that takes a value returns a changed copy.
///
/// ```java
/// Launch.of(Child.class).ranks(2).args("x").env("MODE", "fast")
/// ```
///
/// @param mainClass the name of the class with `main`
/// @param ranks how many processes run it; one by default
/// @param args its arguments
/// @param env variables that are set on top of the parent's environment
/// @param folder its working folder; by default the parent's
/// @param jvmOptions options for its JVMs, each a single word such as `-Xmx1g` or `--add-opens=a/b=ALL-UNNAMED`. Of the
///     parent's options, only Hocket's settings are passed on
/// @param classPath jars and folders that come before the parent's class path
/// @param hosts the hosts that its ranks go to in turn; by default, wherever the job has free slots
/// @param colour the [Subworld] that it must run in, if any
public record Launch(
        String mainClass,
        int ranks,
        List<String> args,
        Map<String, String> env,
        Optional<Path> folder,
        List<String> jvmOptions,
        List<Path> classPath,
        List<String> hosts,
        OptionalInt colour) {
    private static final Set<String> NOT_JVM_OPTIONS =
            Set.of("-cp", "-classpath", "--class-path", "-jar", "-m", "--module", "--source");

    /// Creates a launch. [#of(Class)] is the usual way.
    ///
    /// @throws HocketException if a value cannot be given to a process
    public Launch {
        args = List.copyOf(args);
        env = Map.copyOf(env);
        jvmOptions = List.copyOf(jvmOptions);
        classPath = List.copyOf(classPath);
        hosts = List.copyOf(hosts);
        if (ranks < 1) throw new HocketException("a launch of " + mainClass + " needs at least 1 rank, not " + ranks);
        env.forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || name.contains("\0") || value.contains("\0")) {
                throw new HocketException("the variable \"" + name
                        + "\" cannot be set: a name is not empty and has no =, and neither it nor its value has a NUL");
            }
        });
        for (String option : jvmOptions) {
            if (!option.startsWith("-") || NOT_JVM_OPTIONS.contains(option.split("=", 2)[0])) {
                throw new HocketException(
                        "\"" + option
                                + "\" is not a JVM option of one word. Join a value with =, and give a class path with classPath");
            }
        }
    }

    /// Returns a launch of one rank of `main`. Its jar or folder is added to the class path if the parent's lacks it.
    public static Launch of(Class<?> main) {
        Launch launch = of(main.getName());
        CodeSource source = main.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (main.getClassLoader() == ClassLoader.getSystemClassLoader()
                || location == null
                || !location.getProtocol().equals("file")) return launch;
        return launch.classPath(Path.of(URI.create(location.toString())));
    }

    /// Returns a launch of one rank of the class with this name.
    public static Launch of(String mainClass) {
        return new Launch(
                mainClass,
                1,
                List.of(),
                Map.of(),
                Optional.empty(),
                List.of(),
                List.of(),
                List.of(),
                OptionalInt.empty());
    }

    /// Sets the number of ranks.
    public Launch ranks(int count) {
        return new Launch(mainClass, count, args, env, folder, jvmOptions, classPath, hosts, colour);
    }

    /// Sets the arguments.
    public Launch args(String... arguments) {
        return new Launch(mainClass, ranks, List.of(arguments), env, folder, jvmOptions, classPath, hosts, colour);
    }

    /// Sets one more environment variable.
    public Launch env(String name, String value) {
        Map<String, String> more = new HashMap<>(env);
        more.put(name, value);
        return new Launch(mainClass, ranks, args, more, folder, jvmOptions, classPath, hosts, colour);
    }

    /// Sets the working folder.
    public Launch folder(Path path) {
        return new Launch(mainClass, ranks, args, env, Optional.of(path), jvmOptions, classPath, hosts, colour);
    }

    /// Sets the JVM options.
    public Launch jvmOptions(String... options) {
        return new Launch(mainClass, ranks, args, env, folder, List.of(options), classPath, hosts, colour);
    }

    /// Adds to the class path.
    public Launch classPath(Path... entries) {
        List<Path> more = new ArrayList<>(classPath);
        more.addAll(List.of(entries));
        return new Launch(mainClass, ranks, args, env, folder, jvmOptions, more, hosts, colour);
    }

    /// Names the hosts that the ranks go to in turn. Each must be one of the job's, spelled as it was for `hocket run`.
    public Launch hosts(String... names) {
        return new Launch(mainClass, ranks, args, env, folder, jvmOptions, classPath, List.of(names), colour);
    }

    /// Makes this run in the subworld of that colour, and nowhere else.
    public Launch colour(int subworld) {
        return new Launch(mainClass, ranks, args, env, folder, jvmOptions, classPath, hosts, OptionalInt.of(subworld));
    }
}
