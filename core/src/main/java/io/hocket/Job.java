package io.hocket;

import java.net.Socket;
import java.time.Duration;
import java.util.Optional;

/// This process's membership of a job.
public interface Job extends AutoCloseable {
    /// Returns the communicator of all the job's ranks.
    Comm world();

    /// Returns where this rank runs among the job's nodes.
    JobLayout layout();

    /// Returns the table of the processes that this one knows.
    ProcessTable processes();

    /// Returns the store through which ranks publish small attributes to each other.
    Modex modex();

    /// Makes this rank send and receive objects whose class is exactly `type` with `codec`. Every rank that handles
    /// such objects registers its own.
    <T> void registerCodec(Class<T> type, Codec<T> codec);

    /// Opens a port, at which this process can accept other jobs that know its name.
    Port openPort();

    /// Returns the port that was published as `service`, waiting for at most `timeout` for that to happen.
    Optional<PortName> lookUp(String service, Duration timeout);

    /// Connects this process alone to the one at the other end of `socket`, which must call this too.
    /// The socket is used only for the introduction, and stays open; its read timeout applies.
    Intercomm join(Socket socket);

    /// Lets the job go on when a rank is killed, crashes or exits early. Calls that depend on that rank throw
    /// [RankFailedException], and the others can [Comm#shrink]. Collective on the world.
    ///
    /// @throws HocketException under a launcher other than Hocket's, which decides that by itself
    void outliveFailures();

    /// Returns how many packets and connections this rank has dropped, because they were malformed or came from no
    /// peer.
    long droppedStrays();

    /// Leaves the job, and closes its communicators, ports and shared spans. It waits for the sends and collectives
    /// that this rank has started, for dynamic communicators to disconnect, and for the jobs that this rank has
    /// spawned, but not for the other ranks. May be repeated.
    @Override
    void close();
}
