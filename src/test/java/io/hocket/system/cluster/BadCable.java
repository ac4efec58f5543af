package io.hocket.system.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// Passes Ethernet frames between the TAP devices `near` and `far`, which it makes. It loses one in twenty, and holds
/// each of the others for 1 to 3 ms, which reorders them too. It stands in for netem, which some kernels lack.
final class BadCable {
    private static final long TUNSETIFF = 0x400454caL;
    private static final short TAP_WITHOUT_HEADER = 0x0002 | 0x1000;
    private static final int O_RDWR = 2;

    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private BadCable() {}

    /// The argument is the seed.
    static void main(String[] args) throws IOException {
        int near = open("near");
        int far = open("far");
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().factory());
        Random random = new Random(Long.parseLong(args[0]));
        AtomicLong lost = new AtomicLong();
        for (int[] way : new int[][] {{near, far}, {far, near}}) {
            Thread.ofPlatform().daemon().start(() -> {
                MemorySegment buffer = Arena.global().allocate(65_536);
                while (true) {
                    int bytes = call("read", way[0], buffer.address(), buffer.byteSize());
                    if (bytes <= 0) continue;
                    if (random.nextInt(20) == 0) {
                        if (lost.incrementAndGet() % 100 == 0) System.out.println("lost " + lost);
                        continue;
                    }
                    byte[] frame = buffer.asSlice(0, bytes).toArray(JAVA_BYTE);
                    var _ = later.schedule(
                            () -> write(way[1], frame), random.nextInt(1000, 3000), TimeUnit.MICROSECONDS);
                }
            });
        }
        System.out.println("ready");
        System.in.readAllBytes();
    }

    private static void write(int device, byte[] frame) {
        try (Arena arena = Arena.ofConfined()) {
            call("write", device, arena.allocateFrom(JAVA_BYTE, frame).address(), frame.length);
        }
    }

    private static int open(String name) throws IOException {
        int device = call("open", Arena.global().allocateFrom("/dev/net/tun").address(), O_RDWR, 0);
        MemorySegment request = Arena.global().allocate(40);
        request.setString(0, name);
        request.set(JAVA_SHORT_UNALIGNED, 16, TAP_WITHOUT_HEADER);
        if (device < 0 || call("ioctl", device, TUNSETIFF, request.address()) < 0)
            throw new IOException("cannot make " + name);
        return device;
    }

    private static int call(String function, long first, long second, long third) {
        try {
            return (int)
                    CALL.invokeExact(Linker.nativeLinker().defaultLookup().findOrThrow(function), first, second, third);
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }
}
