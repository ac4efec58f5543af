package io.hocket.runtime.worker;

import java.net.ProxySelector;
import java.security.Security;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Watches the places where the JDK keeps, for the life of the JVM, something that a program has given it.
final class SetOnceState {
    private record Watch(JdkInternals.StaticField field, String deed) {}

    private final List<Watch> watches = new ArrayList<>();
    private final List<@Nullable Object> states = new ArrayList<>();
    private @Nullable Throwable trouble;

    SetOnceState() {
        // These have a value from their first use on, which is no change.
        var _ = ProxySelector.getDefault();
        var _ = Security.getProvider("SUN");
        Thread hook = new Thread("hocket-no-hook");
        Runtime.getRuntime().addShutdownHook(hook);
        Runtime.getRuntime().removeShutdownHook(hook);
        try {
            watchAll();
        } catch (InternalError | LinkageError unknownJdk) {
            trouble = unknownJdk;
        }
    }

    private void watchAll() {
        // Logging adds a hook too, and is the better reason.
        watch("java.util.logging.LogManager", "manager", "used java.util.logging");
        watch("java.lang.ApplicationShutdownHooks", "hooks", "added a shutdown hook");
        watch("java.io.DeleteOnExitHook", "files", "has files to delete on exit");
        watch("java.nio.file.spi.FileSystemProvider", "installedProviders", "looked up the file system providers");
        watch("jdk.internal.misc.Signal", "handlers", "set a signal handler");
        watch("java.io.ObjectInputFilter$Config", "serialFilter", "set a serial filter");
        watch("java.net.URL", "factory", "set a URL handler factory");
        watch("java.net.URLConnection", "factory", "set a content handler factory");
        watch("java.net.URLConnection", "defaultCaching", "changed the caching of URLs");
        watch("java.net.Authenticator", "theAuthenticator", "set an authenticator");
        watch("java.net.CookieHandler", "cookieHandler", "set a cookie handler");
        watch("java.net.ResponseCache", "theResponseCache", "set a response cache");
        watch("java.net.ProxySelector", "theProxySelector", "set a proxy selector");
        watch("java.net.Socket", "factory", "set a socket factory");
        watch("java.net.ServerSocket", "factory", "set a socket factory");
        watch("java.net.DatagramSocket", "factory", "set a socket factory");
        watch("sun.security.jca.Providers", "providerList", "changed the security providers");
        watch("java.security.Security", "props", "set a security property");
        watch("java.lang.management.ManagementFactory", "platformMBeanServer", "used the MBean server");
    }

    private void watch(String className, String fieldName, String deed) {
        Watch watch = new Watch(JdkInternals.StaticField.of(className, fieldName), deed);
        watches.add(watch);
        states.add(state(watch));
    }

    private static @Nullable Object state(Watch watch) {
        Object value = watch.field.get();
        return value instanceof Map<?, ?> map ? new HashMap<>(map) : value;
    }

    Optional<String> change() {
        if (trouble != null) return Optional.of("this JDK's state cannot be inspected: " + trouble);
        for (int i = 0; i < watches.size(); i++) {
            if (!Objects.equals(states.get(i), state(watches.get(i))))
                return Optional.of("its job " + watches.get(i).deed);
        }
        return Optional.empty();
    }
}
