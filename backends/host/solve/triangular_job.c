/* A batch of small triangular solves as a solver's job, with a matrix in each lane. */
#include "backends/host/solve/jobs.h"

/* With more of either, vectors along B's rows do as well. */
enum { LARGEST_ORDER = 32, MOST_COLUMNS = 4 };

static weft_transfer transfer_of(const weft_slot *slot, const weft_solver_job *job,
                                 weft_region region) {
  weft_transfer t = {slot->data, .extents = {1, 1, 1}, .at = region.at, .places = {region.down, 1},
                     .parts = 1, .is_read = true};
  for (int d = 0; d < job->batch_rank; d++) t.batch_steps[d] = slot->steps[d + 1];
  return t;
}

bool weft_make_triangular_job(const weft_host *host, const weft_triangular *s,
                              weft_solver_job *job) {
  const weft_slot *a = &s->loops.slots[WEFT_X], *b = &s->loops.slots[WEFT_OUT],
                  *alpha = &s->loops.slots[WEFT_P];
  if (dtype_is_complex(a->held) || s->order > LARGEST_ORDER || s->loops.extents[0] > MOST_COLUMNS ||
      s->loops.extents[1] < 4 || alpha->access != WEFT_GIVEN || !weft_teams_can_solve(s))
    return false;
  const int32_t n = (int32_t)s->order, columns = (int32_t)s->loops.extents[0], down = n | 1;
  weft_problem *p = &job->problem;
  *p = (weft_problem){WEFT_SOLVER_TRIANGLE,
                      n,
                      n,
                      columns,
                      .is_unit = s->is_unit,
                      .a = {0, down},
                      .b = {n * down, columns},
                      .room = n * (down + columns)};
  p->alpha = a->held == WEFT_F32 ? weft_f32_from_bits((uint32_t)alpha->given.low)
                                 : weft_f64_from_bits(alpha->given.low);
  job->dtype = a->held, job->real_bytes = a->held_size, job->reports = false,
  job->transfer_count = 2;
  job->batch_rank = s->loops.rank - 1,
  job->count = s->loops.extents[1] * weft_plane_count(&s->loops);
  while (s->loops.extents[job->batch_rank] == 1) job->batch_rank--;
  for (int d = 0; d < job->batch_rank; d++) job->batch_extents[d] = s->loops.extents[d + 1];

  weft_transfer *from = job->transfers, *both = from + 1;
  *from = transfer_of(a, job, p->a), *both = transfer_of(b, job, p->b);
  from->extents[0] = from->extents[1] = both->extents[0] = n, both->extents[1] = columns;
  from->steps[0] = s->a_row, from->steps[1] = s->a_column;
  both->steps[0] = s->b_row, both->steps[1] = b->steps[0];
  from->slopes[0] = 1, from->slopes[1] = -1, from->height = -s->is_unit;
  both->is_written = true;
  weft_order_transfer(from), weft_order_transfer(both);
  return p->alpha != 0 && weft_count_across(host, job) == job->count;
}
