package io.hocket.runtime;

import io.hocket.collectives.Tags;
import io.hocket.core.engine.Messenger;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.List;

/// The allgather of a modex that has no control driver: parts go up a binomial tree of messages, and all of them come
/// back down. Each subtree is a run of ranks, so ranks that are placed host by host cross the network once a host.
record TreeGather(Messenger messenger, int rank, int size) {
    List<byte[]> allGather(byte[] own) {
        List<byte[]> parts = new ArrayList<>(List.of(own));
        int width = 1;
        for (; width < size && (rank & width) == 0; width *= 2) {
            if (rank + width < size)
                parts.addAll(new Fields.Reader(messenger.receiveObject(rank + width, Tags.MODEX)).getParts());
        }
        byte[] packed = new Fields.Writer().putParts(parts).toBytes();
        if (rank != 0) {
            messenger.sendObject(packed, rank - width, Tags.MODEX);
            packed = messenger.receiveObject(rank - width, Tags.MODEX);
        }
        for (width /= 2; width > 0; width /= 2) {
            if (rank + width < size) messenger.sendObject(packed, rank + width, Tags.MODEX);
        }
        return new Fields.Reader(packed).getParts();
    }
}
