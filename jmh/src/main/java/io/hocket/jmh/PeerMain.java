package io.hocket.jmh;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Span;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;

/// The program of a benchmark's peers. Its arguments are the file of [PeerFailures], the benchmark's full name, and
/// `NAME=VALUE` for each parameter.
///
/// A peer never knows how many operations JMH will ask for, and is sent nothing to say so. Between iterations it just
/// waits in its next call, and at the end that call fails because rank 0 has left.
final class PeerMain {
    /// A peer whose calls do not wait for rank 0 looks for the end about this often.
    private static final long BATCH_NANOS = 5_000_000;

    /// Another peer may leave before this one has been told to.
    private static final long WAIT_FOR_STOP_NANOS = 2_000_000_000;

    private PeerMain() {}

    public static void main(String[] arguments) {
        Map<String, String> parameters = new HashMap<>();
        for (String argument : List.of(arguments).subList(2, arguments.length))
            parameters.put(argument.split("=", 2)[0], argument.split("=", 2)[1]);
        Hocket.run(peers -> {
            Intercomm harness = peers.parent().orElseThrow();
            Comm world = harness.merge();
            try {
                runTrial(arguments[1], new States(new Ranks(world), parameters), harness);
            } catch (Throwable thrown) {
                PeerFailures.record(Path.of(arguments[0]), world, thrown);
                throw thrown;
            }
        });
    }

    private static void runTrial(String fullName, States states, Intercomm harness) throws Throwable {
        int dot = fullName.lastIndexOf('.');
        Class<?> type = classNamed(fullName.substring(0, dot));
        Map<String, Method> benchmarks = benchmarksOf(type);
        Method benchmark = benchmarks.get(fullName.substring(dot + 1));
        if (benchmark == null) throw new HocketException(fullName + " is a @Group, and peers have one thread");
        MethodHandle operation = states.operation(type, benchmark, serverOf(type, benchmark, benchmarks.keySet()));
        try {
            repeat(operation, harness);
        } catch (HocketException e) {
            if (!awaitStop(harness)) throw e;
        }
        harness.receive(Span.of(new byte[0]), 0, Ranks.STOP); // Or leaving would report it as never received.
        states.tearDown();
    }

    /// JMH writes a nested class's name with a dot.
    private static Class<?> classNamed(String name) throws ClassNotFoundException {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            if (dot < 0) throw e;
            return classNamed(name.substring(0, dot) + "$" + name.substring(dot + 1));
        }
    }

    private static Map<String, Method> benchmarksOf(Class<?> type) {
        Map<String, Method> benchmarks = new HashMap<>();
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Benchmark.class)) benchmarks.put(method.getName(), method);
        }
        return benchmarks;
    }

    private static Method serverOf(Class<?> type, Method benchmark, Set<String> benchmarks) {
        String name = benchmark.getName();
        List<Method> servers = new ArrayList<>();
        for (Method method : States.methodsOf(type)) {
            Serves serves = method.getAnnotation(Serves.class);
            for (String served : serves == null ? new String[0] : serves.value()) {
                if (!benchmarks.contains(served))
                    throw new HocketException(
                            method + " serves \"" + served + "\", but the benchmarks are " + benchmarks);
                if (served.equals(name)) servers.add(method);
            }
        }
        if (servers.size() > 1) throw new HocketException("more than one method serves " + name + ": " + servers);
        return servers.isEmpty() ? benchmark : servers.getFirst();
    }

    private static void repeat(MethodHandle operation, Intercomm harness) throws Throwable {
        for (int batch = 1; !hasStopped(harness); ) {
            long start = System.nanoTime();
            repeat(operation, batch);
            if (System.nanoTime() - start < BATCH_NANOS) batch *= 2;
        }
    }

    private static void repeat(MethodHandle operation, int times) throws Throwable {
        for (int i = 0; i < times; i++) operation.invokeExact();
    }

    private static boolean hasStopped(Intercomm harness) {
        return harness.tryProbe(0, Ranks.STOP).isPresent();
    }

    private static boolean awaitStop(Intercomm harness) {
        for (long start = System.nanoTime(); !hasStopped(harness); LockSupport.parkNanos(1_000_000)) {
            if (System.nanoTime() - start > WAIT_FOR_STOP_NANOS) return false;
        }
        return true;
    }
}
