package io.hocket.transport.shm;

/// A ring of slots, from one process to another, in the sender's back file.
///
///     offset  field  writer    published by  read with   holds
///          0  head   receiver  setRelease    getAcquire  the count of frames ever released
///        128  slots  sender    see below
///
/// A slot is one cache line, so a small message crosses between cores as a single line:
///
///     offset  field    published by  read with    holds
///          0  stamp    setRelease    getAcquire   the frame's number plus one (low half); the payload's size
///          8  header   the stamp     plain reads  three words
///         32  payload  the stamp     plain reads  up to 32 bytes, or else the payload's offset in the sender's file
///
/// The receiver polls the stamp of the next slot, which a lap earlier held a different number. It moves the head
/// only after it has finished with the slot and its staged payload, so the sender may then reuse both. A sender that
/// dies mid-write has not written the stamp, so half a frame is never seen.
final class Ring {
    static final int HEAD_OFFSET = 0;
    static final int SLOTS_OFFSET = 128;
    static final int SLOT_BYTES = 64;

    static final int HEADER_OFFSET = 8;
    static final int PAYLOAD_OFFSET = 32;
    static final int INLINE_BYTES = SLOT_BYTES - PAYLOAD_OFFSET;

    private Ring() {}

    static int slots(int ringBytes) {
        return (ringBytes - SLOTS_OFFSET) / SLOT_BYTES;
    }
}
