package io.hocket.runtime;

import io.hocket.Hocket;
import io.hocket.HocketException;
import io.hocket.RankFailedException;
import io.hocket.Subworld;
import io.hocket.runtime.worker.MainMethod;
import io.hocket.runtime.worker.ProgramHost;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// The program of a subworld's workers: runs the parents' jobs, one after another, on its own wiring. Its argument is
/// a [Subworld.Classes].
public final class SubworldServer {
    /// How a job reaches the program's call of `Hocket.join`, which takes no argument.
    private static final AtomicReference<@Nullable JoinedJob> PREPARED = new AtomicReference<>();

    private final Wiring wiring;
    private final Intercommunicator parents;
    private final @Nullable ProgramHost host;
    private final List<String> classPath = Installation.currentClassPath();
    private final Map<String, MethodHandle> keptMains = new HashMap<>();
    private @Nullable JoinedJob current;
    private boolean spent;

    private SubworldServer(JoinedJob job, Subworld.Classes classes) {
        this.wiring = job.wiring;
        this.parents = Objects.requireNonNull(job.parent());
        this.host = classes == Subworld.Classes.KEPT ? null : new ProgramHost();
    }

    public static void main(String[] arguments) {
        Hocket.run(
                world -> new SubworldServer((JoinedJob) world.job(), Subworld.Classes.valueOf(arguments[0])).serve());
    }

    static void setPrepared(JoinedJob job) {
        PREPARED.set(job);
    }

    static @Nullable JoinedJob takePrepared() {
        return PREPARED.getAndSet(null);
    }

    private void serve() throws IOException {
        for (Fields.Reader order; (order = nextOrder()) != null; ) {
            String mainClass = order.getText();
            List<String> arguments = order.getTexts();
            if (host == null || spent) {
                run(mainClass, arguments);
            } else {
                spent = host.run(classPath, false, () -> run(mainClass, arguments))
                                .isPresent()
                        || host.checkMemory(() -> {}).isPresent();
            }
            finishCurrent(mainClass);
        }
    }

    private Fields.@Nullable Reader nextOrder() {
        try {
            return new Fields.Reader(parents.messenger().receiveObject(0, ReservedWorkers.ORDER_TAG));
        } catch (RankFailedException dismissed) {
            return null;
        }
    }

    private void run(String mainClass, List<String> arguments) {
        MethodHandle main = keptMains.get(mainClass);
        String problem = "";
        try {
            if (main == null && !spent) main = MainMethod.of(mainClass, ClassLoader.getSystemClassLoader());
        } catch (ReflectiveOperationException e) {
            problem = String.valueOf(e.getMessage());
        }
        if (main != null && host == null) keptMains.put(mainClass, main);
        try {
            current = prepare(problem);
        } catch (HocketException parentsGaveUp) {
            spent = true;
        }
        if (main == null || current == null) return;
        setPrepared(current);
        MainMethod.call(main, arguments, wiring.membership());
    }

    private @Nullable JoinedJob prepare(String problem) {
        Ends ends = Ends.ofIntercomm(wiring.engine());
        Ends worldEnds = Ends.ofComm(wiring.engine());
        worldEnds.get(Ends.MESSAGES).endJobWithThis();
        List<SubworldOffer> offers = SubworldOffer.exchange(parents, spent, problem, ends, worldEnds);
        if (!SubworldOffer.allReady(offers)) {
            ends.close();
            worldEnds.close();
            return null;
        }
        List<long[]> worldChannels = new ArrayList<>();
        for (SubworldOffer offer : offers.subList(parents.remoteSize(), offers.size()))
            worldChannels.add(offer.worldChannels());
        JoinedJob job = new JoinedJob(wiring, true);
        job.setWorld(job.communicators.assemble(worldEnds, wiring.worldMembers(), worldChannels, parents.rank(), true));
        job.setParent(SubworldOffer.connect(job, parents, parents.remoteSize(), ends, offers));
        return job;
    }

    private void finishCurrent(String mainClass) {
        JoinedJob job = current;
        current = null;
        if (job == null) return;
        if (takePrepared() != null) job.close(); // The program never joined.
        if (job.hasLeft()) return;
        throw new HocketException(mainClass
                + " ended without leaving its job in good order. Return from Hocket.run, or close the Job, first");
    }
}
