package io.hocket.agrona;

import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/// Makes [Span]s of Agrona buffers.
public final class AgronaSpans {
    private AgronaSpans() {}

    /// Views all of a buffer's memory as elements of `type`, in the machine's byte order.
    ///
    /// The span keeps to the memory that the buffer has now, even if the buffer later expands or wraps something
    /// else. It is read-only unless the buffer is mutable and wraps writable memory. If the buffer wraps a bare
    /// address, the caller must keep that memory allocated while the span is in use.
    ///
    /// @throws HocketException if the buffer's capacity is not a whole number of elements
    public static Span of(DirectBuffer buffer, Type type) {
        MemorySegment memory = memoryOf(buffer);
        ByteBuffer wrapped = buffer.byteBuffer();
        boolean writable = buffer instanceof MutableDirectBuffer && (wrapped == null || !wrapped.isReadOnly());
        return Span.of(writable ? memory : memory.asReadOnly(), type);
    }

    private static MemorySegment memoryOf(DirectBuffer buffer) {
        byte[] array = buffer.byteArray();
        if (array != null) return MemorySegment.ofArray(array).asSlice(buffer.wrapAdjustment(), buffer.capacity());
        ByteBuffer wrapped = buffer.byteBuffer();
        if (wrapped == null)
            return MemorySegment.ofAddress(buffer.addressOffset()).reinterpret(buffer.capacity());
        // A segment made from the ByteBuffer, unlike one made from its address, keeps it from being collected.
        return MemorySegment.ofBuffer(wrapped.duplicate().clear()).asSlice(buffer.wrapAdjustment(), buffer.capacity());
    }
}
