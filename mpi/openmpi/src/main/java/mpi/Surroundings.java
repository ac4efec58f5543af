package mpi;

import io.hocket.Span;
import io.hocket.mpi.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What MPI tells a program about how it was launched.
final class Surroundings {
    private final Session session;
    private final String[] command =
            System.getProperty("sun.java.command", "java").split(" ", 2);
    /// The first rank of each program.
    private final int[] firstRanks;

    /// Collective. A program is a run of ranks with the same command line.
    Surroundings(Session session) {
        this.session = session;
        int[] commands = new int[session.world().size()];
        session.world().comm().allGather(Span.of(new int[] {Arrays.hashCode(command)}), Span.of(commands));
        firstRanks = IntStream.range(0, commands.length)
                .filter(rank -> rank == 0 || commands[rank] != commands[rank - 1])
                .toArray();
    }

    void describeIn(Info info) {
        List<String> firsts = new ArrayList<>();
        List<String> sizes = new ArrayList<>();
        for (int program = 0; program < firstRanks.length; program++) {
            firsts.add(Integer.toString(firstRanks[program]));
            sizes.add(Integer.toString(ranksOf(program)));
        }
        Map<String, String> values = info.values();
        values.put("command", command[0]);
        if (command.length > 1) values.put("argv", command[1]);
        values.put("maxprocs", Integer.toString(session.world().size()));
        values.put("host", session.process().host());
        values.put("arch", session.process().architecture());
        values.put("wdir", System.getProperty("user.dir", ""));
        values.put("thread_level", "MPI_THREAD_MULTIPLE");
        values.put("ompi_num_apps", Integer.toString(firstRanks.length));
        values.put("ompi_np", String.join(" ", sizes));
        values.put("ompi_first_rank", String.join(" ", firsts));
    }

    private int ranksOf(int program) {
        return (program + 1 < firstRanks.length
                        ? firstRanks[program + 1]
                        : session.world().size())
                - firstRanks[program];
    }

    /// Returns a predefined attribute of communicators, or null for any other key.
    @Nullable
    Integer attribute(int key) {
        int found = Arrays.binarySearch(firstRanks, session.world().rank());
        return switch (key) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> 0;
            case MPI.APPNUM -> found >= 0 ? found : -found - 2;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE ->
                Math.max(session.world().size(), Runtime.getRuntime().availableProcessors());
            default -> null;
        };
    }
}
