package io.hocket.cli;

import io.hocket.spawnd.client.Environment;
import io.hocket.spawnd.hosts.Cluster;
import io.hocket.spawnd.hosts.Host;
import io.hocket.spawnd.hosts.HostList;
import io.hocket.spawnd.hosts.LaunchAgent;
import io.hocket.spawnd.hosts.Slots;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The options of `hocket run` that say where a job runs.
final class HostOptions {
    /// Slurm numbers its batch, external and interactive steps from the top of 32 bits.
    private static final Pattern ORDINARY_STEP = Pattern.compile("[0-9]{1,9}");

    private @Nullable String list;
    private @Nullable String file;
    private @Nullable String agent;
    private Slots.MapBy mapBy = Slots.MapBy.SLOT;

    void addHosts(String hosts) {
        list = list == null ? hosts : list + "," + hosts;
    }

    void setFile(String hostFile) {
        if (file != null) throw new UsageException("give one --hostfile");
        file = hostFile;
    }

    void setAgent(String command) {
        if (command.isBlank()) throw new UsageException("--launch-agent needs a command");
        agent = command;
    }

    void setMapBy(String policy) {
        mapBy = switch (policy) {
            case "slot" -> Slots.MapBy.SLOT;
            case "host" -> Slots.MapBy.HOST;
            default -> throw new UsageException("--map-by is \"" + policy + "\": expected slot or host");
        };
    }

    /// Returns false if the job surely runs on this host alone.
    boolean mayLeaveHost(Environment environment) {
        return list != null || file != null || mayBeInAllocation(environment);
    }

    /// The variables of a heterogeneous allocation have a suffix.
    static boolean mayBeInAllocation(Environment environment) {
        return environment.block().contains("SLURM_JOB_NODELIST");
    }

    /// Returns the hosts that the options or Slurm give, if any do.
    Optional<Cluster> cluster(Map<String, String> environment) throws IOException {
        if (list != null && file != null) throw new UsageException("give --hosts or --hostfile, not both");
        try {
            List<Host> allocation = HostList.ofSlurm(environment);
            List<Host> hosts = list != null
                    ? HostList.parse(list)
                    : file != null ? HostList.read(Path.of(file)) : isTask(environment) ? List.of() : allocation;
            if (hosts.isEmpty()) return Optional.empty();
            Set<String> allocated = allocation.stream().map(Host::name).collect(Collectors.toSet());
            LaunchAgent way = agent != null
                    ? LaunchAgent.of(agent)
                    : hosts.stream().map(Host::name).allMatch(allocated::contains)
                            ? LaunchAgent.srun()
                            : LaunchAgent.ssh();
            return Optional.of(new Cluster(hosts, mapBy, way));
        } catch (FileNotFoundException e) {
            throw new UsageException("cannot read the host file " + e.getMessage());
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    /// One task of a step keeps to the share that it was given, unless it is the shell of `srun --pty`.
    private static boolean isTask(Map<String, String> environment) {
        return ORDINARY_STEP
                        .matcher(environment.getOrDefault("SLURM_STEP_ID", ""))
                        .matches()
                && !environment.containsKey("SLURM_PTY_PORT");
    }
}
