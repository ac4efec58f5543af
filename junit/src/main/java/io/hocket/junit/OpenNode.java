package io.hocket.junit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.hierarchical.EngineExecutionContext;
import org.junit.platform.engine.support.hierarchical.Node;

/// A class, a template or a test that has been through the first half of a [Node]'s steps: `prepare`, `before` and
/// `execute`. Its children run next, and `after` and `cleanUp` follow when it is closed.
final class OpenNode {
    private final Node<EngineExecutionContext> node;
    private final EngineExecutionListener listener;
    private final Map<UniqueId, TestDescriptor> children = new HashMap<>();
    private final Map<UniqueId, OpenNode> open = new LinkedHashMap<>();
    private EngineExecutionContext context;
    private boolean prepared;

    /// What went wrong in opening, which fails each test below.
    private @Nullable Throwable failure;

    @SuppressWarnings("unchecked") // All of Jupiter's descriptors are nodes, and take the contexts of their parents.
    OpenNode(TestDescriptor descriptor, EngineExecutionContext parentContext, EngineExecutionListener listener) {
        this.node = (Node<EngineExecutionContext>) descriptor;
        this.listener = listener;
        this.context = parentContext;
        try {
            listener.dynamicTestRegistered(descriptor); // Or the launcher would refuse its report entries.
            context = node.prepare(context);
            prepared = true;
            context = node.before(context);
            context = node.execute(context, new Collector());
        } catch (Throwable thrown) {
            failure = thrown;
        }
        for (TestDescriptor child : descriptor.getChildren()) children.put(child.getUniqueId(), child);
    }

    /// Keeps the tests that a template makes, to run them when they are asked for.
    private final class Collector implements Node.DynamicTestExecutor {
        @Override
        public void execute(TestDescriptor child) {
            children.put(child.getUniqueId(), child);
        }

        @Override
        public Future<?> execute(TestDescriptor child, EngineExecutionListener unused) {
            execute(child);
            return CompletableFuture.completedFuture(child);
        }

        @Override
        public void awaitFinished() {}
    }

    @Nullable
    OpenNode find(UniqueId childId) {
        return open.get(childId);
    }

    OpenNode open(UniqueId childId) throws Throwable {
        if (open.containsKey(childId)) return open.get(childId);
        TestDescriptor child = children.remove(childId);
        // A source of arguments can fail after it has given some.
        if (failure != null
                && (child == null || !childId.getLastSegment().getValue().startsWith("#"))) throw failure;
        if (child == null) {
            throw new IllegalStateException("this rank has no test " + childId
                    + ". A source of arguments must give the same ones in every JVM");
        }
        OpenNode opened = new OpenNode(child, context, listener);
        open.put(childId, opened);
        return opened;
    }

    void close(UniqueId childId) throws Throwable {
        OpenNode child = open.remove(childId);
        if (child == null) return;
        child.close();
        if (child.failure != null && ((TestDescriptor) child.node).isTest()) throw child.failure;
    }

    void close() throws Throwable {
        if (prepared)
            runAll(List.of(() -> closeAll(open.values()), () -> node.after(context), () -> node.cleanUp(context)));
    }

    static void closeAll(Collection<OpenNode> nodes) throws Throwable {
        List<Executable> steps = new ArrayList<>();
        for (OpenNode node : nodes) steps.addFirst(node::close);
        runAll(steps);
    }

    private static void runAll(List<Executable> steps) throws Throwable {
        Throwable first = null;
        for (Executable step : steps) {
            try {
                step.execute();
            } catch (Throwable thrown) {
                if (first == null) first = thrown;
                else if (!first.equals(thrown)) first.addSuppressed(thrown);
            }
        }
        if (first != null) throw first;
    }
}
