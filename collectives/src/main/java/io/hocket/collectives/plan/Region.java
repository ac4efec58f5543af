package io.hocket.collectives.plan;

/// A run of records in one of a call's buffers.
public record Region(Buffer buffer, long offset, long count) {
    /// `IN` is never written. `SCRATCH` is as large as the steps need, and starts with no particular content.
    public enum Buffer {
        IN,
        OUT,
        SCRATCH
    }

    public Region slice(long from, long length) {
        return new Region(buffer, offset + from, length);
    }
}
