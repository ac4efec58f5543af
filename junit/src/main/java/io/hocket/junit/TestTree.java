package io.hocket.junit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.hierarchical.EngineExecutionContext;
import org.junit.platform.engine.support.hierarchical.Node;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/// Runs Jupiter's tests in a rank, in whatever order the host names them.
///
/// A launch for each test would run `@BeforeAll` each time, and a launch for each class would fix the order. So there
/// is one launch, of an engine whose only test serves the host. It takes Jupiter's [Node]s through their steps itself,
/// and keeps a class open until the host closes it. Extensions therefore work in a rank as they do anywhere.
final class TestTree implements TestEngine {
    /// The host times the tests, deletes their folders, and runs them side by side.
    private static final Map<String, String> SETTINGS = Map.of(
            "junit.jupiter.execution.parallel.enabled", "false",
            "junit.jupiter.execution.timeout.mode", "disabled",
            "junit.jupiter.tempdir.cleanup.mode.default", "never",
            "junit.jupiter.tempdir.factory.default", TempFolders.class.getName(),
            "junit.platform.output.capture.stdout", "false",
            "junit.platform.output.capture.stderr", "false");

    private final TestEngine jupiter = new JupiterTestEngine();
    private final Consumer<TestTree> server;
    private final Map<UniqueId, OpenNode> classes = new LinkedHashMap<>();
    private @Nullable EngineExecutionListener listener;
    private @Nullable EngineExecutionContext rootContext;

    private TestTree(Consumer<TestTree> server) {
        this.server = server;
    }

    /// Runs `server` with a tree that lasts as long as it does.
    ///
    /// @param reporter takes what tests publish
    static void serve(Consumer<TestTree> server, Consumer<Map<String, String>> reporter) throws Throwable {
        LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .enableLauncherSessionListenerAutoRegistration(false)
                .enableLauncherDiscoveryListenerAutoRegistration(false)
                .enablePostDiscoveryFilterAutoRegistration(false)
                .addTestEngines(new TestTree(server))
                .build();
        List<Throwable> failures = new ArrayList<>();
        LauncherFactory.create(config).execute(request().build(), new TestExecutionListener() {
            @Override
            public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
                reporter.accept(entry.getKeyValuePairs());
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                result.getThrowable().ifPresent(failures::add);
            }
        });
        if (!failures.isEmpty()) throw failures.getFirst();
    }

    private static LauncherDiscoveryRequestBuilder request() {
        return LauncherDiscoveryRequestBuilder.request().configurationParameters(SETTINGS);
    }

    @Override
    public String getId() {
        return "hocket-rank";
    }

    @Override
    public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
        TestDescriptor root = jupiter.discover(request, id);
        root.addChild(new Server(id.append("server", "orders")));
        return root;
    }

    @Override
    public void execute(ExecutionRequest request) {
        listener = request.getEngineExecutionListener();
        jupiter.execute(request);
    }

    private final class Server extends AbstractTestDescriptor implements Node<EngineExecutionContext> {
        Server(UniqueId id) {
            super(id, "the host's orders");
        }

        @Override
        public TestDescriptor.Type getType() {
            return TestDescriptor.Type.TEST;
        }

        @Override
        public EngineExecutionContext execute(EngineExecutionContext context, DynamicTestExecutor executor) {
            rootContext = context;
            server.accept(TestTree.this);
            return context;
        }
    }

    /// Runs a test, after opening its classes if this is their first, and throws its failure.
    void run(String testId) throws Throwable {
        List<UniqueId> path = pathOf(testId);
        OpenNode node = classes.get(path.getFirst());
        if (node == null) {
            node = new OpenNode(
                    discoverClass(path.getFirst()),
                    Objects.requireNonNull(rootContext),
                    Objects.requireNonNull(listener));
            classes.put(path.getFirst(), node);
        }
        for (UniqueId id : path.subList(1, path.size() - 1)) node = node.open(id);
        node.open(path.getLast());
        node.close(path.getLast());
    }

    private TestDescriptor discoverClass(UniqueId id) {
        TestDescriptor root = jupiter.discover(
                request().selectors(DiscoverySelectors.selectUniqueId(id)).build(), id.removeLastSegment());
        root.accept(TestDescriptor::prune);
        return root.findByUniqueId(id).orElseThrow(() -> new IllegalStateException("the rank cannot find " + id));
    }

    /// Closes a class, which runs its `@AfterAll` methods, and throws their failure.
    void close(String classId) throws Throwable {
        List<UniqueId> path = pathOf(classId);
        OpenNode node = path.size() == 1 ? classes.remove(path.getFirst()) : classes.get(path.getFirst());
        for (int i = 1; node != null && i < path.size() - 1; i++) node = node.find(path.get(i));
        if (node == null) return;
        if (path.size() == 1) node.close();
        else node.close(path.getLast());
    }

    void closeAll() throws Throwable {
        OpenNode.closeAll(classes.values());
    }

    /// Returns the ids from the outermost class down to `id`. Above them is Jupiter, perhaps inside a suite.
    private static List<UniqueId> pathOf(String id) {
        List<UniqueId> path = new ArrayList<>();
        for (UniqueId up = UniqueId.parse(id);
                !up.getLastSegment().getType().equals("engine");
                up = up.removeLastSegment()) path.addFirst(up);
        return path;
    }
}
