package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.Intercomm;
import io.hocket.Launch;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.Subworld;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Program;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The parents' side of a [Subworld]: a spawned job of [SubworldServer], which takes its orders through shared memory.
final class ReservedWorkers implements Subworld {
    static final int ORDER_TAG = 0;

    private static final String SERVER = SubworldServer.class.getName();

    private final Communicator comm;
    private final int colour;
    private final int size;
    private final Classes classes;
    private final Runnable onClose;
    private @Nullable Intercommunicator control;
    private @Nullable Program server;
    private @Nullable Intercommunicator lastJob;
    private boolean closed;

    ReservedWorkers(Communicator comm, int colour, int size, Classes classes, Runnable onClose) {
        this.comm = comm;
        this.colour = colour;
        this.size = size;
        this.classes = classes;
        this.onClose = onClose;
        workersFor(agreedProgram("reserve", () -> Launch.of(SERVER).ranks(size)));
    }

    @Override
    public int colour() {
        return colour;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Intercomm spawn(Launch launch) {
        return spawnFrom(() -> launch);
    }

    /// @param launch is asked at rank 0 alone
    synchronized Intercomm spawnFrom(Supplier<Launch> launch) {
        if (closed) throw error("has been closed");
        if (lastJob != null && !lastJob.isClosed())
            throw error("still has a job. Close that job's intercommunicator first");
        if (comm.size() > 1) comm.agreeOn("spawn in the subworld of colour " + colour);
        Program program = agreedProgram("spawn", launch);
        lastJob = tryToRun(program);
        if (lastJob == null) lastJob = tryToRun(program);
        if (lastJob == null) throw error("lost its new workers before they could run " + program.mainClass());
        return lastJob;
    }

    private Program agreedProgram(String purpose, Supplier<Launch> source) {
        return Program.read(new Fields.Reader(Rounds.fromRoot(comm, 0, purpose, () -> {
            Launch launch = source.get();
            if (launch.colour().orElse(colour) != colour) {
                throw new HocketException("the launch has colour %d, but the subworld has %d"
                        .formatted(launch.colour().getAsInt(), colour));
            }
            if (launch.ranks() != size) {
                throw new HocketException("the launch has %d ranks, but the subworld of colour %d has %d"
                        .formatted(launch.ranks(), colour, size));
            }
            return Launches.programOf(launch, comm.job.wiring.membership())
                    .write(new Fields.Writer())
                    .toBytes();
        })));
    }

    private Intercommunicator workersFor(Program program) {
        Program wanted = program.running(SERVER, List.of(classes.name()));
        if (control != null && wanted.equals(server)) return control;
        dismiss();
        control = comm.job.children.spawn(comm, () -> List.of(wanted));
        server = wanted;
        return control;
    }

    /// Returns null, and dismisses the workers, if an earlier job has cost them their lives or their trust.
    private @Nullable Intercommunicator tryToRun(Program program) {
        Intercommunicator workers = workersFor(program);
        Ends ends = Ends.ofIntercomm(comm.ends.engine());
        List<SubworldOffer> offers;
        try {
            if (comm.rank() == 0) order(workers, program);
            offers = offersOf(workers, ends);
        } catch (RuntimeException interrupted) {
            ends.close();
            dismiss();
            throw interrupted;
        }
        if (!offers.isEmpty() && SubworldOffer.allReady(offers))
            return SubworldOffer.connect(comm.job, workers, comm.size(), ends, offers);
        ends.close();
        for (SubworldOffer offer : offers) {
            if (!offer.problem().isEmpty()) throw error("cannot start its job: " + offer.problem());
        }
        dismiss();
        return null;
    }

    private void order(Intercommunicator workers, Program program) {
        byte[] order = new Fields.Writer()
                .putText(program.mainClass())
                .putTexts(program.arguments())
                .toBytes();
        try {
            for (int worker = 0; worker < size; worker++) workers.messenger().sendObject(order, worker, ORDER_TAG);
        } catch (RankFailedException diedEarlier) {
            // All parents find that out together, in the exchange of offers.
        }
    }

    /// Returns no offers, to every parent, if any of them finds that a worker has died.
    private List<SubworldOffer> offersOf(Intercommunicator workers, Ends ends) {
        List<SubworldOffer> offers;
        try {
            offers = SubworldOffer.exchange(workers, false, "", ends, new Ends(ends.engine(), List.of()));
        } catch (RankFailedException died) {
            offers = List.of();
        }
        return comm.size() == 1 || comm.allReduce(offers.size(), Op.MIN) > 0 ? offers : List.of();
    }

    private void dismiss() {
        if (control != null) control.disconnect();
        control = null;
    }

    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        onClose.run();
        if (lastJob != null) lastJob.disconnect();
        dismiss();
    }

    private HocketException error(String problem) {
        return new HocketException("rank " + comm.rank() + ": the subworld of colour " + colour + " " + problem);
    }
}
