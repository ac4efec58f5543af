package io.hocket.cli;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Outcome;
import io.hocket.spawnd.client.ProcFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/// One script's conversation with the [CommandServer], over FIFOs that the script has made and opened.
///
///     suffix    writer  reader  carries
///     .up       script  server  the request's fields, each ended by NUL; a byte for "go"; a byte for "cancel"
///     .down     server  script  a line that accepts, or an empty one that declines; the status and message, and a NUL
///     .out      server  cat     the job's standard output
///     .err      server  cat     its standard error
///     .trouble  cat     server  why a cat could not write; it ends when they have written everything
///
/// Nothing runs before "go", so until then a script may give up and start a JVM. The end of `.up` is the script's
/// death.
/// Output goes through `cat` because only a child of the script shares its streams: opened anew, a file would have
/// another position, and a socket cannot be.
final class Call implements AutoCloseable {
    /// `call-PID-RANDOM`, to which the suffixes are added.
    static final String NAME = "call-[0-9]+-[0-9]+";

    /// @param arguments those after `run`
    /// @param classPath the command's
    /// @param merged whether output and errors lead to the same place
    record Request(Caller caller, List<String> arguments, List<String> classPath, boolean merged) {}

    private final Path name;
    private final Executor threads;
    private final List<FileChannel> opened = new CopyOnWriteArrayList<>();
    private final Object upIdentity;
    private final InputStream up;
    private final OutputStream down;
    private final OutputStream out;
    private final OutputStream err;
    private final InputStream trouble;
    private boolean accepted;

    Call(Path name, Executor threads) throws IOException {
        this.name = name;
        this.threads = threads;
        try {
            upIdentity = identityOf(Path.of(name + ".up"));
            down = Channels.newOutputStream(take(".down", WRITE));
            up = Fifos.reader(take(".up", READ));
            out = Channels.newOutputStream(take(".out", WRITE));
            err = Channels.newOutputStream(take(".err", WRITE));
            trouble = Fifos.reader(take(".trouble", READ));
        } catch (IOException e) {
            closeAll();
            throw e;
        }
    }

    private FileChannel take(String suffix, OpenOption end) throws IOException {
        FileChannel channel = Fifos.take(Path.of(name + suffix), end);
        opened.add(channel);
        return channel;
    }

    private static Object identityOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    Request request() throws IOException {
        Path process = Path.of("/proc", name.getFileName().toString().split("-", -1)[1]);
        if (!identityOf(process.resolve("fd/" + field())).equals(upIdentity)) {
            throw new IOException("the script has given up, or has its process id in another namespace");
        }
        int count = Integer.parseInt(field());
        List<String> words =
                List.of(Environment.decode(ProcFiles.read(process + "/cmdline")).split("\0", -1));
        List<String> arguments = words.subList(words.size() - 1 - count, words.size() - 1);
        if (!arguments.getFirst().equals("run")) throw new IOException("the script was not run as a command");
        boolean merged = !field().isEmpty();
        List<String> classPath = List.of(Environment.decode(field()).split(File.pathSeparator, -1));

        // `/proc` has what bash was given. These are the variables that it changes for a program that it becomes.
        Map<String, String> variables = new Environment(ProcFiles.read(process + "/environ")).variables();
        for (String variable : List.of("PWD", "OLDPWD", "SHLVL", "_")) {
            String value = field();
            if (value.isEmpty()) variables.remove(variable);
            else variables.put(variable, value);
        }
        Caller caller = new Caller(
                process, Environment.of(variables), process.resolve("cwd").toRealPath());
        return new Request(caller, arguments.subList(1, count), classPath, merged);
    }

    private String field() throws IOException {
        return Fifos.readUntil('\0', up);
    }

    /// Accepts the call, and runs the job unless the script has given up.
    void run(DaemonClient daemon, JobSpec spec) throws IOException {
        accepted = true;
        say(daemon.lossMessage().replace('\n', ' ') + "\n");
        if (up.read() < 0) return;
        DaemonJob job = new DaemonJob(daemon, out, err);
        threads.execute(() -> watchScript(job));
        CompletableFuture<Optional<Outcome>> written = CompletableFuture.supplyAsync(() -> watchCats(job), threads);
        Outcome outcome;
        try (out;
                err) {
            outcome = job.run(spec);
        }
        outcome = written.join().orElse(outcome);
        say(outcome.status() + " " + outcome.message().replace("\0", "") + "\0");
    }

    private void watchScript(DaemonJob job) {
        try {
            while (up.read() >= 0) job.cancel();
            job.cancel();
            closeAll(); // Frees a thread that waits for a cat whose output nobody reads.
        } catch (IOException closed) {
            // The call is over.
        }
    }

    /// Returns when the cats have ended, with the outcome if one failed.
    private Optional<Outcome> watchCats(DaemonJob job) {
        try {
            String complaint = Fifos.readUntil('\n', trouble);
            job.cancel();
            while (trouble.read() >= 0) {} // The other cat is still writing.
            String reason = complaint.substring(complaint.lastIndexOf(':') + 1).strip();
            return Optional.of(Outcome.ofOutputFailure(new IOException(reason)));
        } catch (IOException endedWithoutComplaint) {
            return Optional.empty();
        }
    }

    private void say(String text) throws IOException {
        down.write(text.getBytes(Environment.NATIVE));
    }

    private void closeAll() throws IOException {
        for (FileChannel channel : opened) channel.close();
    }

    /// Declines the call, unless it has been accepted.
    @Override
    public void close() throws IOException {
        try {
            if (!accepted) say("\n");
        } finally {
            closeAll();
        }
    }
}
