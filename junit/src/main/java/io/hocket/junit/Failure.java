package io.hocket.junit;

import io.hocket.HocketException;
import io.hocket.spawnd.client.Fields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;
import org.opentest4j.ValueWrapper;

/// What a rank has thrown.
///
/// @param nanos when. The JVMs of one host read the same monotonic clock
/// @param consequence whether it is of a kind that another rank's failure causes
/// @param late whether the host had already told the rank to give up
record Failure(Throwable thrown, long nanos, boolean consequence, boolean late) {
    private static final int MAX_SERIAL_BYTES = 8 << 20;
    private static final int MAX_TRACE_CHARS = 1 << 20;
    private static final int MAX_CAUSES = 100;
    private static final int MAX_OTHERS_SHOWN = 8;

    /// Adds a line to a stack trace.
    static final class Remark extends RuntimeException {
        Remark(String text) {
            super(text, null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The class's name would only be in the way.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    static Failure of(Throwable thrown, boolean late) {
        boolean consequence = false;
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause())
            consequence |= cause instanceof HocketException || (late && cause instanceof InterruptedException);
        return new Failure(thrown, System.nanoTime(), consequence, late);
    }

    /// Returns the first failure that is a rank's own, or else the first of all, with the others that matter attached.
    /// A consequence can come before its cause: an exception may close a communicator on its way out of the test.
    static Throwable verdict(List<Failure> failures) {
        List<Failure> inOrder = new ArrayList<>(failures);
        inOrder.sort(Comparator.comparingLong(Failure::nanos));
        Failure chosen = inOrder.stream()
                .filter(failure -> !failure.consequence && !failure.isAssumption())
                .filter(failure -> !failure.late || inOrder.getFirst().isAssumption()) // An abort must hide nothing.
                .findFirst()
                .orElse(inOrder.getFirst());
        inOrder.stream()
                .filter(other -> !other.equals(chosen) && !other.isAssumption())
                .filter(other ->
                        !other.consequence || other.nanos < chosen.nanos || (chosen.consequence && !other.late))
                .limit(MAX_OTHERS_SHOWN)
                .forEach(other -> chosen.thrown.addSuppressed(other.thrown));
        return chosen.thrown;
    }

    private boolean isAssumption() {
        return thrown instanceof TestAbortedException;
    }

    Message toMessage(String rank) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        trace.getBuffer().setLength(Math.min(trace.getBuffer().length(), MAX_TRACE_CHARS));
        // The JDK's exceptions and assertion errors keep their message for no other purpose, so it can name the rank.
        boolean plain = thrown instanceof AssertionError
                || thrown.getClass().getPackageName().equals("java.lang");
        return new Message(
                Message.Kind.FAILED,
                new Fields.Writer()
                        .putLong(nanos)
                        .putFlag(consequence)
                        .putFlag(late)
                        .putText(rank)
                        .putFlag(thrown instanceof AssertionError)
                        .putText(trace.toString())
                        .putBytes(serialise(thrown, plain ? thrown.getMessage() : null, rank + ": ")));
    }

    static Failure read(Fields.Reader in) {
        long nanos = in.getLong();
        boolean consequence = in.getFlag();
        boolean late = in.getFlag();
        String rank = in.getText();
        boolean assertion = in.getFlag();
        String trace = rank + ": " + in.getText();
        Throwable thrown;
        try (ObjectInputStream objects = new ContextInput(in.getBytes())) {
            thrown = (Throwable) objects.readObject();
            thrown.addSuppressed(new Remark("thrown on " + rank));
        } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError cannotTravel) {
            thrown = assertion ? new AssertionError(trace) : new Remark(trace);
        }
        return new Failure(thrown, nanos, consequence, late);
    }

    /// Returns no bytes if `value` cannot be serialised. Fields that cannot be become null.
    private static byte[] serialise(Object value, @Nullable String message, String prefix) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            @SuppressWarnings("ReferenceEquality") // An equal string could be an expected value.
            protected @Nullable Object replaceObject(Object part) {
                if (part == message) return prefix + message;
                if (part instanceof NullPointerException e && e.getClass() == NullPointerException.class)
                    return withMessage(e);
                if (part instanceof ValueWrapper wrapper && !travels(wrapper.getValue()))
                    return ValueWrapper.create(wrapper.getStringRepresentation());
                return part instanceof Serializable ? part : null;
            }
        }) {
            objects.writeObject(value);
        } catch (IOException | RuntimeException | StackOverflowError cannotTravel) {
            return new byte[0];
        }
        return bytes.size() > MAX_SERIAL_BYTES ? new byte[0] : bytes.toByteArray();
    }

    /// The JVM keeps its account of what was null in a transient field.
    private static Throwable withMessage(NullPointerException original) {
        Throwable copy = new NullPointerException(original.getMessage()).initCause(original.getCause());
        copy.setStackTrace(original.getStackTrace());
        for (Throwable suppressed : original.getSuppressed()) copy.addSuppressed(suppressed);
        return copy;
    }

    private static boolean travels(@Nullable Object value) {
        try (ObjectOutputStream objects = new ObjectOutputStream(OutputStream.nullOutputStream())) {
            objects.writeObject(value);
            return true;
        } catch (IOException notSerialisable) {
            return false;
        }
    }

    /// Finds the test's classes where a runner keeps them in a loader of their own.
    private static final class ContextInput extends ObjectInputStream {
        ContextInput(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        type.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException e) {
                return super.resolveClass(type);
            }
        }
    }
}
