package io.hocket.junit;

import io.hocket.core.Background;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/// Says where a rank's threads are.
final class Stacks {
    private static final int MAX_CHARS = 256 * 1024;

    private Stacks() {}

    /// Describes the test's thread down to where JUnit called it, and then the threads that the test has started.
    static String describe(Thread testThread) {
        StringBuilder text = new StringBuilder();
        Map<Thread, StackTraceElement[]> all = new HashMap<>(Thread.getAllStackTraces());
        add(text, testThread, Objects.requireNonNull(all.remove(testThread)));
        all.forEach((thread, frames) -> {
            boolean ofTest = Objects.equals(thread.getThreadGroup(), testThread.getThreadGroup())
                    && !Background.isOwn(thread)
                    && thread.threadId() > testThread.threadId();
            if (ofTest && frames.length > 0 && text.length() < MAX_CHARS) add(text.append("\n   "), thread, frames);
        });
        return text.toString();
    }

    private static void add(StringBuilder text, Thread thread, StackTraceElement[] frames) {
        text.append(" \"").append(thread.getName()).append("\" ").append(thread.getState());
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().startsWith("org.junit.jupiter.engine.")) break;
            text.append("\n\tat ").append(frame);
        }
    }
}
