package app;

import io.hocket.Comm;
import io.hocket.Op;
import io.hocket.Span;
import io.hocket.Type;
import io.hocket.agrona.AgronaSpans;
import java.io.File;
import org.agrona.concurrent.UnsafeBuffer;

/// Uses the program's own versions of libraries that Hocket uses too.
public final class Libraries {
    /// No manifest can give this flag, so under plain `java -jar` the program does without its Agrona, and objects.
    static final boolean MAY_USE_UNSAFE = System.getProperty("sun.misc.unsafe.memory.access") != null;

    private Libraries() {}

    /// Names the jars that this code's Agrona, Aeron and picocli come from.
    public static String origins() {
        return jarOf("org.agrona.DirectBuffer") + " " + jarOf("io.aeron.Aeron") + " " + jarOf("picocli.CommandLine");
    }

    private static String jarOf(String className) {
        try {
            Class<?> type = Class.forName(className, false, Libraries.class.getClassLoader());
            return new File(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .getPath())
                    .getName();
        } catch (ClassNotFoundException e) {
            return "none";
        }
    }

    /// Counts the ranks on a new communicator, which takes Hocket's Aeron, from a buffer of the program's Agrona.
    public static int count(Comm ranks) {
        Span one = MAY_USE_UNSAFE ? oneInABuffer() : Span.of(new int[] {1});
        int[] count = new int[1];
        try (Comm copy = ranks.duplicate()) {
            copy.allReduce(one, Span.of(count), Op.SUM);
        }
        return count[0];
    }

    private static Span oneInABuffer() {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[Integer.BYTES]);
        buffer.putInt(0, 1);
        return AgronaSpans.of(buffer, Type.INT);
    }
}
