package io.hocket.jmh;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Marks the public method that peers call over and over, in place of a benchmark's own. It is in the benchmark's
/// class, and may take states.
///
/// ```java
/// @Serves("pingPong")
/// public void echo() {
///     world.receive(message, 0, 0);
///     world.send(message, 0, 0);
/// }
/// ```
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Serves {
    /// The names of the `@Benchmark` methods that it serves.
    String[] value();
}
