package io.hocket.runtime.worker;

import io.hocket.core.Background;
import io.hocket.core.os.ProcessCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Finds what a program has left in the JVM since this was made. Each method returns the first thing that it finds.
final class Traces {
    /// Packages of the JDK whose state is a cache, or is watched by [SetOnceState]. Any other is a doubt.
    private static final List<String> HARMLESS_PACKAGES = List.of(
            "java.io",
            "java.lang",
            "java.math",
            "java.net",
            "java.nio",
            "java.security",
            "java.text",
            "java.time",
            "java.util",
            "javax.crypto",
            "javax.management",
            "javax.security.auth",
            "jdk.internal",
            "jdk.management",
            "jdk.net",
            "jdk.nio",
            "jdk.proxy",
            "com.sun.crypto",
            "com.sun.management",
            "com.sun.proxy",
            "sun.invoke",
            "sun.io",
            "sun.management",
            "sun.misc",
            "sun.net",
            "sun.nio",
            "sun.reflect",
            "sun.security",
            "sun.text",
            "sun.util");

    /// Verifying Chronicle Bytes loads two of its exceptions. JNDI keeps its state in other packages, which are doubts.
    private static final String NAMING_API = "javax.naming";

    private static final List<String> EXCEPT_PACKAGES = List.of("java.lang.instrument", "java.util.prefs");

    /// What the JDK loads on its own behalf.
    private static final Pattern SYSTEM_LIBRARY =
            Pattern.compile(".*/(gconv/.*|lib(nss_.*|z|rt|m|dl|pthread|resolv|stdc\\+\\+|gcc_s)\\.so.*)");

    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final Set<String> STANDARD_STREAMS = Set.of("0", "1", "2");
    private static final Set<String> RANDOM_DEVICES = Set.of("/dev/random", "/dev/urandom");

    private final Set<Thread> threads = Set.of(liveThreads());
    private final SetOnceState setOnce = new SetOnceState();
    private final Set<String> packages = new HashSet<>();
    private final Set<String> libraries = new HashSet<>(ProcessCalls.loadedLibraries());
    private final Set<String> files = new HashSet<>(openFiles());
    private String @Nullable [] checkedDescriptors;

    Traces(JobClassLoader loader) {
        for (Package known : loader.packagesInUse()) packages.add(known.getName());
    }

    /// Returns a thread that a new JVM would wait for before it exits.
    @Nullable
    Thread otherUserThread() {
        for (Thread thread : liveThreads()) {
            if (!thread.isDaemon() && !threads.contains(thread)) return thread;
        }
        return null;
    }

    /// Looks for whatever may still need the program's classes.
    Optional<String> ofUnfinishedWork() {
        for (Thread thread : liveThreads()) {
            if (!threads.contains(thread) && !Background.isOwn(thread) && !isIdleHelper(thread)) {
                return Optional.of("its job left the thread \"" + thread.getName() + "\" running");
            }
        }
        return setOnce.change();
    }

    /// The JDK starts these on first use, and they hold nothing of a program's.
    private static boolean isIdleHelper(Thread thread) {
        return thread.getName().startsWith("Cleaner-")
                && thread.getClass().getSimpleName().equals("InnocuousThread");
    }

    /// Looks for the rest, once the program's loader has been closed.
    Optional<String> ofResources(JobClassLoader loader) {
        for (Package used : loader.packagesInUse()) {
            String name = used.getName();
            if (!packages.contains(name) && isOfJdk(name) && !isHarmless(name)) {
                return Optional.of("its job used the JDK's package " + name + ", which may keep state");
            }
            if (isOfJdk(name)) packages.add(name);
        }
        for (String library : ProcessCalls.loadedLibraries()) {
            if (libraries.add(library)
                    && !library.startsWith(JAVA_HOME)
                    && !SYSTEM_LIBRARY.matcher(library).matches()) {
                return Optional.of("its job loaded the native library " + library);
            }
        }
        return openFile().map(file -> "its job left " + file + " open");
    }

    private static boolean isOfJdk(String packageName) {
        return JdkPackages.ALL.contains(packageName);
    }

    private static final class JdkPackages {
        static final Set<String> ALL = new HashSet<>();

        static {
            for (Module module : ModuleLayer.boot().modules()) ALL.addAll(module.getPackages());
        }
    }

    private static boolean isHarmless(String packageName) {
        if (packageName.equals(NAMING_API)) return true;
        return HARMLESS_PACKAGES.stream().anyMatch(packageName::startsWith) && !EXCEPT_PACKAGES.contains(packageName);
    }

    /// Reading where every descriptor leads takes long, so it is done only when there are other ones than last time.
    private Optional<String> openFile() {
        String[] numbers = DESCRIPTORS.toFile().list();
        if (Arrays.equals(numbers, checkedDescriptors)) return Optional.empty();
        checkedDescriptors = numbers;
        for (String file : openFiles()) {
            boolean ofHost = file.endsWith(".logbuffer")
                    || file.startsWith(JAVA_HOME)
                    || RANDOM_DEVICES.contains(file)
                    || JobClassLoader.isOnHostClassPath(file);
            if (!ofHost && !files.contains(file)) return Optional.of(file);
        }
        return Optional.empty();
    }

    /// Leaves out the descriptor of the listing itself, and the standard streams, which change from job to job.
    private static List<String> openFiles() {
        List<String> files = new ArrayList<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(DESCRIPTORS)) {
            for (Path descriptor : descriptors) {
                if (!STANDARD_STREAMS.contains(String.valueOf(descriptor.getFileName()))) files.add(target(descriptor));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        files.removeIf(file -> file.isEmpty() || (file.startsWith("/proc/") && file.endsWith("/fd")));
        return files;
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static Thread[] liveThreads() {
        ThreadGroup root = Objects.requireNonNull(Thread.currentThread().getThreadGroup());
        while (root.getParent() != null) root = root.getParent();
        for (int room = 32; ; room *= 2) {
            Thread[] found = new Thread[room];
            int count = root.enumerate(found);
            if (count < room) return Arrays.copyOf(found, count);
        }
    }
}
