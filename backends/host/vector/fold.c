/* Reductions of vectors on a CPU: choosing the kernel, and finding workspace. */
#include "backends/host/runtime/host.h"
#include "backends/host/runtime/own_kernels.h"
#include "backends/host/runtime/reserve.h"
#include "backends/host/vector/exact_sum.h"

enum { BYTES_PER_CYCLE = 16, CYCLES_PER_CHUNK = 8 };

static bool is_dense(const weft_fold *f, int o) {
  return f->loops.slots[o].access == WEFT_ABSENT || f->along[o] == f->loops.slots[o].size;
}

static weft_host_entry find_simd(const weft_host *host, const weft_fold *f) {
  weft_host_entry entry = NULL;
  for (const weft_simd_kernels *const *simd = host->isa.simd; *simd && !entry; simd++) {
    weft_fold_finder *const find = f->loops.slots[WEFT_X].size <= 2
                                       ? (*simd)->narrow_folds
                                       : (*simd)->folds[weft_fold_type(f)];
    if (find) entry = find(f);
  }
  return entry;
}

static weft_status fold(const char *operation, weft_space *space, const weft_fold *f) {
  const int64_t bytes = min_i64(f->length, WEFT_CHUNK) * f->loops.slots[WEFT_X].held_size;
  const double cycles = CYCLES_PER_CHUNK + (double)bytes / BYTES_PER_CYCLE;
  const weft_host_entry simd = find_simd(space->state, f);
  if (!simd && weft_warps_can_fold(f) && is_dense(f, WEFT_X) && is_dense(f, WEFT_Y)) {
    const weft_kernel teams =
        weft_host_own_kernel(operation, weft_host_fold_teams[weft_fold_type(f)](), NULL, cycles);
    const weft_league league = weft_teams(f->count, teams.team_size, 0);
    return weft_launch_teams(space, &teams, f, &league);
  }
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_host_fold_loops[weft_fold_type(f)](), simd, cycles);
  weft_range ranges[3];
  weft_list_ranges(&f->loops, f->chunks, ranges);
  return weft_launch_loop(space, &loop, f, ranges);
}

/* Its address is the ticket of a loan from the reserve. */
static char from_reserve;

static weft_status borrow(const char *operation, weft_space *space, int64_t bytes,
                          weft_loan *loan) {
  const weft_status status = weft_host_borrow(operation, space, bytes, loan);
  if (status == WEFT_OK) return WEFT_OK;
  *loan = (weft_loan){weft_reserve_take(bytes), &from_reserve};
  return loan->memory ? WEFT_OK : status;
}

static void give_back(weft_space *space, weft_loan loan) {
  if (loan.ticket == &from_reserve) {
    weft_reserve_give_back();
  } else {
    weft_host_give_back(space, loan);
  }
}

const weft_vector_backend weft_host_vector = {
    .fold = fold, .sum_exactly = weft_host_sum_exactly, .borrow = borrow, .give_back = give_back};
