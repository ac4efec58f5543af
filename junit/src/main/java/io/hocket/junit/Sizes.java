package io.hocket.junit;

import io.hocket.spawnd.client.JobSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.UniqueId;

/// Makes a test for each size of a [RanksTest]. If another annotation makes the tests, as `@ParameterizedTest` does,
/// each of them runs at every size, because JUnit chains the tests of two providers and does not multiply them.
final class Sizes implements TestTemplateInvocationContextProvider {
    private record Size(int ranks) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int invocationIndex) {
            return ranks == 1 ? "1 rank" : ranks + " ranks";
        }
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        for (var annotation : context.getRequiredTestMethod().getAnnotations()) {
            Class<?> type = annotation.annotationType();
            if (AnnotationSupport.isAnnotated(type, TestTemplate.class)
                    && type != RanksTest.class
                    && !AnnotationSupport.isAnnotated(type, RanksTest.class)) return false;
        }
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        return all(context).stream().map(Size::new);
    }

    static RanksTest annotationOf(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getRequiredTestMethod(), RanksTest.class)
                .orElseThrow();
    }

    /// Returns the sizes that one test runs at.
    static List<Integer> of(ExtensionContext test) {
        UniqueId.Segment last = UniqueId.parse(test.getUniqueId()).getLastSegment();
        if (!last.getValue().startsWith("#") || !new Sizes().supportsTestTemplate(test)) return all(test);
        return List.of(all(test).get(Integer.parseInt(last.getValue().substring(1)) - 1));
    }

    private static List<Integer> all(ExtensionContext context) {
        List<Integer> sizes = new ArrayList<>();
        for (int size : annotationOf(context).value()) {
            if (!sizes.contains(size)) sizes.add(size);
        }
        if (sizes.isEmpty() || Collections.min(sizes) < 1 || Collections.max(sizes) > JobSpec.MAX_RANKS) {
            throw new ExtensionConfigurationException(
                    "@RanksTest needs one or more numbers of ranks from 1 to %d, not %s"
                            .formatted(JobSpec.MAX_RANKS, sizes));
        }
        return sizes;
    }
}
