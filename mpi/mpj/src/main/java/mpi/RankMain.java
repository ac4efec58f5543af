package mpi;

import io.hocket.mpi.Session;
import io.hocket.runtime.worker.MainMethod;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Runs a program's `main` as MPJ Express does, with the rank, the number of ranks and a device's name in front of its
/// arguments. Its own arguments are the program's class and the program's arguments.
final class RankMain {
    private RankMain() {}

    public static void main(String[] arguments) throws Throwable {
        MethodHandle main = MainMethod.of(arguments[0], Objects.requireNonNull(RankMain.class.getClassLoader()));
        Session session = Lifetime.session();
        List<String> all = new ArrayList<>(List.of(
                Integer.toString(session.world().rank()),
                Integer.toString(session.world().size()),
                Lifetime.DEVICE));
        all.addAll(List.of(arguments).subList(1, arguments.length));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        main.invokeExact(all.toArray(new String[0]));
        for (Thread other = userThreadNotIn(before); other != null; other = userThreadNotIn(before)) other.join();
        Lifetime.leave();
    }

    private static @Nullable Thread userThreadNotIn(Set<Thread> known) {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon() && !known.contains(thread)) return thread;
        }
        return null;
    }
}
