/// Matching, the message protocol, progress and waiting: written once, above the transport contract.
///
/// - **Calls:** `Messenger`, on a `Context`. One that cannot finish at once becomes an `Operation`: a `Send`, a
///   `Receive` or a `Probe`.
/// - **Frames:** each `Peer` has an `Outbox` and an `Inbox`. `Frames` has the format, and `MatchQueue` the matching.
/// - **Progress:** `Engine` sweeps under the `EngineLock`, for a thread in `Waiting` or for the `ProgressThread`.
/// - **Ending:** `Departure`, `Disconnection` and `Unreceived`.
/// - **Watching:** `Lookout`, `Deadlocks` and `Recorder`.
@NullMarked
package io.hocket.core.engine;

import org.jspecify.annotations.NullMarked;
