/// Implements the API: wire-up, jobs and communicators.
///
/// - **Joining:** `RuntimeProvider` has a launcher's `Membership` turned by `WireUp` into the `Wiring` of a
///   `JoinedJob`.
/// - **Communicators:** `Communicator` and `Intercommunicator` are what users hold. `Communicators` makes them from
///   `Member`s and `Ends`.
/// - **Other jobs:** `Spawner` and `Children` start them, and `Bridge` connects to them.
/// - **Subworlds:** `ReservedWorkers` in the parents, and `SubworldServer` in the workers.
/// - **For other modules:** `Extensions` serves package `mpi`, and `InnerJob` the JUnit extension.
@NullMarked
package io.hocket.runtime;

import org.jspecify.annotations.NullMarked;
