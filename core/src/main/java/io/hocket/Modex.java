package io.hocket;

import java.util.Optional;

/// Small attributes that each rank sets for itself and any rank can read after an exchange.
public interface Modex {
    /// Names an attribute. The project `hocket` is Hocket's own.
    ///
    /// @param project whose attribute it is
    /// @param framework the part of that project which uses it
    /// @param name its name there
    record Key(String project, String framework, String name) {}

    /// Sets one of this rank's attributes. Other ranks see it after the next [#exchange].
    void set(Key key, byte[] value);

    /// Gives every rank what the others have set. All ranks of the job call this.
    void exchange();

    /// Returns a process's attribute, as of the last exchange, or this rank's own as last set.
    Optional<byte[]> get(ProcessName process, Key key);

    /// Forgets, on this rank, every attribute that it has set or received.
    void purge();
}
