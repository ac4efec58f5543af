package io.hocket.core.engine;

import io.hocket.Type;
import io.hocket.core.os.Linux;

/// A message that came before its receive. An eager one has its bytes here, in native memory; an announced one has
/// only its envelope.
final class Message extends Queued {
    static final int EAGER = -1;

    private static final int KEPT_BYTES = 1024;

    final Peer peer;
    Type type = Type.BYTE;
    long channel;
    long bytes;
    int sendId;
    /// The first four bytes of an announced object.
    int preview;
    /// The buffer of an eager message, which outlives the message if it is small.
    long address;

    long sharedLocation;
    private int keptCapacity;

    Message(Peer peer) {
        this.peer = peer;
    }

    void allocate() {
        if (bytes <= keptCapacity) return;
        free();
        address = Linux.allocate(bytes);
        keptCapacity = bytes <= KEPT_BYTES ? (int) bytes : 0;
    }

    void trim() {
        if (keptCapacity == 0) free();
    }

    void free() {
        if (address != 0) Linux.free(address);
        address = 0;
        keptCapacity = 0;
    }
}
