package io.hocket;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A communicator: ranks, numbered from zero, with messages and collectives of their own.
///
/// Any thread may call it, virtual threads too. Threads that make collective calls at the same time need a
/// communicator each, because all ranks must make those calls in one order. Methods that make a communicator are
/// collective. Only Hocket implements this interface.
public interface Comm extends Messages, Collectives, AutoCloseable {
    /// Returns this process's rank.
    int rank();

    /// Returns the number of ranks.
    int size();

    /// Returns the job that this process has joined.
    Job job();

    /// Returns the processes, in rank order.
    Group group();

    /// Allocates `count` zeroed elements in shared memory. This is a local call, and the span works with any of the
    /// job's communicators.
    SharedSpan allocate(Type type, long count);

    /// Returns a window with `count` new zeroed elements on this rank, which ranks on its host reach directly.
    /// Collective; ranks may give different counts.
    Window allocateWindow(Type type, long count);

    /// Returns a window on `local`. Unless that is shared, other ranks reach it through messages. Collective.
    Window window(Span local);

    /// Returns a communicator of the same ranks, whose messages never mix with this one's.
    Comm duplicate();

    /// Returns a communicator of the ranks that gave the same `colour`, ordered by `key` and then by rank.
    Comm split(int colour, int key);

    /// Returns a communicator of the ranks that share memory with this one, in rank order.
    Comm splitByHost();

    /// Returns a communicator of `group` to its members, and nothing to other ranks. Every rank calls this; ranks
    /// may pass different groups if these have no member in common.
    Optional<Comm> create(Group group);

    /// Returns a communicator of the ranks that have neither died nor left, in their present order. All of those
    /// call this, and get the same ranks even if more die meanwhile. The new communicator may then have a dead
    /// member, and need shrinking in its turn. See [Job#outliveFailures].
    /// The caller gives this communicator up, and may only ask for its group and close it. Other ranks' calls that
    /// wait for the caller on it throw [RankFailedException], so that they come to shrink too.
    Comm shrink();

    /// Returns a communicator of the same ranks, laid out on a grid.
    ///
    /// @param dimensions the grid's extent along each axis, whose product is [#size]; zeros are filled in as evenly
    ///     as possible
    /// @param periodic for each axis, whether it wraps around
    Grid grid(int[] dimensions, boolean[] periodic);

    /// Starts a job of these programs, whose ranks are numbered in that order, and returns the connection to it once it
    /// has joined. Collective; rank 0's arguments count. The children find this communicator's ranks in [#parent].
    ///
    /// @throws HocketException on every rank, if the job cannot be started or ends before it joins
    Intercomm spawn(Launch... programs);

    /// Returns the connection to the ranks that spawned this job, if any did.
    Optional<Intercomm> parent();

    /// Reserves `ranks` workers for jobs that get new classes each time. Collective.
    default Subworld reserve(int colour, int ranks) {
        return reserve(colour, ranks, Subworld.Classes.RENEWED);
    }

    /// Reserves `ranks` workers, under a colour that no other open subworld of this communicator has. Collective.
    Subworld reserve(int colour, int ranks, Subworld.Classes classes);

    /// Waits for another job to [#connect] to `port`. Collective; the root's port and timeout count.
    ///
    /// @throws HocketException on every rank, if none does in time
    Intercomm accept(@Nullable Port port, int root, Duration timeout);

    /// Connects to a job that calls [#accept]. Collective; the root's port and timeout count.
    ///
    /// @throws HocketException on every rank, if the port is closed or does not accept in time
    Intercomm connect(@Nullable PortName port, int root, Duration timeout);

    /// Returns whether this spans jobs, or otherwise has ranks from both sides of an [Intercomm]. Closing it is then
    /// collective, as in [Intercomm#close].
    boolean isDynamic();

    /// Frees the communicator on this rank, once what was started on it has finished. Messages that nobody has
    /// received are dropped. May be repeated. The world is closed by [Job#close] alone.
    @Override
    void close();
}
