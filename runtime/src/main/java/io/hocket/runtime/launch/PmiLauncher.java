package io.hocket.runtime.launch;

import io.hocket.core.os.Descriptors;
import io.hocket.spawnd.client.PmiLine;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Start-up by the PMI-1 wire protocol, which `srun --mpi=pmi2` and MPICH's `mpiexec` (Hydra) both serve.
public final class PmiLauncher extends StepLauncher {
    /// For `ServiceLoader`.
    public PmiLauncher() {}

    @Override
    public String name() {
        return "pmi";
    }

    @Override
    public int priority() {
        return 60;
    }

    /// Open MPI's ranks may inherit PMI's variables from the step of their daemon. And Slurm's PMI fence hangs in a
    /// heterogeneous step, so that is left to [SlurmLauncher].
    @Override
    public boolean isPresent() {
        if (!(isSet("PMI_FD") || isSet("PMI_PORT")) || isSet("OMPI_COMM_WORLD_RANK")) return false;
        return !(isSlurmTask() && Starter.ofThisProcess().runsHeterogeneousStep());
    }

    @Override
    String sizeVariable() {
        return "PMI_SIZE";
    }

    @Override
    boolean isSlurmTask() {
        return SlurmStep.isPresent() && text("PMI_JOBID").equals(SlurmStep.id()) && !isSet("MPI_LOCALNRANKS");
    }

    @Override
    Step step() {
        return new Client(isSlurmTask());
    }

    private static final class Client implements Step {
        private final boolean isSlurmTask;
        private final boolean byPort = !isSet("PMI_FD");
        private int rank = number(byPort ? "PMI_ID" : "PMI_RANK");
        private InputStream in = InputStream.nullInputStream();
        private volatile OutputStream out = OutputStream.nullOutputStream();
        private String store = "";
        private @Nullable String word;

        Client(boolean isSlurmTask) {
            this.isSlurmTask = isSlurmTask;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int open() throws IOException {
            int size = byPort ? connect() : adoptDescriptor();
            ask(PmiLine.of("init").with("pmi_version", 1).with("pmi_subversion", 1));
            store = ask(PmiLine.of("get_my_kvsname")).get("kvsname");
            return size;
        }

        @Override
        public String component() throws IOException {
            return isSlurmTask
                    ? SlurmStep.component()
                    : ask(PmiLine.of("get_appnum")).get("appnum");
        }

        @Override
        public void publish(String value) throws IOException {
            ask(PmiLine.of("put").with("kvsname", store).with("key", KEY).with("value", value));
            ask(PmiLine.of("barrier_in"));
        }

        @Override
        public String lookUp() throws IOException {
            if (word == null) {
                ask(PmiLine.of("barrier_in"));
                word = ask(PmiLine.of("get").with("kvsname", store).with("key", KEY))
                        .get("value");
            }
            return word;
        }

        @Override
        public void finish() throws IOException {
            ask(PmiLine.of("finalize"));
        }

        @Override
        public void abort() throws IOException {
            out.write(PmiLine.of("abort").with("exitcode", 1).bytes());
        }

        @Override
        public String toString() {
            return "PMI";
        }

        /// A wrapper may have closed the descriptor, whose number then belongs to one of the JVM's files.
        private int adoptDescriptor() throws IOException {
            int descriptor = number("PMI_FD");
            Path link = Path.of("/proc/self/fd/" + descriptor);
            if (!Files.isSymbolicLink(link)
                    || !Files.readSymbolicLink(link).toString().startsWith("socket:")) {
                throw new IOException("PMI_FD is " + descriptor + ", which is no open socket. Whatever runs between the"
                        + " launcher and the JVM must pass that descriptor on");
            }
            in = Descriptors.input(descriptor);
            out = Descriptors.output(descriptor);
            return number("PMI_SIZE");
        }

        private int connect() throws IOException {
            InetSocketAddress server = AgreedRendezvous.parse("PMI_PORT", text("PMI_PORT"));
            Socket socket = new Socket(server.getHostString(), server.getPort());
            in = new BufferedInputStream(socket.getInputStream());
            out = socket.getOutputStream();
            ask(PmiLine.of("initack").with("pmiid", rank));
            int size = Integer.parseInt(receive().get("size"));
            rank = Integer.parseInt(receive().get("rank"));
            receive().get("debug");
            return size;
        }

        private PmiLine ask(PmiLine request) throws IOException {
            out.write(request.bytes());
            PmiLine reply = receive();
            if (!reply.succeeded()) throw new IOException("PMI answered " + request.command() + " with " + reply);
            return reply;
        }

        private PmiLine receive() throws IOException {
            return PmiLine.read(in).orElseThrow(() -> new EOFException("the launcher closed its PMI connection"));
        }
    }
}
