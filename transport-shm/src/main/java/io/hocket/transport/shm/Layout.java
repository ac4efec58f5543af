package io.hocket.transport.shm;

import io.hocket.core.inspect.StatusPage;
import io.hocket.core.memory.Native;
import io.hocket.core.os.Linux;

/// Where things are in a back file. The file is sparse: only the header is reserved at first.
///
///     offset     field      writer      published by        holds
///          0     version    owner       the announcement    [#VERSION]
///          8     token      owner       the announcement    a random number that names this file
///         16     layout     owner       the announcement    the four sizes of this record, a long each
///        128     doorbell   see there
///        256     leaving    owner       setRelease          1 once the owner starts no more messages
///        264     closed     owner, or   setRelease          1 once the owner has closed the endpoint, or a peer
///                           a peer                          has seen it die
///        272     arrivals   each peer   getAndAdd           how many entries were ever made in the directory
///        384     status     see StatusPage
///        896     directory  each peer   compareAndSet       a long for each new ring that a peer sends here on: its
///                                                           name, and its index in the peer's file.
///                                                           The owner clears it
///     ringsAt    rings      see Ring                        one for each peer that the owner sends to
///     stagingAt  staging    owner       the frame's slot    blocks for payloads that do not fit in a slot
///     heapAt     heap                                       shared spans and collective areas
///
/// The owner holds a lock on the file, which tells peers that it lives.
///
/// @param directoryEntries how many peers can begin to send before the owner looks
record Layout(int directoryEntries, int ringBytes, int blocks, int blockBytes) {
    static final long VERSION = 0x486f636b65740003L; // "Hocket", 3

    static final long VERSION_OFFSET = 0;
    static final long TOKEN_OFFSET = 8;
    static final long LAYOUT_OFFSET = 16;
    static final long DOORBELL_OFFSET = 128;
    static final long LEAVING_OFFSET = 256;
    static final long CLOSED_OFFSET = 264;
    static final long ARRIVALS_OFFSET = 272;
    static final long DIRECTORY_OFFSET = StatusPage.FILE_OFFSET + StatusPage.BYTES;

    /// How many peers the owner can send to at a time.
    static final int MAX_RINGS = 4096;

    /// The low bits of a directory entry, which a ring's name leaves clear.
    static final long RING_INDEX_MASK = 0xfffff;

    private static final int KIB = 1024;
    /// With every pair of 64 ranks talking, these two and the collective areas fit in the 64 MiB that Docker gives.
    private static final long JOB_RING_BYTES = 16 * KIB * KIB;

    private static final long JOB_STAGING_BYTES = 32 * KIB * KIB;

    static Layout forJob(int ranks) {
        int ringBytes = Math.clamp(Long.highestOneBit(JOB_RING_BYTES / ranks / ranks), 4 * KIB, 16 * KIB);
        int stagingBytes = Math.clamp(Long.highestOneBit(JOB_STAGING_BYTES / ranks), 256 * KIB, 2048 * KIB);
        int blockBytes = Math.clamp(Integer.highestOneBit(stagingBytes / ranks), 8 * KIB, 64 * KIB);
        return new Layout(Math.max(400, 2 * ranks), ringBytes, stagingBytes / blockBytes, blockBytes);
    }

    static Layout read(long file) {
        return new Layout(size(file, 0), size(file, 1), size(file, 2), size(file, 3));
    }

    private static int size(long file, int index) {
        return (int) Native.getLong(file + LAYOUT_OFFSET + (long) index * Long.BYTES);
    }

    void write(long file) {
        int[] sizes = {directoryEntries, ringBytes, blocks, blockBytes};
        for (int i = 0; i < sizes.length; i++) Native.putLong(file + LAYOUT_OFFSET + (long) i * Long.BYTES, sizes[i]);
    }

    long ringsAt() {
        return Native.alignUp(DIRECTORY_OFFSET + (long) directoryEntries * Long.BYTES, Linux.PAGE_BYTES);
    }

    long ringAt(int index) {
        return ringsAt() + (long) index * ringBytes;
    }

    long stagingAt() {
        return ringAt(MAX_RINGS);
    }

    long heapAt() {
        return Native.alignUp(stagingAt() + (long) blocks * blockBytes, Linux.PAGE_BYTES);
    }

    /// Returns the name of the ring on which the owner of `token` sends in `lane`. It is never zero.
    static long ringName(long token, long lane) {
        return (token + lane * 0x9E3779B97F4A7C15L | Long.MIN_VALUE) & ~RING_INDEX_MASK;
    }
}
