package io.hocket.junit;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.platform.commons.support.AnnotationSupport;

/// The arguments of a parameterised test that can be compared between JVMs. Each JVM asks the source itself, and one
/// that orders them by chance, as `Set.of` does, would have a test pass under the name of an argument that fails.
final class PlainArguments {
    private PlainArguments() {}

    /// Returns them as text. An annotated parameter may be an extension's, such as a free port, and is left out.
    static List<String> of(ReflectiveInvocationContext<Method> call) {
        if (!AnnotationSupport.isAnnotated(call.getExecutable(), ParameterizedTest.class)) return List.of();
        List<String> texts = new ArrayList<>();
        Parameter[] parameters = call.getExecutable().getParameters();
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i].getAnnotations().length > 0) continue;
            Object value = call.getArguments().get(i);
            if (value instanceof Enum<?> constant) texts.add(constant.name());
            else if (value != null && isPlain(value.getClass())) texts.add(value.toString());
        }
        return texts;
    }

    private static boolean isPlain(Class<?> type) {
        return type == String.class || MethodType.methodType(type).hasWrappers();
    }

    static void check(ReflectiveInvocationContext<Method> call, int hashCodeInHost) {
        List<String> own = of(call);
        if (own.hashCode() == hashCodeInHost) return;
        throw new ExtensionConfigurationException(("this rank has the arguments %.200s, and the test's JVM has others."
                        + " A source must give the same ones in the same order in every JVM, which Set.of, Map.of"
                        + " and a Random without a seed do not")
                .formatted(own));
    }
}
