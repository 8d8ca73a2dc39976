/* A solver's jobs on a CPU: choosing the driver, and sharing the batch among threads. */
#include "backends/host/solve/jobs.h"

enum {
  LARGEST_ACROSS = 64,           /* order; a larger one's lanes outgrow the level 2 cache */
  LONGEST_ROOM_ACROSS = 1 << 18, /* in reals */
  ORDER_THAT_FILLS_A_VECTOR = 80 /* for which a matrix alone does as well as one in every lane */
};

typedef struct {
  const weft_solver_job *of;
  weft_room_driver *drive;
  weft_room_solver *across, *alone;
  int64_t lanes, count_across; /* the rest of the batch goes alone */
  int64_t bytes;               /* of a thread's workspace */
  int threads;
  char *workspace;
  _Atomic int64_t first_bad;
} plan;

static int64_t lanes_of(const weft_room_kernels *kernels, const weft_solver_job *job) {
  return kernels->vector_bytes / job->real_bytes;
}

/* The shortest vectors that hold the whole batch, or else the longest. */
static const weft_room_kernels *kernels_across(const weft_host *host, const weft_solver_job *job) {
  const weft_room_kernels *found = NULL;
  for (const weft_simd_kernels *const *simd = host->isa.simd; *simd; simd++) {
    if (!found || job->count <= lanes_of(&(*simd)->rooms, job)) found = &(*simd)->rooms;
  }
  return found;
}

int64_t weft_count_across(const weft_host *host, const weft_solver_job *job) {
  const weft_room_kernels *kernels = kernels_across(host, job);
  const int64_t order = min_i64(job->problem.m, job->problem.n);
  if (!kernels || order > LARGEST_ACROSS || job->problem.room > LONGEST_ROOM_ACROSS) return 0;
  const int64_t lanes = lanes_of(kernels, job), rest = job->count % lanes;
  const bool is_rest_alone = job->count == 1 || rest * ORDER_THAT_FILLS_A_VECTOR < lanes * order;
  return job->count - (is_rest_alone && job->problem.solver != WEFT_SOLVER_TRIANGLE ? rest : 0);
}

static double cycles_of(const weft_solver_job *job) {
  const weft_problem *p = &job->problem;
  const double depth = (double)min_i64(p->m, p->n), parts = 1 + dtype_is_complex(job->dtype);
  const double effort = p->solver > WEFT_SOLVER_QR ? 16 : 1;
  return (double)job->count * p->room * effort * (1 + parts * depth / 16);
}

static int64_t groups_across(const plan *p) { return divide_up(p->count_across, p->lanes); }
static int64_t turns_of(const plan *p) { return groups_across(p) + p->of->count - p->count_across; }

static void make_plan(const weft_host *host, const weft_solver_job *job, plan *p) {
  const weft_room_kernels *alone =
      host->isa.simd[0] ? &host->isa.simd[0]->rooms : &weft_generic_rooms;
  *p = (plan){job,
              .alone = alone->alone[job->dtype],
              .lanes = 1,
              .count_across = weft_count_across(host, job),
              .bytes = (int64_t)job->problem.room * job->real_bytes,
              .first_bad = INT64_MAX};
  if (p->count_across > 0) {
    const weft_room_kernels *kernels = kernels_across(host, job);
    p->across = kernels->across[job->dtype](&job->problem);
    p->drive = job->real_bytes == 4 ? kernels->drive_f32 : kernels->drive_f64;
    p->lanes = lanes_of(kernels, job);
    p->bytes *= p->lanes * weft_rooms_across(job, kernels->vector_bytes);
    for (int i = 0; i < job->transfer_count; i++)
      p->bytes += weft_reals_in(&job->transfers[i]) * (int64_t)sizeof(weft_move);
  }
  p->bytes = round_up(p->bytes, WEFT_CACHE_LINE);
  p->threads = weft_host_threads_now(host, cycles_of(job), turns_of(p));
}

static void note_bad(plan *p, int64_t bad) {
  for (int64_t seen = INT64_MAX; bad >= 0 && bad < seen;) {
    if (atomic_compare_exchange_weak(&p->first_bad, &seen, bad)) break;
  }
}

/* The first matrix of a turn, which is a group across or a matrix alone. */
static int64_t start_of_turn(const plan *p, int64_t turn) {
  return turn < groups_across(p) ? turn * p->lanes : p->count_across + turn - groups_across(p);
}

static void run_share(void *context, int thread) {
  plan *p = context;
  char *const workspace = p->workspace + thread * p->bytes;
  const int64_t begin = start_of_turn(p, share_begin(turns_of(p), thread, p->threads)),
                end = start_of_turn(p, share_begin(turns_of(p), thread + 1, p->threads)),
                middle = max_i64(begin, min_i64(end, p->count_across));
  if (begin < middle) note_bad(p, p->drive(p->of, p->across, begin, middle, workspace));
  if (middle < end) note_bad(p, weft_drive_alone(p->of, p->alone, middle, end, workspace));
}

weft_status weft_run_jobs(const char *operation, weft_host *host, const weft_solver_job *parts,
                          const weft_solver_job *job) {
  plan plans[2], *const last = plans + (parts != NULL);
  int64_t bytes = 0;
  for (plan *p = plans; p <= last; p++) {
    make_plan(host, p == last ? job : parts, p);
    bytes = max_i64(bytes, p->threads * p->bytes);
  }
  weft_workspace workspace;
  WEFT_TRY(weft_workspace_borrow(operation, &host->pool, bytes, &workspace));
  for (plan *p = plans; p <= last; p++) {
    p->workspace = workspace.memory;
    weft_host_parallel(host, p->threads, run_share, p);
  }
  weft_workspace_return(workspace);
  if (!job->reports || last->first_bad == INT64_MAX) return WEFT_OK;
  return weft_report_bad_matrix(job->problem.solver, last->first_bad);
}
