package io.hocket.jmh;

import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/// Gives the forks of a benchmark Hocket's JVM flags, so that `java -jar benchmarks.jar` needs none. A subclass's own
/// `@Fork` keeps them, unless it sets `jvmArgsPrepend`.
@State(Scope.Benchmark)
@Fork(
        jvmArgsPrepend = { // Those of jvm.options, but for the one that hides the JVM's counters from profilers.
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dchronicle.analytics.disable=true",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=dontinline,io.hocket.core.engine.Messenger::send",
            "-XX:CompileCommand=dontinline,io.hocket.core.engine.Messenger::receiveExactly",
            "-XX:CompileCommand=inline,io.hocket.core.engine.Messenger::receive",
            "-XX:CompileCommand=inline,io.hocket.runtime.MessageCalls::receive",
            "-XX:CompileCommand=inline,io.hocket.core.engine.Statuses::of",
            "-XX:CompileCommand=inline,io.hocket.Status::<init>",
            "-XX:CompileCommand=inline,java.lang.Record::<init>"
        })
public abstract class RanksBenchmark {
    /// For subclasses.
    protected RanksBenchmark() {}
}
