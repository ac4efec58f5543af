package io.hocket.spawnd;

import io.hocket.spawnd.client.JobSpec;
import java.util.ArrayList;
import java.util.List;

/// The part of a job that one host runs.
///
/// @param hostOfRank the index of each rank's host
/// @param inCluster whether a launcher of many hosts runs the job, even if all of it is here
@SuppressWarnings("ArrayRecordComponent")
record Share(long id, JobSpec job, int[] hostOfRank, int host, boolean inCluster) {
    static Share whole(long id, JobSpec job) {
        return new Share(id, job, new int[job.size()], 0, false);
    }

    /// A rank that runs here, and the index of its program.
    record Task(int rank, int program) {}

    List<Task> tasks() {
        List<Task> tasks = new ArrayList<>();
        int rank = 0;
        for (int program = 0; program < job.programs().size(); program++) {
            for (int end = rank + job.programs().get(program).ranks(); rank < end; rank++) {
                if (hostOfRank[rank] == host) tasks.add(new Task(rank, program));
            }
        }
        return tasks;
    }
}
