package io.hocket.system;

import io.hocket.Comm;
import io.hocket.Hocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/// Runs the named checks of a [MessageChecks] class. Rank 0 prints each name once every rank has passed it.
public final class MessageRank {
    static final String WATCHDOG = "watchdog";

    private static final Duration HANG = Duration.ofSeconds(Long.getLong("hangSeconds"));
    private static final long MEMORY_CAP_MIB = Long.getLong("memoryCapMiB", 1536);

    private static volatile Instant checkStarted;

    private MessageRank() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> type = Class.forName(args[0]);
        Object checks = opened(type.getDeclaredConstructor()).newInstance();
        checkStarted = Instant.now();
        Thread.ofPlatform().daemon().name(WATCHDOG).start(MessageRank::watch);
        Hocket.run(world -> {
            for (String name : List.of(args).subList(1, args.length)) {
                checkStarted = Instant.now();
                try {
                    opened(type.getDeclaredMethod(name, Comm.class)).invoke(checks, world);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
                world.barrier();
                if (world.rank() == 0) System.out.println(name);
                world.barrier(); // The next check cannot end the job before that line is out.
            }
        });
    }

    private static <T extends AccessibleObject> T opened(T member) {
        member.setAccessible(true);
        return member;
    }

    /// Ends a rank that hangs or outgrows its cap, saying where its threads are.
    private static void watch() {
        while (Instant.now().isBefore(checkStarted.plus(HANG)) && residentBytes() >> 20 <= MEMORY_CAP_MIB) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
        System.err.printf(
                "stopped after %s with %d MiB resident; the limits are %s and %d MiB%n",
                Duration.between(checkStarted, Instant.now()), residentBytes() >> 20, HANG, MEMORY_CAP_MIB);
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            System.err.println(thread);
            List.of(frames).forEach(frame -> System.err.println("    at " + frame));
        });
        Runtime.getRuntime().halt(1);
    }

    static long residentBytes() {
        try {
            String status = Files.readString(Path.of("/proc/self/status"));
            int from = status.indexOf("VmRSS:") + "VmRSS:".length();
            return 1024
                    * Long.parseLong(
                            status.substring(from, status.indexOf("kB", from)).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
