package io.hocket.junit;

import io.hocket.Comm;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/// In a rank, supplies a test's parameters and tells its [RankTest] how far it is. In the host the parameters are
/// null, for methods that are never called.
final class RankExtension
        implements ParameterResolver,
                BeforeEachCallback,
                BeforeTestExecutionCallback,
                InvocationInterceptor,
                AfterTestExecutionCallback,
                AfterEachCallback {
    private static RankTest test() {
        return RankMain.get().test();
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return (type == Comm.class || type == Faults.class) && parameter.getDeclaringExecutable() instanceof Method;
    }

    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (!RankMain.isRank()) return null;
        return parameter.getParameter().getType() == Comm.class ? test().world() : test();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (RankMain.isRank()) test().step();
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        run(call);
    }

    private static void run(Invocation<Void> call) throws Throwable {
        if (RankMain.isRank()) test().runInterruptibly(call::proceed);
        else call.proceed();
    }

    @Override
    public void beforeTestExecution(ExtensionContext context) {
        if (RankMain.isRank()) test().awaitGo();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        run(call);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        if (RankMain.isRank()) PlainArguments.check(method, test().argumentsInHost);
        run(call);
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        if (RankMain.isRank()) context.getExecutionException().ifPresent(test()::fail);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        afterTestExecution(context);
        if (RankMain.isRank()) test().runAfterMethod(call::proceed);
        else call.proceed();
    }

    /// All ranks have finished by the time that JUnit closes the test's resources.
    @Override
    public void afterEach(ExtensionContext context) {
        afterTestExecution(context);
        if (RankMain.isRank()) test().leave();
    }
}
