/* The heat and conjugate-gradient examples in C, step for step.
 *
 *   mpiexec -n N programs heat:CELLS_PER_SIDE cg:UNKNOWNS...
 *
 * Solves each problem RUNS times. Prints rank 0's median time, and the median part of it that
 * went on communicating, in the rows of mpi-baseline.c. The answers go to standard error.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 7 };

static int rank, ranks;
static double communicating;
static char answer[200];

static int share(int size, int parts, int part) { return size / parts + (part < size % parts); }

static double combine(double value, MPI_Op op, MPI_Comm comm) {
  double result;
  MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, op, comm);
  return result;
}

static double heat_step(const double *restrict cells, double *restrict next, int rows, int columns) {
  double change = 0;
  int width = columns + 2;
  for (int row = 1; row <= rows; row++) {
    for (int i = row * width + 1; i <= row * width + columns; i++) {
      next[i] = (cells[i - width] + cells[i + width] + cells[i - 1] + cells[i + 1]) / 4;
      double moved = fabs(next[i] - cells[i]);
      if (moved > change) change = moved;
    }
  }
  return change;
}

static void shift(double *from, double *to, int count, MPI_Datatype type, int destination, int source, MPI_Comm grid) {
  MPI_Sendrecv(from, count, type, destination, 0, to, count, type, source, 0, grid, MPI_STATUS_IGNORE);
}

static double heat(int size) {
  int tiles[2] = {0, 0}, periodic[2] = {0, 0}, place[2], up, down, left, right, steps = 0;
  MPI_Comm grid;
  MPI_Datatype column;
  MPI_Dims_create(ranks, 2, tiles);
  MPI_Cart_create(MPI_COMM_WORLD, 2, tiles, periodic, 0, &grid);
  MPI_Cart_coords(grid, rank, 2, place);
  MPI_Cart_shift(grid, 0, 1, &up, &down);
  MPI_Cart_shift(grid, 1, 1, &left, &right);
  int rows = share(size, tiles[0], place[0]), columns = share(size, tiles[1], place[1]), width = columns + 2;
  MPI_Type_vector(rows, 1, width, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  double *cells = calloc((rows + 2L) * width, sizeof *cells), *next = calloc((rows + 2L) * width, sizeof *next);
  for (int i = 0; up == MPI_PROC_NULL && i < width; i++) cells[i] = next[i] = 100;

  MPI_Barrier(grid);
  double start = MPI_Wtime(), change;
  do {
    change = heat_step(cells, next, rows, columns);
    double *old = cells;
    cells = next, next = old;
    double before = MPI_Wtime();
    shift(cells + rows * width + 1, cells + 1, columns, MPI_DOUBLE, down, up, grid);
    shift(cells + width + 1, cells + (rows + 1) * width + 1, columns, MPI_DOUBLE, up, down, grid);
    shift(cells + width + columns, cells + width, 1, column, right, left, grid);
    shift(cells + width + 1, cells + width + columns + 1, 1, column, left, right, grid);
    change = combine(change, MPI_MAX, grid);
    communicating += MPI_Wtime() - before;
    steps++;
  } while (change > 1e-3);
  double seconds = MPI_Wtime() - start, microdegrees = 0;

  for (int row = 1; row <= rows; row++) {
    for (int i = 1; i <= columns; i++) microdegrees += round(cells[row * width + i] * 1e6);
  }
  snprintf(answer, sizeof answer, "%d x %d plate settled in %d steps at a mean of %.6f degrees", size, size, steps,
           combine(microdegrees, MPI_SUM, grid) / 1e6 / size / size);
  free(cells);
  free(next);
  MPI_Type_free(&column);
  MPI_Comm_free(&grid);
  return seconds;
}

static double row_of(const double *vector, int i) { return 2.01 * vector[i] - vector[i - 1] - vector[i + 1]; }

static void multiply(double *restrict vector, double *restrict product, int count) {
  int below = rank > 0 ? rank - 1 : MPI_PROC_NULL, above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Request exchange[4];
  double before = MPI_Wtime();
  MPI_Irecv(vector, 1, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &exchange[0]);
  MPI_Irecv(vector + count + 1, 1, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &exchange[1]);
  MPI_Isend(vector + 1, 1, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &exchange[2]);
  MPI_Isend(vector + count, 1, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &exchange[3]);
  communicating += MPI_Wtime() - before;
  for (int i = 2; i < count; i++) product[i] = row_of(vector, i);
  before = MPI_Wtime();
  MPI_Waitall(4, exchange, MPI_STATUSES_IGNORE);
  communicating += MPI_Wtime() - before;
  product[1] = row_of(vector, 1);
  product[count] = row_of(vector, count);
}

static double dot(const double *left, const double *right, int count) {
  double sum = 0;
  for (int i = 1; i <= count; i++) sum += left[i] * right[i];
  double before = MPI_Wtime();
  sum = combine(sum, MPI_SUM, MPI_COMM_WORLD);
  communicating += MPI_Wtime() - before;
  return sum;
}

static double cg(int unknowns) {
  int count = share(unknowns, ranks, rank), offset = 0;
  for (int below = 0; below < rank; below++) offset += share(unknowns, ranks, below);
  size_t bytes = (count + 2L) * sizeof(double);
  double *b = calloc(1, bytes);
  for (int i = 1; i <= count; i++) b[i] = 1 + (offset + i - 1) % 7;

  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  double *x = calloc(1, bytes), *product = calloc(1, bytes);
  double *residual = memcpy(malloc(bytes), b, bytes), *direction = memcpy(malloc(bytes), b, bytes);
  double error = dot(residual, residual, count), goal = error * 1e-12 * 1e-12;
  while (error > goal) {
    multiply(direction, product, count);
    double distance = error / dot(direction, product, count), previous = error;
    for (int i = 1; i <= count; i++) {
      x[i] += distance * direction[i];
      residual[i] -= distance * product[i];
    }
    error = dot(residual, residual, count);
    for (int i = 1; i <= count; i++) direction[i] = residual[i] + error / previous * direction[i];
  }
  double seconds = MPI_Wtime() - start, sum = 0;

  for (int i = 1; i <= count; i++) sum += x[i];
  snprintf(answer, sizeof answer, "first %.6f, mean %.6f", x[1], combine(sum, MPI_SUM, MPI_COMM_WORLD) / unknowns);
  free(b), free(x), free(product), free(residual), free(direction);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_median(const char *name, const char *part, int size, double *seconds) {
  qsort(seconds, RUNS, sizeof *seconds, ascending);
  printf("%s%s\t%d\t%d\t%.0f\n", name, part, size, ranks, seconds[RUNS / 2] * 1e9);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int i = 1; i < argc; i++) {
    char name[5];
    int size;
    double totals[RUNS], parts[RUNS];
    if (sscanf(argv[i], "%4[a-z]:%d", name, &size) != 2 || (strcmp(name, "heat") && strcmp(name, "cg"))) {
      fprintf(stderr, "no such problem: %s\n", argv[i]);
      MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int run = 0; run < RUNS; run++) {
      communicating = 0;
      totals[run] = strcmp(name, "heat") == 0 ? heat(size) : cg(size);
      parts[run] = communicating;
    }
    if (rank != 0) continue;
    fprintf(stderr, "%s\n", answer);
    print_median(name, "", size, totals);
    print_median(name, "comm", size, parts);
  }
  return MPI_Finalize();
}
