package io.hocket.system;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/// Marks a class that runs at the same time as two others of its kind, with its own tests still in turn. That suits
/// tests that mostly wait for a process, and that look at nothing that others change: the shared daemon's pool,
/// `/dev/shm`, or this JVM's properties and standard streams.
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("overlaps")
public @interface Overlaps {}
