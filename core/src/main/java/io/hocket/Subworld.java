package io.hocket;

/// Workers that are reserved and wired up once, and then run one job after another. Get one from [Comm#reserve].
public interface Subworld extends AutoCloseable {
    /// What a job finds of the one before it.
    enum Classes {
        /// Nothing: it gets a new class loader, as any spawned job does.
        RENEWED,
        /// Its classes, with their statics and their compiled code, and whatever else it left in the JVM.
        KEPT
    }

    /// Returns the colour.
    int colour();

    /// Returns the number of ranks in each job.
    int size();

    /// Like [Comm#spawn], on these workers. The last job's intercommunicator must have been closed. Workers that have
    /// failed or do not suit `launch` are replaced first, with the loss of their classes.
    ///
    /// @throws HocketException if `launch` has another colour or number of ranks
    Intercomm spawn(Launch launch);

    /// Waits for the last job to end, and gives the workers back. Collective. May be repeated.
    @Override
    void close();
}
