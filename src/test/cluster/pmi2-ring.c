// Speaks version 2 of PMI through Slurm's library: prints what the next rank has put, and what rank 0 told the host.
#include <slurm/pmi2.h>
#include <stdio.h>

int main(void) {
    int spawned, size, rank, program, length, found;
    char job[PMI2_MAX_VALLEN], key[PMI2_MAX_KEYLEN], value[PMI2_MAX_VALLEN];
    char shared[PMI2_MAX_VALLEN], mapping[PMI2_MAX_VALLEN];
    if (PMI2_Init(&spawned, &size, &rank, &program) || PMI2_Job_GetId(job, sizeof job)) return 2;
    sprintf(key, "key%d", rank);
    sprintf(value, "a b;c=%d", rank);
    if (PMI2_KVS_Put(key, value) || PMI2_KVS_Fence()) return 3;
    sprintf(key, "key%d", (rank + 1) % size);
    if (PMI2_KVS_Get(job, PMI2_ID_NULL, key, value, sizeof value, &length)) return 4;
    if (rank == 0 && PMI2_Info_PutNodeAttr("shared", "first")) return 5;
    if (PMI2_Info_GetNodeAttr("shared", shared, sizeof shared, &found, 1)) return 6;
    if (PMI2_Info_GetJobAttr("PMI_process_mapping", mapping, sizeof mapping, &found)) return 7;
    printf("%d: %s %s %s\n", rank, value, shared, mapping);
    return PMI2_Finalize();
}
