/* Splits a batch of products over MPI ranks, and sums all their elements. The sum has the same bits
   for any number of ranks and any split.
   usage: mpirun -n 3 global_sum [weight of each rank...] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 1001, SIDE = 7, MOST_WEIGHT = 1000000 };

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "global_sum: %s\n", weft_last_error());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Of both signs and many sizes, and decided by its place in the whole batch. */
static double element(int64_t place) {
  const uint64_t bits = (uint64_t)(place + 1) * 0x9E3779B97F4A7C15U;
  return ((double)(bits >> 11) * 0x1p-53 - 0.5) * (double)(1 << (bits >> 3) % 20);
}

/* Where this rank's share begins, or -1 if the weights are bad. */
static int64_t share_begin(int rank, int ranks, int argc, char **argv) {
  int64_t before = 0, all = 0;
  if (argc != 1 && argc != ranks + 1) return -1;
  for (int r = 0; r < ranks; r++) {
    char *end = NULL;
    const long weight = argc > 1 ? strtol(argv[r + 1], &end, 10) : 1;
    if (weight < 0 || weight > MOST_WEIGHT || (end && (*end || end == argv[r + 1]))) return -1;
    before += r < rank ? weight : 0, all += weight;
  }
  return all > 0 ? COUNT * before / all : -1;
}

static void add_share(weft_space *space, int64_t first, int64_t count, weft_exact_sum *sum) {
  weft_view filled, a, c;
  require(weft_view_allocate(space, "A on the host", WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 3,
                             (int64_t[]){count, SIDE, SIDE}, &filled));
  require(weft_view_mirror(space, "A", filled, weft_space_memory(space), &a));
  require(weft_view_mirror(space, "C", filled, weft_space_memory(space), &c));
  for (int64_t e = 0; e < count * SIDE * SIDE; e++)
    ((double *)filled.data)[e] = element(first * SIDE * SIDE + e);
  require(weft_deep_copy(space, a, filled));
  require(weft_gemm(space, weft_real(1), a, a, weft_real(0), c));
  require(weft_exact_sum_add(space, c, sum));
  require(weft_view_free(space, filled));
  require(weft_view_free(space, a));
  require(weft_view_free(space, c));
}

int main(int argc, char **argv) {
  int threads = 0, rank = 0, ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int64_t first = share_begin(rank, ranks, argc, argv),
                end = share_begin(rank + 1, ranks, argc, argv);
  if (first < 0) {
    if (rank == 0)
      fprintf(stderr, "global_sum: give no weights, or %d from 0 to %d, not all 0\n", ranks,
              MOST_WEIGHT);
    MPI_Finalize();
    return 2;
  }

  /* So that a product's bits are the same on ranks with unlike CPUs or GPUs too. */
  weft_space *space = NULL;
  require(weft_space_create("reproducible=1", &space));
  weft_exact_sum sum = {{0}};
  add_share(space, first, end - first, &sum);
  MPI_Allreduce(MPI_IN_PLACE, sum.words, WEFT_EXACT_SUM_WORDS, MPI_INT64_T, MPI_SUM,
                MPI_COMM_WORLD);
  if (rank == 0) printf("%a\n", weft_exact_sum_value(&sum));

  weft_space_destroy(space);
  weft_profiling_finish();
  MPI_Finalize();
  return 0;
}
