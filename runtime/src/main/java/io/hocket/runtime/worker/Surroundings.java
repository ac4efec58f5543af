package io.hocket.runtime.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hocket.core.os.Exec;
import io.hocket.core.os.Linux;
import io.hocket.core.os.ProcessCalls;
import io.hocket.spawnd.client.Assignment;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Gives each job its own standard input, error stream and environment, down to the descriptors and the C library, so
/// that native code and child processes get them too.
final class Surroundings {
    private static final int OUT = 1;
    private static final int ERR = 2;
    private static final int NONE = -1;

    private Environment environment = Environment.ofThisProcess();
    private long nativeEnvironment;
    private boolean hasInput;
    private boolean merged;
    private int ownErrorPipe = NONE;
    private int pmi = NONE;

    Surroundings() throws IOException {}

    void enter(Assignment work) throws IOException {
        Input input = work.input();
        hasInput = !input.file().isEmpty() && !input.file().equals(Input.EMPTY.file());
        if (hasInput) ProcessCalls.redirectInput(Path.of(input.file()), input.position());
        if (work.use() == Assignment.Use.REUSE || work.use() == Assignment.Use.WARM_UP) mergeErrors(work.merged());
        Environment wanted = work.program().environment();
        if (!work.pmiSocket().isEmpty()) {
            pmi = Exec.connect(work.pmiSocket().getBytes(Environment.NATIVE));
            wanted = wanted.with(Map.of("PMI_FD", Integer.toString(pmi)));
        }
        if (!wanted.block().equals(environment.block())) replace(wanted);
    }

    /// Replaces this JVM with a command, in the surroundings that have been entered. Returns only why that failed.
    String become(Program program) {
        List<byte[]> words = new ArrayList<>();
        words.add(program.mainClass().getBytes(Environment.NATIVE));
        for (String argument : program.arguments()) words.add(argument.getBytes(Environment.NATIVE));
        return program.mainClass() + ": " + Exec.become(words, pmi);
    }

    /// Lets go of the input, whose writer may be waiting for that.
    void leave() throws IOException {
        if (hasInput) ProcessCalls.redirectInput(Path.of(Input.EMPTY.file()), 0);
    }

    private void mergeErrors(boolean wanted) throws IOException {
        if (ownErrorPipe == NONE) ownErrorPipe = ProcessCalls.duplicate(ERR);
        if (wanted != merged) ProcessCalls.redirect(ERR, wanted ? OUT : ownErrorPipe);
        merged = wanted;
    }

    private void replace(Environment wanted) {
        boolean same = wanted.variables().equals(environment.variables());
        environment = wanted;
        if (same) return;
        Map<String, String> variables = new ProcessBuilder().environment();
        variables.clear();
        wanted.variables().forEach((name, value) -> variables.put(Environment.decode(name), Environment.decode(value)));
        JdkInternals.setEnvironment(variables);
        long replaced = nativeEnvironment;
        nativeEnvironment = ProcessCalls.replaceEnvironment(wanted.block().getBytes(ISO_8859_1));
        if (replaced != 0) Linux.free(replaced);
    }
}
