/// Starts the ranks of a job, carries their output, and ends them together.
///
/// - **The daemon:** `DaemonMain`, or `FreshJob` for a private one; `Daemon`, `Listener`, and a `Session` for each
///   client.
/// - **Workers:** `Pool`, `Worker`, `JvmKind` and `WorkerCommand`. `Trainer` and `AotTraining` warm them.
/// - **A job:** `Supervisor` commands `Ranks`, which on this host are `LocalRanks`, and `JobState` finds its `Fault`.
/// - **Output:** from a worker's `OutputPipe` to a `LineSink` of the job's `Terminal`.
/// - **Many hosts:** these talk in pairs, over the tree of package `hosts`:
///
///         in the launcher   on a host      about
///         ClusterJob        HostMain       start and end
///         RemoteRanks       HostedRanks    a job's ranks
///         RemoteClient      ClientRelay    spawns and names
///         HostOutput        OutputRelay    output
///         InputRelay        InputPipe      input
@NullMarked
package io.hocket.spawnd;

import org.jspecify.annotations.NullMarked;
