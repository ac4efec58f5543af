package io.hocket.bench;

import io.hocket.Hocket;
import io.hocket.mpi.Endpoint;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/// Calls on the world of package `mpi`, in whichever dialect is on the class path. No module can be compiled against
/// both, so these are constant method handles, which the JIT inlines as it would a program's own calls.
final class MpiCalls {
    private static final Class<?> MPI = load("mpi.MPI");
    private static final Class<?> COMM = load("mpi.Intracomm");
    private static final Class<?> REQUEST = load("mpi.Request");

    /// MPJ Express's calls take an offset after each buffer.
    static final boolean HAS_OFFSETS =
            Arrays.stream(MPI.getMethods()).anyMatch(method -> method.getName().equals("Wtime"));

    private static final MethodHandle WORLD = field("COMM_WORLD");
    private static final MethodHandle BYTE = field("BYTE");
    private static final MethodHandle DOUBLE = field("DOUBLE");
    private static final MethodHandle SUM = field("SUM");
    private static final MethodHandle START_SEND = method(COMM, "iSend");
    private static final MethodHandle START_RECEIVE = method(COMM, "iRecv");
    private static final MethodHandle WAIT_ALL =
            method(REQUEST, "waitAll").asType(MethodType.methodType(void.class, Object.class));
    private static final MethodHandle SEND = withoutOffsets("send");
    private static final MethodHandle RECEIVE = withoutOffsets("recv");
    private static final MethodHandle SEND_RECEIVE = withoutOffsets("sendRecv");
    private static final MethodHandle BARRIER = withoutOffsets("barrier");
    private static final MethodHandle BROADCAST = withoutOffsets("bcast");
    private static final MethodHandle REDUCE = withoutOffsets("reduce");
    private static final MethodHandle ALL_REDUCE = withoutOffsets("allReduce");
    private static final MethodHandle REDUCE_SCATTER = withoutOffsets(HAS_OFFSETS ? "reduce_scatter" : "reduceScatter");
    private static final MethodHandle SCAN = withoutOffsets("scan");
    private static final MethodHandle GATHER = withoutOffsets("gather");
    private static final MethodHandle SCATTER = withoutOffsets("scatter");
    private static final MethodHandle ALL_GATHER = withoutOffsets("allGather");
    private static final MethodHandle ALL_TO_ALL = withoutOffsets("allToAll");

    private MpiCalls() {}

    /// Runs `body` between `MPI.Init` and `MPI.Finalize`, with the engine's communicator behind the world.
    static void run(Hocket.Body body) throws Throwable {
        MPI.getMethod("Init", String[].class).invoke(null, (Object) new String[0]);
        Field endpoint = COMM.getSuperclass().getDeclaredField("endpoint");
        endpoint.setAccessible(true);
        body.run(((Endpoint) Objects.requireNonNull(endpoint.get(world()))).comm());
        MPI.getMethod("Finalize").invoke(null);
    }

    static void send(Object buffer, int bytes, int to, int tag) throws Throwable {
        SEND.invokeExact(world(), buffer, bytes, ofBytes(), to, tag);
    }

    static Object receive(Object buffer, int bytes, int from, int tag) throws Throwable {

        return RECEIVE.invokeExact(world(), buffer, bytes, ofBytes(), from, tag);
    }

    /// Starts a send or a receive. A dialect without offsets needs a buffer that is sliced already.
    static Object start(boolean send, Object buffer, int offset, int bytes, int peer) throws Throwable {
        if (HAS_OFFSETS && send) return START_SEND.invokeExact(world(), buffer, offset, bytes, ofBytes(), peer, 0);
        if (HAS_OFFSETS) return START_RECEIVE.invokeExact(world(), buffer, offset, bytes, ofBytes(), peer, 0);
        if (send) return START_SEND.invokeExact(world(), buffer, bytes, ofBytes(), peer, 0);
        return START_RECEIVE.invokeExact(world(), buffer, bytes, ofBytes(), peer, 0);
    }

    static Object[] newRequests(int count) {
        return (Object[]) Array.newInstance(REQUEST, count);
    }

