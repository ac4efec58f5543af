package io.hocket.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/// Runs a test method on several processes, with its before and after methods.
///
/// ```java
/// @RanksTest(4)
/// void sums(Comm world) {
///     assertEquals(6, world.allReduce(world.rank(), Op.SUM));
/// }
/// ```
///
/// The method, and its `@BeforeEach` and `@AfterEach` methods, may take a [io.hocket.Comm], which is a new world for
/// each test, and [Faults]. It may also be a `@ParameterizedTest`, whose arguments come first, or a `@RepeatedTest`.
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith({Sizes.class, HostExtension.class, RankExtension.class})
public @interface RanksTest {
    /// The number of ranks. With several numbers, the test runs at each.
    int[] value();

    /// Options for the ranks' JVMs, one word each, after those that they inherit from the test's JVM. Tests share ranks
    /// only if these are equal.
    String[] jvmOptions() default {};
}
