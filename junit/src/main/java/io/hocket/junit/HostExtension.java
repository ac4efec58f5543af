package io.hocket.junit;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/// In the host, has ranks run a test's methods in place of this JVM. It does nothing in a rank.
final class HostExtension implements BeforeEachCallback, InvocationInterceptor, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext test) throws Exception {
        if (RankMain.isRank()) return;
        HostedTest hosted = start(test, Sizes.of(test).getFirst(), TempFolders.ofFields(test, true));
        unchanged(hosted::awaitStep);
    }

    private static HostedTest start(ExtensionContext test, int size, Map<String, String> folders)
            throws IOException, InterruptedException {
        HostedTest hosted = new HostedTest(test, size, folders);
        test.getStore(Teams.NAMESPACE).put(HostedTest.class, hosted);
        return hosted;
    }

    private static @Nullable HostedTest hosted(ExtensionContext test) {
        return test.getStore(Teams.NAMESPACE).get(HostedTest.class, HostedTest.class);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext test) throws Throwable {
        HostedTest hosted = replace(call, test);
        if (hosted != null) hosted.awaitStep();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext test) throws Throwable {
        HostedTest hosted = replace(call, test);
        if (hosted != null && test.getExecutionException().isEmpty()) hosted.awaitStep();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext test) throws Throwable {
        interceptTestTemplateMethod(call, method, test);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext test) throws Throwable {
        HostedTest hosted = replace(call, test);
        if (hosted == null) return;
        int arguments = PlainArguments.of(method).hashCode();
        hosted.go(arguments, TempFolders.ofParameters(method));
        hosted.awaitStep();
        List<Integer> sizes = Sizes.of(test);
        if (sizes.size() == 1) return;

        hosted.finish();
        TestAbortedException abortOfAll = hosted.abort();
        for (int size : sizes.subList(1, sizes.size())) {
            hosted = start(test, size, TempFolders.ofFields(test, false)); // The first size has used the others.
            hosted.go(arguments, Map.of());
            hosted.finish();
            if (hosted.abort() == null) abortOfAll = null;
        }
        if (abortOfAll != null) throw abortOfAll;
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> call, ReflectiveInvocationContext<Method> method, ExtensionContext test) {
        throw new ExtensionConfigurationException(
                "a @TestFactory cannot be a @RanksTest. Use @ParameterizedTest with a @MethodSource");
    }

    /// Skips a call and returns what stands in for it, or in a rank, makes the call.
    private static @Nullable HostedTest replace(Invocation<Void> call, ExtensionContext test) throws Throwable {
        if (RankMain.isRank()) call.proceed();
        else call.skip();
        return hosted(test);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        HostedTest hosted = hosted(test);
        if (hosted != null) unchanged(hosted::finish);
    }

    /// A rank's exception keeps its type, even where JUnit's callback does not declare it.
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void unchanged(Executable work) throws T {
        try {
            work.execute();
        } catch (Throwable thrown) {
            throw (T) thrown;
        }
    }
}
