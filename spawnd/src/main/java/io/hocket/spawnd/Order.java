package io.hocket.spawnd;

import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Input;
import io.hocket.spawnd.client.JobSpec;
import io.hocket.spawnd.client.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// A job as it travels between hosts, which are all expected to have the same files at the same paths.
///
/// @param files for each program, the files that it needs, as found on the host that it comes from
record Order(JobSpec job, List<List<String>> files) {
    /// Variables that describe a host, or the way there, and not the user's wishes.
    private static final List<String> OF_THE_HOST =
            List.of("HOSTNAME=", "SSH_", "SLURM", "CUDA_VISIBLE_DEVICES=", "ROCR_VISIBLE_DEVICES=");

    /// Describes a job of this host's in a way that holds on others.
    ///
    /// @param rename gives the launcher's name for an entry of a class path
    /// @param needs gives the file that an entry stands for
    static Order of(JobSpec job, UnaryOperator<String> rename, UnaryOperator<String> needs) throws IOException {
        List<Program> programs = new ArrayList<>();
        List<List<String>> files = new ArrayList<>();
        for (Program program : job.programs()) {
            Path folder = Path.of(program.folder());
            if (folder.startsWith("/proc")) folder = folder.toRealPath();
            Environment.requireText("the working folder", folder.toString());
            List<String> found = new ArrayList<>();
            for (String entry : program.classPath()) {
                // Java ignores a missing entry, so one that is missing here too is no error.
                if (Files.exists(folder.resolve(entry)) && rename.apply(entry).equals(entry))
                    found.add(folder.resolve(needs.apply(entry)).toString());
            }
            files.add(found);
            programs.add(program.in(
                    program.environment(),
                    folder.toString(),
                    program.classPath().stream().map(rename).toList()));
        }
        return new Order(new JobSpec(programs, job.input(), job.merged(), job.parents()), files);
    }

    /// Returns the job as this host runs it.
    ///
    /// @param own the environment of this host's daemon, on top of which the job's is laid
    /// @param rename gives this host's name for an entry of a class path
    JobSpec here(Input input, Environment own, UnaryOperator<String> rename) {
        List<Program> programs = new ArrayList<>();
        for (Program program : job.programs()) {
            Map<String, String> variables = own.variables();
            variables
                    .keySet()
                    .removeIf(name -> name.startsWith("HOCKET_") || name.startsWith("LC_") || name.equals("LANG"));
            variables.putAll(program.environment().variables());
            variables.putAll(own.only(OF_THE_HOST).variables());
            programs.add(program.in(
                    Environment.of(variables),
                    program.folder(),
                    program.classPath().stream().map(rename).toList()));
        }
        return new JobSpec(programs, input, job.merged(), job.parents());
    }

    void requireFilesOf(int program) throws IOException {
        for (String file : files.get(program)) {
            if (Files.notExists(Path.of(file))) throw new IOException("there is no file " + file);
        }
    }

    Fields.Writer write(Fields.Writer out) {
        out.putBytes(job.toBytes());
        files.forEach(out::putTexts);
        return out;
    }

    static Order read(Fields.Reader in) {
        JobSpec job = JobSpec.read(new Fields.Reader(in.getBytes()));
        return new Order(job, job.programs().stream().map(_ -> in.getTexts()).toList());
    }
}
