package io.hocket.agrona;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.Span;
import io.hocket.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.ExpandableDirectByteBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class AgronaSpansTest {
    private static MemorySegment memoryOf(DirectBuffer buffer) {
        return AgronaSpans.of(buffer, Type.INT).segment().orElseThrow();
    }

    @Test
    void aSpanSharesTheMemoryOfEveryKindOfBuffer() {
        try (Arena arena = Arena.ofConfined()) {
            List<MutableDirectBuffer> buffers = List.of(
                    new UnsafeBuffer(new byte[16]),
                    new UnsafeBuffer(new byte[64], 5, 16),
                    new UnsafeBuffer(ByteBuffer.allocate(64).slice(7, 40), 3, 16),
                    new UnsafeBuffer(
                            ByteBuffer.allocateDirect(64).slice(7, 40).limit(2).position(1), 8, 16),
                    new UnsafeBuffer(new UnsafeBuffer(ByteBuffer.allocateDirect(64), 8, 40), 4, 16),
                    new UnsafeBuffer(arena.allocate(16).address(), 16),
                    new ExpandableArrayBuffer(16),
                    new ExpandableDirectByteBuffer(16));
            for (MutableDirectBuffer buffer : buffers) {
                Span span = AgronaSpans.of(buffer, Type.INT);
                assertThat(span.type()).isEqualTo(Type.INT);
                assertThat(span.count()).isEqualTo(4);
                MemorySegment memory = span.segment().orElseThrow();
                buffer.putInt(0, 11);
                memory.set(JAVA_INT_UNALIGNED, 12, 22);
                assertThat(memory.get(JAVA_INT_UNALIGNED, 0)).isEqualTo(11);
                assertThat(buffer.getInt(12)).isEqualTo(22);
            }
        }
    }

    @Test
    void readOnlyMemoryStaysReadOnly() {
        for (ByteBuffer bytes : List.of(ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8))) {
            assertThat(memoryOf(new UnsafeBuffer(bytes.asReadOnlyBuffer())).isReadOnly())
                    .isTrue();
        }
    }

    @Test
    void anEmptyBufferWorksAndAPartOfAnElementIsRefused() {
        assertThat(AgronaSpans.of(new UnsafeBuffer(), Type.LONG).count()).isZero();
        assertThatThrownBy(() -> memoryOf(new UnsafeBuffer(new byte[6]))).isInstanceOf(HocketException.class);
    }
}
