package io.hocket.system.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hocket.system.Jobs;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each dialect has every member that programs compiled for the original can use. The lists are [#describe] of Open
/// MPI 4.1.4 and 5.0.10, and of MPJ Express 0.44 without the members that show its inner workings.
class SignaturesTest {
    private static final int SHOWN = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC;

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpj"})
    void noMemberIsMissing(String dialect) throws IOException, ClassNotFoundException {
        List<String> wanted = Files.readAllLines(Jobs.ROOT.resolve("mpi/" + dialect + "/src/test/signatures.txt"));
        Set<String> found = new HashSet<>();
        URL classes =
                Jobs.ROOT.resolve("mpi/" + dialect + "/target/classes").toUri().toURL();
        // This JVM has both dialects, so the loader must not ask its parent for their classes.
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes}, getClass().getClassLoader()) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                        if (!name.startsWith("mpi.")) return super.loadClass(name, resolve);
                        Class<?> loaded = findLoadedClass(name);
                        return loaded != null ? loaded : findClass(name);
                    }
                }) {
            for (String name : wanted.stream()
                    .map(line -> line.split(" ", 2)[0])
                    .distinct()
                    .toList()) {
                found.addAll(describe(loader.loadClass(name)));
            }
        }
        assertThat(wanted)
                .hasSizeGreaterThan(200)
                .filteredOn(line -> !found.contains(line))
                .isEmpty();
    }

    static List<String> describe(Class<?> type) {
        List<String> lines = new ArrayList<>();
        lines.add((type.isInterface()
                        ? "interface"
                        : "class extends " + type.getSuperclass().getSimpleName())
                + names(" implements ", type.getInterfaces()));
        Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member ->
                        (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0 && !member.isSynthetic())
                .forEach(
                        member -> lines.add(Modifier.toString(member.getModifiers() & SHOWN) + " " + describe(member)));
        return lines.stream().map(line -> type.getName() + " " + line).sorted().toList();
    }

    private static String describe(Member member) {
        return switch (member) {
            case Field field -> field.getType().getSimpleName() + " " + field.getName();
            case Method method -> method.getReturnType().getSimpleName() + " " + method.getName() + signature(method);
            default -> "new" + signature((Constructor<?>) member);
        };
    }

    private static String signature(Executable executable) {
        Class<?>[] checked = Stream.of(executable.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .toArray(Class<?>[]::new);
        return "(" + names("", executable.getParameterTypes()) + ")" + names(" throws ", checked);
    }

    private static String names(String prefix, Class<?>[] types) {
        return types.length == 0
                ? ""
                : prefix
                        + String.join(
                                ", ", Stream.of(types).map(Class::getSimpleName).toList());
    }
}
