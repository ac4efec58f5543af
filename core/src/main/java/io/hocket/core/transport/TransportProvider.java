package io.hocket.core.transport;

import io.hocket.core.Component;
import io.hocket.core.Setting;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;

/// A kind of [Transport].
public interface TransportProvider extends Component {
    Setting<String> CHOICE = Setting.text(
            "hocket.transport",
            AUTOMATIC,
            "auto uses shared memory on a host and udp between hosts; shm or udp uses only that");

    /// How an endpoint is to be set up.
    ///
    /// @param ranks the ranks of the job on this host, by which memory is sized
    /// @param bell the one to ring, if another endpoint of this process has one already
    /// @param folder gives a folder for files, which only this user can read
    record Wishes(int ranks, Optional<Doorbell> bell, Callable<Path> folder) {}

    default boolean crossesHosts() {
        return false;
    }

    Transport open(Wishes wishes);
}
