package io.hocket;

import java.util.List;

/// Where a rank runs among its job's nodes, under any launcher.
///
/// @param nodes the names of the job's nodes, in the order of their lowest ranks: Slurm's names under `srun`, and
///     otherwise host names
/// @param nodeId the index of this rank's node in `nodes`
/// @param localRank the number of lower ranks on that node
/// @param localCount the number of the job's ranks on that node
/// @param rank the rank in the job's world
/// @param component the index of this rank's program among those that `:` separates on the launcher's command line
public record JobLayout(List<String> nodes, int nodeId, int localRank, int localCount, int rank, int component) {
    /// Copies `nodes`.
    public JobLayout {
        nodes = List.copyOf(nodes);
    }

    /// Returns the name of this rank's node.
    public String node() {
        return nodes.get(nodeId);
    }
}
