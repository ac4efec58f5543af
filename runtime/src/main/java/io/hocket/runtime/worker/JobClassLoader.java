package io.hocket.runtime.worker;

import io.hocket.spawnd.client.Installation;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Loads a job's classes, and stands in for the system class loader meanwhile.
///
/// Hocket's runtime comes from the JVM's own loader, where it stays compiled. All else is loaded anew from the job's
/// class path, so the job has its own statics.
final class JobClassLoader extends URLClassLoader {
    private static final String HOCKET = "io.hocket.";
    private static final List<String> SHARED_MODULES =
            List.of("core.", "control.", "transport.", "collectives.", "runtime.", "mpi.", "spawnd.");
    private static final ClassLoader JDK = getPlatformClassLoader();
    private static final ClassLoader HOST = JobClassLoader.class.getClassLoader();

    private static final Map<String, @Nullable URL> HOCKET_URLS = new HashMap<>();

    static {
        for (String entry : Installation.currentClassPath()) HOCKET_URLS.put(entry, urlOf(entry));
        registerAsParallelCapable();
        URLConnection.setDefaultUseCaches("jar", false); // A jar may be rebuilt between two jobs.
    }

    private final String classPath;

    JobClassLoader(List<String> jobClassPath) {
        super(new URL[0], HOST); // The JVM's loader also has the JDK's tools, which are found through parents.
        Set<String> entries = new LinkedHashSet<>(jobClassPath);
        for (String entry : entries) {
            URL url = HOCKET_URLS.containsKey(entry) ? HOCKET_URLS.get(entry) : urlOf(entry);
            if (url != null) addURL(url);
        }
        classPath = String.join(File.pathSeparator, entries);
    }

    private static @Nullable URL urlOf(String entry) {
        try {
            return new File(entry).getCanonicalFile().toURI().toURL();
        } catch (IOException notAPath) {
            return null; // The JVM ignores such an entry too.
        }
    }

    /// Returns whether a file, named by its real path, is one of the JVM's own jars.
    static boolean isOnHostClassPath(String file) {
        String url = String.valueOf(urlOf(file));
        return HOCKET_URLS.values().stream()
                .anyMatch(own -> own != null && own.toString().equals(url));
    }

    /// Makes this the loader of the system and of the calling thread.
    void install() {
        JdkInternals.setSystemClassLoader(this);
        Thread.currentThread().setContextClassLoader(this);
        System.setProperty("java.class.path", classPath);
    }

    /// Returns the packages of the JDK, and of the JVM's class path, from which some class has been loaded.
    Package[] packagesInUse() {
        return getPackages();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try {
                return (isShared(name) ? HOST : JDK).loadClass(name);
            } catch (ClassNotFoundException ofTheJob) {
                return findClass(name);
            }
        }
    }

    private static boolean isShared(String name) {
        if (!name.startsWith(HOCKET)) return false;
        for (String module : SHARED_MODULES) {
            if (name.startsWith(module, HOCKET.length())) return true;
        }
        return name.indexOf('.', HOCKET.length()) < 0;
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL ofJdk = JDK.getResource(name);
        return ofJdk != null ? ofJdk : findResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list(JDK.getResources(name));
        found.addAll(Collections.list(findResources(name)));
        return Collections.enumeration(found);
    }
}
