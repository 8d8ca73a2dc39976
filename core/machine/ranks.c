#include "core/machine/ranks.h"

#include <stdlib.h>

#include "core/support.h"

/* The variables of Open MPI, MVAPICH, MPICH and Intel MPI, Cray PALS, Flux, and Slurm. Slurm is
   last, because a launcher that runs inside a Slurm job leaves SLURM_LOCALID stale. Flux and Slurm
   give each rank its own cores, so they need no size. */
static const struct {
  const char *rank, *size;
} launchers[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                 {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
                 {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                 {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
                 {"FLUX_TASK_LOCAL_ID", NULL},
                 {"SLURM_LOCALID", NULL}};

/* Returns the number in an environment variable, or a negative one if it holds none. */
static long number_in(const char *variable) {
  const char *text = variable ? getenv(variable) : NULL;
  char *end = NULL;
  const long number = text ? strtol(text, &end, 10) : -1;
  return end != text ? number : -1;
}

static long find_rank(long *size) {
  for (int l = 0; l < WEFT_COUNT_OF(launchers); l++) {
    const long rank = number_in(launchers[l].rank);
    *size = number_in(launchers[l].size);
    if (rank >= 0) return rank;
  }
  return 0;
}

long weft_local_rank(void) {
  long size = 0;
  return find_rank(&size);
}

weft_rank_share weft_share_of(int mask_cores, int node_cores) {
  long size = 0;
  const long rank = find_rank(&size);
  const int64_t sharers =
      min_i64(max_i64(size, 1), INT32_MAX) * mask_cores / max_i64(node_cores, mask_cores);
  if (sharers <= 1) return (weft_rank_share){mask_cores, 0};
  const int cores = (int)max_i64(mask_cores / sharers, 1);
  return (weft_rank_share){cores,
                           mask_cores >= node_cores ? (int)(rank % (mask_cores / cores)) : -1};
}
