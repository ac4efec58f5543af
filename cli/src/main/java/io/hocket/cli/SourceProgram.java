package io.hocket.cli;

import io.hocket.HocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// A source file to run, with all that decides how it compiles.
record SourceProgram(Path file, List<String> classPath, List<String> compilerOptions) {
    private static final List<String> SHARED_WITH_COMPILER =
            List.of("--enable-preview", "--add-modules=", "--add-exports=", "--module-path=");

    static SourceProgram of(Path file, List<String> libraries, List<String> hocket, List<String> jvmOptions) {
        if (!Files.isRegularFile(file)) throw new HocketException("there is no file " + file);
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-Xdiags:verbose"));
        options.addAll(List.of("-source", Integer.toString(Runtime.version().feature())));
        jvmOptions.stream()
                .filter(option -> SHARED_WITH_COMPILER.stream().anyMatch(option::startsWith))
                .forEach(options::add);
        return new SourceProgram(
                file.toAbsolutePath(),
                Stream.concat(libraries.stream(), hocket.stream()).toList(),
                options);
    }

    Path folder() {
        return Objects.requireNonNull(file.getParent());
    }
}
