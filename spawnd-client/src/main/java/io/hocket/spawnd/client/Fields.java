package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Numbers, texts and lists as bytes: big-endian, with a length before whatever has one.
public final class Fields {
    private Fields() {}

    public static final class Writer {
        private ByteBuffer out = ByteBuffer.allocate(256);

        public Writer putInt(int value) {
            room(Integer.BYTES).putInt(value);
            return this;
        }

        public Writer putLong(long value) {
            room(Long.BYTES).putLong(value);
            return this;
        }

        public Writer putFlag(boolean value) {
            return putInt(value ? 1 : 0);
        }

        public Writer putBytes(byte[] value) {
            putInt(value.length).room(value.length).put(value);
            return this;
        }

        public Writer putText(String value) {
            return putBytes(value.getBytes(UTF_8));
        }

        public Writer putTexts(List<String> values) {
            putInt(values.size());
            for (String value : values) putText(value);
            return this;
        }

        public Writer putParts(List<byte[]> values) {
            putInt(values.size());
            for (byte[] value : values) putBytes(value);
            return this;
        }

        public byte[] toBytes() {
            return Arrays.copyOf(out.array(), out.position());
        }

        private ByteBuffer room(int bytes) {
            if (out.remaining() < bytes)
                out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
            return out;
        }
    }

    /// Throws `IllegalArgumentException` at a field that does not fit, before it allocates anything.
    public static final class Reader {
        private final ByteBuffer in;

        public Reader(byte[] bytes) {
            in = ByteBuffer.wrap(bytes);
        }

        public int getInt() {
            return require(Integer.BYTES).getInt();
        }

        public long getLong() {
            return require(Long.BYTES).getLong();
        }

        public boolean getFlag() {
            return getInt() != 0;
        }

        /// Reads the size of a list whose elements take a byte or more.
        public int getCount() {
            int count = getInt();
            require(count);
            return count;
        }

        public byte[] getBytes() {
            byte[] value = new byte[getCount()];
            in.get(value);
            return value;
        }

        public String getText() {
            return new String(getBytes(), UTF_8);
        }

        public List<String> getTexts() {
            List<String> values = new ArrayList<>();
            for (int left = getCount(); left > 0; left--) values.add(getText());
            return values;
        }

        public List<byte[]> getParts() {
            List<byte[]> values = new ArrayList<>();
            for (int left = getCount(); left > 0; left--) values.add(getBytes());
            return values;
        }

        private ByteBuffer require(int bytes) {
            if (bytes >= 0 && bytes <= in.remaining()) return in;
            throw new IllegalArgumentException(
                    "a malformed message: a field needs " + bytes + " bytes, and " + in.remaining() + " remain");
        }
    }
}
