package io.hocket.runtime;

import io.hocket.Comm;
import io.hocket.Job;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A job within a job: the same processes and links, with a world, modex, codecs, ports and children of its own. A rank
/// that fails leaves it, which releases the ranks that wait for that one, and the outer job goes on. For Hocket's own
/// modules.
public final class InnerJob {
    private final JoinedJob job;

    /// Collective on the world of `outer`. The next `Hocket.join` in this process gets the new job.
    public InnerJob(Job outer) {
        Communicator outerWorld = ((JoinedJob) outer).world();
        Wiring wiring = outerWorld.job.wiring;
        wiring.engine().expectInterrupts(); // The host does that, at a timeout or a failure.
        Ends ends = Ends.ofComm(wiring.engine());
        ends.get(Ends.MESSAGES).endJobWithThis();
        List<long[]> channels = new ArrayList<>();
        for (byte[] part : Rounds.allGather(
                outerWorld, ends.writeChannels(new Fields.Writer()).toBytes()))
            channels.add(Ends.readChannels(new Fields.Reader(part)));
        job = new JoinedJob(wiring, true);
        job.containsFailure = true;
        job.setWorld(job.communicators.assemble(ends, wiring.worldMembers(), channels, outerWorld.rank(), true));
        SubworldServer.setPrepared(job);
    }

    public Comm world() {
        return job.world();
    }

    /// Leaves, and waits until the other ranks have. May be repeated.
    ///
    /// @param failure what has gone wrong on this rank, if anything. Its children are then ended, not awaited
    public void leave(@Nullable Throwable failure) {
        var _ = SubworldServer.takePrepared();
        if (failure != null && job.containsFailure) job.fail(failure);
        else job.close();
    }

    /// Makes the calls of this rank fail if a rank that they wait for dies.
    public static void expectDeaths(Job outer) {
        ((JoinedJob) outer).wiring.engine().watchWorldForDeaths();
    }

    /// Has the daemon, which must have started `outer`, let the job go on if this rank dies.
    public static void excuseOwnDeath(Job outer) {
        ((JoinedJob) outer).excuseOwnDeath();
    }
}
