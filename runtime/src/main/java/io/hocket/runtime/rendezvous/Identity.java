package io.hocket.runtime.rendezvous;

import io.hocket.spawnd.client.Fields;

/// A rank, as messages name it.
public record Identity(int rank, long pid, String node) {
    Fields.Writer write(Fields.Writer out) {
        return out.putInt(rank).putLong(pid).putText(node);
    }

    static Identity read(Fields.Reader in) {
        return new Identity(in.getInt(), in.getLong(), in.getText());
    }

    @Override
    public String toString() {
        return "rank " + rank + " (process " + pid + " on " + node + ")";
    }
}
