package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/// One program of a job, and how many ranks run it.
///
/// @param jvmOptions the user's options, which override Hocket's
/// @param classPath the program's own entries, without Hocket's and without wildcards
/// @param folder the working folder
/// @param tasks how and where its ranks are started
public record Program(
        int ranks,
        List<String> jvmOptions,
        List<String> classPath,
        String mainClass,
        List<String> arguments,
        Environment environment,
        String folder,
        TaskOptions tasks) {
    /// The most characters of arguments and environment together.
    static final int MAX_TEXT = 4 << 20;

    public Program {
        jvmOptions = List.copyOf(jvmOptions);
        classPath = List.copyOf(classPath);
        arguments = List.copyOf(arguments);
        long text = environment.block().length();
        for (String argument : arguments) text += argument.length() + 1;
        if (text > MAX_TEXT) {
            throw new IllegalArgumentException(
                    "the arguments and environment of %s have %d characters, but the limit is %d"
                            .formatted(mainClass, text, MAX_TEXT));
        }
    }

    public Program(
            int ranks,
            List<String> jvmOptions,
            List<String> classPath,
            String mainClass,
            List<String> arguments,
            Environment environment,
            String folder) {
        this(ranks, jvmOptions, classPath, mainClass, arguments, environment, folder, TaskOptions.DEFAULT);
    }

    /// Returns the same program in other surroundings.
    public Program in(Environment otherEnvironment, String otherFolder, List<String> otherClassPath) {
        return new Program(
                ranks, jvmOptions, otherClassPath, mainClass, arguments, otherEnvironment, otherFolder, tasks);
    }

    /// Returns a program with the same JVMs and surroundings.
    public Program running(String otherMainClass, List<String> otherArguments) {
        return new Program(ranks, jvmOptions, classPath, otherMainClass, otherArguments, environment, folder, tasks);
    }

    public Fields.Writer write(Fields.Writer out) {
        out.putInt(ranks)
                .putTexts(jvmOptions)
                .putTexts(classPath)
                .putText(mainClass)
                .putTexts(arguments)
                .putBytes(environment.block().getBytes(ISO_8859_1))
                .putText(folder);
        return tasks.write(out);
    }

    public static Program read(Fields.Reader in) {
        return new Program(
                in.getInt(),
                in.getTexts(),
                in.getTexts(),
                in.getText(),
                in.getTexts(),
                new Environment(new String(in.getBytes(), ISO_8859_1)),
                in.getText(),
                TaskOptions.read(in));
    }
}
