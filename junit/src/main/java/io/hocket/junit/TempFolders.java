package io.hocket.junit;

import io.hocket.spawnd.client.Fingerprint;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.platform.commons.support.AnnotationSupport;

/// Gives all ranks one folder for each `@TempDir`. It is the one that JUnit has made in the host, and deletes there.
/// Where the host has none yet, as for a parameter of a before method, it lies in the team's folder.
final class TempFolders implements TempDirFactory {
    /// JUnit would say on every rank that it leaves the folder alone. A logger keeps its level only while it is held.
    private static final class Quiet {
        static final Logger CLEAN_UP =
                Logger.getLogger("org.junit.jupiter.engine.extension.TempDirectory$CloseablePath");
    }

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
        String key = element.getAnnotatedElement() instanceof Parameter parameter
                ? keyOf(parameter)
                : element.getAnnotatedElement().toString();
        Quiet.CLEAN_UP.setLevel(Level.WARNING);
        RankMain rank = RankMain.get();
        String ofHost = rank.test().folders.get(key);
        String own = Fingerprint.of(List.of(context.getUniqueId(), key));
        return Files.createDirectories(ofHost != null ? Path.of(ofHost) : rank.folder.resolve(own));
    }

    private static String keyOf(Parameter parameter) {
        return parameter.getDeclaringExecutable() + " " + parameter.getName();
    }

    /// In the host, returns the folders of the static fields, and of the others if `ofInstances`.
    static Map<String, String> ofFields(ExtensionContext test, boolean ofInstances) throws IllegalAccessException {
        Map<String, String> folders = new HashMap<>();
        for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
            for (Field field : AnnotationSupport.findAnnotatedFields(instance.getClass(), TempDir.class)) {
                field.setAccessible(true);
                if (ofInstances || Modifier.isStatic(field.getModifiers()))
                    put(folders, field.toString(), field.get(instance));
            }
        }
        return folders;
    }

    static Map<String, String> ofParameters(ReflectiveInvocationContext<Method> call) {
        Map<String, String> folders = new HashMap<>();
        Parameter[] parameters = call.getExecutable().getParameters();
        for (int i = 0; i < parameters.length; i++) {
            if (AnnotationSupport.isAnnotated(parameters[i], TempDir.class))
                put(folders, keyOf(parameters[i]), call.getArguments().get(i));
        }
        return folders;
    }

    private static void put(Map<String, String> folders, String key, @Nullable Object folder) {
        if (folder instanceof File
                || (folder instanceof Path path && path.getFileSystem().equals(FileSystems.getDefault())))
            folders.put(key, folder.toString());
    }
}
