// Prints each rank's place and the sum of all ranks. With an argument, rank 1 aborts instead.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size, neighbours, sum, found, *program;
    MPI_Comm host;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc > 1 && rank == 1) MPI_Abort(MPI_COMM_WORLD, 7);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &found);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &neighbours);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d of %d, program %d, %d here, sum %d\n", rank, size, *program, neighbours, sum);
    return MPI_Finalize();
}
