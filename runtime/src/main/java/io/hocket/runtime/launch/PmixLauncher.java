package io.hocket.runtime.launch;

import io.hocket.core.os.Pmix;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Start-up by the PMIx library, under `srun --mpi=pmix` and Open MPI's `mpiexec`.
public final class PmixLauncher extends StepLauncher {

    /// For `ServiceLoader`.
    public PmixLauncher() {}

    @Override
    public String name() {
        return "pmix";
    }

    @Override
    public int priority() {
        return 50;
    }

    /// Slurm's PMIx fence fails if the components of a heterogeneous launch are not in the order of their nodes, which
    /// no single rank can tell. So all such launches are left to [SlurmLauncher].
    @Override
    public boolean isPresent() {
        if (!isSet("PMIX_RANK")) return false;
        if (!isSlurmTask()) return true;
        return !isSet("SLURM_HET_SIZE") && !Starter.ofThisProcess().runsHeterogeneousStep();
    }

    @Override
    String sizeVariable() {
        return isSlurmTask() ? "SLURM_STEP_NUM_TASKS" : "OMPI_COMM_WORLD_SIZE";
    }

    @Override
    boolean isSlurmTask() {
        return SlurmStep.isPresent() && text("PMIX_NAMESPACE").startsWith("slurm.");
    }

    @Override
    Step step() {
        return new Client(number("PMIX_RANK"), isSlurmTask());
    }

    private static final class Client implements Step {
        private final int rank;
        private final boolean isSlurmTask;
        private volatile @Nullable Pmix pmix;
        private @Nullable String word;

        Client(int rank, boolean isSlurmTask) {
            this.rank = rank;
            this.isSlurmTask = isSlurmTask;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int open() throws IOException {
            try {
                pmix = new Pmix(StepSettings.PMIX_LIBRARY.get());
            } catch (IllegalArgumentException e) {
                throw new IOException(
                        "cannot load %s. Install PMIx (Debian: libpmix2), or set %s to the launcher's copy"
                                .formatted(StepSettings.PMIX_LIBRARY.get(), StepSettings.PMIX_LIBRARY.name()),
                        e);
            }
            return pmix().getNumber(Pmix.WHOLE_JOB, "pmix.job.size");
        }

        @Override
        public String component() throws IOException {
            return isSlurmTask ? SlurmStep.component() : Integer.toString(pmix().getNumber(rank, "pmix.appnum"));
        }

        @Override
        public void publish(String value) throws IOException {
            pmix().put(KEY, value);
            pmix().fence();
        }

        @Override
        public String lookUp() throws IOException {
            if (word == null) {
                pmix().fence();
                word = pmix().getText(0, KEY);
            }
            return word;
        }

        @Override
        public void finish() throws IOException {
            pmix().finish();
        }

        @Override
        public void abort() throws IOException {
            if (pmix != null) pmix().abort();
        }

        @Override
        public String toString() {
            return "PMIx";
        }

        private Pmix pmix() {
            return Objects.requireNonNull(pmix);
        }
    }
}
