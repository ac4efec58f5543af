package io.hocket.bench;

import io.hocket.Type;
import io.hocket.Window;

/// A case in which rank 0 works on rank 1's part of a window that Hocket allocated.
abstract class WindowWorkload extends Workload {
    final Window window;

    WindowWorkload(Fixture fixture, Type type) {
        super(fixture);
        window = world.allocateWindow(type, bytes / type.bytes());
    }

    @Override
    void close() {
        window.close();
        super.close();
    }
}
