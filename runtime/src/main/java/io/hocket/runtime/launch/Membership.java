package io.hocket.runtime.launch;

import io.hocket.JobLayout;
import io.hocket.ProcessInfo;
import io.hocket.ProcessName;
import io.hocket.ProcessTable;
import io.hocket.control.Seat;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// A process's place in a job, and its line to the launcher.
public interface Membership {
    ProcessName name();

    /// Returns the number of ranks in the job.
    int size();

    /// Returns the index of this rank's program among the job's.
    default int component() {
        return 0;
    }

    /// Returns the name of each rank's node. A launcher may have other names than the hosts' own.
    default List<String> nodeOfEachRank(ProcessTable processes) {
        return processes.world().stream().map(ProcessInfo::host).toList();
    }

    default JobLayout layout(ProcessTable processes) {
        List<String> nodeOfRank = nodeOfEachRank(processes);
        List<String> nodes = nodeOfRank.stream().distinct().toList();
        int rank = name().rank();
        String own = nodeOfRank.get(rank);
        int localRank = Collections.frequency(nodeOfRank.subList(0, rank), own);
        return new JobLayout(
                nodes, nodes.indexOf(own), localRank, Collections.frequency(nodeOfRank, own), rank, component());
    }

    /// Returns every rank's bytes, in rank order, once all have called this. Wire-up does so two to four times, and
    /// only in a job of several ranks.
    List<byte[]> exchange(byte[] mine) throws IOException;

    /// Returns this rank's place on its host's control driver. Without one, as in any job that spans hosts, control
    /// messages travel in the ranks' own links.
    Optional<Seat> seat();

    /// Returns what the job's parents sent for it to reach them, if it was spawned.
    default Optional<byte[]> parentCards() {
        return Optional.empty();
    }

    /// Sends the parents what they need to reach this job.
    default void answerParents(byte[] cards) {
        throw new IllegalStateException("this job has no parents");
    }

    /// Returns the environment that children inherit.
    default Environment environment() throws IOException {
        return Environment.ofThisProcess();
    }

    /// Returns whether [#connectToDaemon] leads on to a launcher that all of the job's hosts share.
    default boolean hasLauncherOfHosts() {
        return false;
    }

    /// Connects to the daemon that starts this job's children.
    default DaemonClient connectToDaemon() throws IOException {
        return Daemons.connect(Installation.discover());
    }

    /// Tells the launcher that this rank has failed, so that it ends the job.
    void fail(Throwable cause);

    /// Tells the launcher that this rank has left the job in good order.
    void leave();
}
