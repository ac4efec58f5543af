package io.hocket.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/// Hocket's own service providers, which have no state. They are looked up once, because that reads every jar.
public final class Services {
    private static final Map<Class<?>, List<?>> FOUND = new ConcurrentHashMap<>();

    private Services() {}

    @SuppressWarnings("unchecked")
    public static <S> List<S> of(Class<S> service) {
        List<S> providers = (List<S>) FOUND.get(service);
        if (providers != null) return providers;
        providers = new ArrayList<>();
        for (S provider : ServiceLoader.load(service, service.getClassLoader())) providers.add(provider);
        FOUND.put(service, List.copyOf(providers));
        return providers;
    }
}
