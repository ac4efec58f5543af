package io.hocket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import io.hocket.HocketException;
import io.hocket.mpi.Dialect;
import io.hocket.spawnd.client.Fingerprint;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/// Compiles a source file by the rules of `java File.java`: its package gives the root of the source tree, and the
/// other files of that tree are compiled if it refers to them.
final class SourceCompiler implements TaskListener {
    /// @param sources the files that were read, with the [Fingerprint] that each had just before
    record Result(String mainClass, Path sourceRoot, Map<Path, String> sources) {}

    private final SourceProgram program;
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Map<Path, String> sources = new LinkedHashMap<>();
    private final List<String> classesWithMain = new ArrayList<>();

    private SourceCompiler(SourceProgram program) {
        this.program = program;
    }

    static Result compile(SourceProgram program, Path classes) throws IOException {
        return new SourceCompiler(program).compileInto(classes);
    }

    private Result compileInto(Path classes) throws IOException {
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            sources.put(program.file(), Fingerprint.ofContent(program.file()));
            JavaFileObject source = new AnyName(
                    files.getJavaFileObjects(program.file()).iterator().next());
            CompilationUnitTree unit =
                    task(files, source, new StringWriter()).parse().iterator().next();
            String packageName =
                    unit.getPackageName() == null ? "" : unit.getPackageName().toString();
            Path root = sourceRoot(packageName);
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            files.setLocationFromPaths(
                    StandardLocation.CLASS_PATH,
                    program.classPath().stream().map(Path::of).toList());
            StringWriter messages = new StringWriter();
            JavacTask task = task(files, source, messages);
            task.addTaskListener(this);
            task.addTaskListener(new TaskListener() {
                @Override
                public void finished(TaskEvent event) {
                    if (event.getKind() == TaskEvent.Kind.ANALYZE) noteMain(task, event.getTypeElement());
                }
            });
            if (!task.call()) {
                throw new HocketException(program.file().getFileName() + " does not compile:\n"
                        + Dialect.withAdvice(messages.toString().stripTrailing()));
            }
            return new Result(mainClass(unit, packageName), root, sources);
        } catch (IllegalArgumentException badOption) {
            throw new HocketException("cannot compile " + program.file() + ": " + badOption.getMessage(), badOption);
        }
    }

    @Override
    public void started(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE) {
            sources.computeIfAbsent(Path.of(event.getSourceFile().toUri()), Fingerprint::ofContent);
        }
    }

    private JavacTask task(StandardJavaFileManager files, JavaFileObject source, StringWriter messages) {
        return (JavacTask) javac.getTask(messages, files, null, program.compilerOptions(), null, List.of(source));
    }

    private void noteMain(JavacTask task, TypeElement type) {
        if (ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                .anyMatch(method -> method.getSimpleName().contentEquals("main"))) {
            classesWithMain.add(task.getElements().getBinaryName(type).toString());
        }
    }

    /// A file that does not lie where its package says is a tree of its own.
    private Path sourceRoot(String packageName) {
        Path packagePath = Path.of(packageName.replace('.', '/'));
        Path folder = program.folder().normalize();
        if (packageName.isEmpty() || !folder.endsWith(packagePath)) return program.folder();
        return folder.resolve("../".repeat(packagePath.getNameCount())).normalize();
    }

    /// Chooses the file's first class if that has a main method, or else the class that is named as the file.
    private String mainClass(CompilationUnitTree unit, String packageName) {
        String prefix = packageName.isEmpty() ? "" : packageName + ".";
        String fileName = program.file().getFileName().toString();
        List<String> candidates = new ArrayList<>();
        unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .limit(1)
                .forEach(first -> candidates.add(prefix + ((ClassTree) first).getSimpleName()));
        candidates.add(prefix + fileName.substring(0, fileName.length() - ".java".length()));
        return candidates.stream()
                .filter(classesWithMain::contains)
                .findFirst()
                .orElseThrow(() -> new HocketException(
                        fileName + " has no main method in its first class, nor in a class named as the file"));
    }

    /// Lets a public class have another name than its file.
    private static final class AnyName extends ForwardingJavaFileObject<JavaFileObject> {
        AnyName(JavaFileObject file) {
            super(file);
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }
}