    static void waitAll(Object requests) throws Throwable {
        WAIT_ALL.invokeExact(requests);
    }

    static void barrier() throws Throwable {
        BARRIER.invokeExact(world());
    }

    static Object sendReceive(Object out, Object in, int bytes, int to, int from) throws Throwable {
        return SEND_RECEIVE.invokeExact(world(), out, bytes, ofBytes(), to, 0, in, bytes, ofBytes(), from, 0);
    }

    static void broadcast(Object buffer, int bytes, int root) throws Throwable {
        BROADCAST.invokeExact(world(), buffer, bytes, ofBytes(), root);
    }

    static void reduce(Object terms, Object sums, int count, int root) throws Throwable {
        REDUCE.invokeExact(world(), terms, sums, count, ofDoubles(), sum(), root);
    }

    static void allReduce(Object terms, Object sums, int count) throws Throwable {
        ALL_REDUCE.invokeExact(world(), terms, sums, count, ofDoubles(), sum());
    }

    static void reduceScatter(Object terms, Object sums, Object counts) throws Throwable {
        REDUCE_SCATTER.invokeExact(world(), terms, sums, counts, ofDoubles(), sum());
    }

    static void scan(Object terms, Object sums, int count) throws Throwable {
        SCAN.invokeExact(world(), terms, sums, count, ofDoubles(), sum());
    }

    static void gather(Object out, Object in, int bytes, int root) throws Throwable {
        GATHER.invokeExact(world(), out, bytes, ofBytes(), in, bytes, ofBytes(), root);
    }

    static void scatter(Object out, Object in, int bytes, int root) throws Throwable {
        SCATTER.invokeExact(world(), out, bytes, ofBytes(), in, bytes, ofBytes(), root);
    }

    static void allGather(Object out, Object in, int bytes) throws Throwable {
        ALL_GATHER.invokeExact(world(), out, bytes, ofBytes(), in, bytes, ofBytes());
    }

    static void allToAll(Object out, Object in, int bytes) throws Throwable {
        ALL_TO_ALL.invokeExact(world(), out, bytes, ofBytes(), in, bytes, ofBytes());
    }

    private static Object ofDoubles() throws Throwable {
        return DOUBLE.invokeExact();
    }

    private static Object sum() throws Throwable {
        return SUM.invokeExact();
    }

    private static Object world() throws Throwable {
        return WORLD.invokeExact();
    }

    private static Object ofBytes() throws Throwable {
        return BYTE.invokeExact();
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError(name, e);
        }
    }

    private static MethodHandle field(String name) {
        try {
            return MethodHandles.lookup()
                    .unreflectGetter(MPI.getField(name))
                    .asType(MethodType.methodType(Object.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    /// Returns a communicator's method, with a zero given for the offset that follows each buffer.
    private static MethodHandle withoutOffsets(String name) {
        MethodHandle handle = find(COMM, name);
        for (int i = handle.type().parameterCount() - 1; HAS_OFFSETS && i > 0; i--) {
            if (handle.type().parameterType(i - 1) == Object.class)
                handle = MethodHandles.insertArguments(handle, i, 0);
        }
        return handle.asType(handle.type().erase());
    }

    private static MethodHandle method(Class<?> owner, String name) {
        MethodHandle handle = find(owner, name);
        return handle.asType(handle.type().erase());
    }

    /// Returns the form with the most parameters that takes any buffer. MPJ Express capitalises only the first letter.
    private static MethodHandle find(Class<?> owner, String name) {
        String spelled = HAS_OFFSETS
                ? Character.toUpperCase(name.charAt(0)) + name.substring(1).toLowerCase(Locale.ROOT)
                : name;
        Method method = Arrays.stream(owner.getMethods())
                .filter(each -> each.getName().equals(spelled)
                        && !List.of(each.getParameterTypes()).contains(java.nio.Buffer.class))
                .max(Comparator.comparingInt(Method::getParameterCount))
                .orElseThrow();
        try {
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(spelled, e);
        }
    }
}
