package io.hocket.spawnd.client;

import org.jspecify.annotations.Nullable;

/// The ranks that spawn a job.
///
/// @param job the id of their job, whose output the children share if the daemon runs it
/// @param cards what the children need to reach them, which only the runtime reads
@SuppressWarnings("ArrayRecordComponent")
public record Parents(long job, byte[] cards) {
    static Fields.Writer write(@Nullable Parents parents, Fields.Writer out) {
        out.putFlag(parents != null);
        return parents == null ? out : out.putLong(parents.job).putBytes(parents.cards);
    }

    static @Nullable Parents read(Fields.Reader in) {
        return in.getFlag() ? new Parents(in.getLong(), in.getBytes()) : null;
    }
}
