package io.hocket.core.memory;

import io.hocket.core.os.Linux;
import java.lang.ref.Cleaner;

/// Reusable native working space. It is freed on request, or else when it becomes unreachable.
public final class NativeBuffer {
    private static final Cleaner CLEANER = Cleaner.create();

    private static final class Allocation implements Runnable {
        volatile long address;
        long bytes;

        @Override
        public void run() {
            if (address != 0) Linux.free(address);
            address = 0;
            bytes = 0;
        }
    }

    private final Allocation allocation = new Allocation();

    public NativeBuffer() {
        CLEANER.register(this, allocation);
    }

    /// Returns the address of at least `bytes`. Growing loses the content.
    public long ensure(long bytes) {
        if (bytes > allocation.bytes) {
            allocation.run();
            allocation.address = Linux.allocate(bytes);
            allocation.bytes = bytes;
        }
        return allocation.address;
    }

    public long address() {
        return allocation.address;
    }

    /// Frees the space if it is larger than is worth keeping.
    public void trim(long keepBytes) {
        if (allocation.bytes > keepBytes) allocation.run();
    }
}
