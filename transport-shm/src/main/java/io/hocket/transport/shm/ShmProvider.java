package io.hocket.transport.shm;

import io.hocket.core.Configurable;
import io.hocket.core.Setting;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import java.nio.file.Path;
import java.util.List;

/// The `shm` transport component.
public final class ShmProvider implements TransportProvider, Configurable {
    static final Setting<Path> FOLDER =
            new Setting<>("hocket.shm.folder", "/dev/shm", "The file system that holds the back files", Path::of);

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public Transport open(Wishes wishes) {
        return new ShmTransport(BackFile.create(FOLDER.get(), Layout.forJob(wishes.ranks())));
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(FOLDER);
    }
}
