/* From a solver's checked operands to its jobs: the regions of the room, the transfers, and the
   loops over the batch. */
#include "blas/operands/operands.h"
#include "blas/solve/backend.h"
#include "blas/solve/call.h"
#include "core/launch/launch.h"

typedef weft_solver_operand operand;

/* Longer rows than this are only ever worked on by vectors that run along them. */
enum { LONGEST_PACKED_ROW = 64 };

static int64_t parts_of(const weft_solver_call *call, unsigned use) {
  return use & (WEFT_HOLDS_REALS | WEFT_HOLDS_WHOLES) ? 1 : 1 + dtype_is_complex(call->job.dtype);
}

/* An odd step spreads a column over a cache's sets, and over a GPU's banks. A room that is too
   large is refused later, so its regions need only not overflow. */
weft_region weft_take_region(weft_solver_call *call, int64_t rows, int64_t columns,
                             unsigned holds) {
  const int64_t parts = parts_of(call, holds), part_bytes = dtype_size(dtype_part(call->job.dtype));
  const int64_t unit = columns > LONGEST_PACKED_ROW ? WEFT_CACHE_LINE / part_bytes / parts : 1;
  const int64_t down = min_i64((divide_up(columns, unit) | 1) * unit, INT32_MAX);
  const int64_t at = round_up(call->room, unit * parts);
  call->room = at + min_i64(min_i64(rows, INT32_MAX) * down, INT32_MAX) * parts;
  return call->room > INT32_MAX ? (weft_region){0, 0} : (weft_region){(int32_t)at, (int32_t)down};
}

weft_region weft_region_from(const weft_solver_call *call, weft_region region, int64_t column) {
  return (weft_region){(int32_t)(region.at + column * parts_of(call, 0)), region.down};
}

void weft_place(weft_solver_call *call, int index, weft_region region, unsigned how) {
  const operand *o = &call->operands[index];
  if (!o->view || weft_is_empty(o->view) || call->room > INT32_MAX) return;
  const int32_t parts = (int32_t)parts_of(call, o->use), down = region.down * parts;
  const bool turns = how & WEFT_AS_TRANSPOSE, is_upper = how & WEFT_AS_UPPER;
  weft_transfer t = {
      .data = o->view->data,
      .at = region.at,
      .places = {o->extents[0] > 1 ? (int32_t)o->extents[1] * down : 0, turns ? parts : down,
                 turns ? down : parts},
      .slopes = {0, is_upper ? 2 * turns - 1 : 0, is_upper ? 1 - 2 * turns : 0},
      .parts = (uint8_t)(o->use & WEFT_HOLDS_WHOLES ? 0 : parts),
      .is_read = o->use & WEFT_IS_READ,
      .is_written = o->use & WEFT_IS_WRITTEN,
      .conjugates = parts == 2 && !o->view->conjugated != !(how & WEFT_AS_CONJUGATE)};
  for (int d = 0; d < WEFT_TRANSFER_RANK; d++) {
    t.extents[d] = (int32_t)min_i64(o->extents[d], INT32_MAX);
    t.steps[d] = o->steps[d];
  }
  const int outermost = WEFT_TRANSFER_RANK - o->inner;
  if (how & (WEFT_BUT_FIRST | WEFT_BUT_LAST) && --t.extents[outermost] == 0) return;
  if (how & WEFT_BUT_FIRST) t.data += t.steps[outermost], t.at += t.places[outermost];
  call->placed[call->job.transfer_count] = o;
  call->job.transfers[call->job.transfer_count++] = t;
}

static int64_t batch_step(const weft_solver_call *call, const operand *o, int dimension) {
  const int own =
      dimension + (o->view->rank - o->inner) - (call->leader->view->rank - call->leader->inner);
  return own < 0 ? 0 : weft_byte_stride(o->view, own);
}

/* The loops keep their order, so that a matrix's index is its place in the batch. */
static void list_batch(weft_solver_call *call) {
  weft_solver_job *job = &call->job;
  job->count = 1, job->batch_rank = 0;
  for (int d = call->leader->view->rank - call->leader->inner - 1; d >= 0; d--) {
    const int64_t extent = call->leader->view->extents[d];
    const int next = job->batch_rank;
    if (__builtin_mul_overflow(job->count, extent, &job->count))
      job->count = 0; /* of no elements */
    if (extent == 1 || job->count == 0) continue;
    bool continues = next > 0;
    for (int i = 0; i < job->transfer_count; i++) {
      int64_t *steps = job->transfers[i].batch_steps;
      steps[next] = batch_step(call, call->placed[i], d);
      continues = continues && steps[next] == steps[next - 1] * job->batch_extents[next - 1];
    }
    if (continues) job->batch_extents[next - 1] *= extent;
    if (!continues) job->batch_extents[job->batch_rank++] = extent;
  }
  if (job->batch_rank == 0) job->batch_extents[job->batch_rank++] = 1;
}

#define EXCHANGE(type, list, i, j) \
  do {                             \
    const type kept = (list)[i];   \
    (list)[i] = (list)[j];         \
    (list)[j] = kept;              \
  } while (0)

void weft_order_transfer(weft_transfer *t) {
  for (int d = 0; d < WEFT_TRANSFER_RANK; d++) {
    const int32_t last = t->extents[d] - 1;
    if (t->steps[d] < 0) {
      t->data += last * t->steps[d], t->at += last * t->places[d], t->height += last * t->slopes[d];
      t->steps[d] = -t->steps[d], t->places[d] = -t->places[d], t->slopes[d] = -t->slopes[d];
    }
    for (int i = d;
         i > 0 && t->extents[i] > 1 && (t->extents[i - 1] == 1 || t->steps[i] < t->steps[i - 1]);
         i--) {
      EXCHANGE(int64_t, t->steps, i, i - 1);
      EXCHANGE(int32_t, t->extents, i, i - 1);
      EXCHANGE(int32_t, t->places, i, i - 1);
      EXCHANGE(int32_t, t->slopes, i, i - 1);
    }
  }
}

/* Many right-hand sides go in parts, each as if it were another matrix of the batch. `parts` takes
   all but the last, and the call's own job keeps that one and `info`. */
static void cut_sides(weft_solver_call *call, weft_solver_job *parts) {
  weft_solver_job *last = &call->job;
  const int32_t width = last->problem.columns;
  const int64_t count = (call->sides - 1) / width;
  *parts = *last;
  parts->count *= count, parts->transfer_count -= !last->reports, parts->reports = false;
  const int loop = last->count > 1 ? parts->batch_rank++ : 0;
  parts->batch_extents[loop] = count;
  last->problem.columns = (int32_t)(call->sides - count * width);
  for (int i = 0; i < parts->transfer_count; i++) {
    weft_transfer *t = &parts->transfers[i];
    const bool has_sides = call->placed[i]->use & WEFT_HAS_SIDES;
    t->batch_steps[loop] = has_sides ? width * t->steps[2] : 0;
    if (has_sides) t->extents[2] = width, last->transfers[i].extents[2] = last->problem.columns;
    last->transfers[i].data += count * t->batch_steps[loop];
    weft_order_transfer(t);
  }
}

weft_status weft_launch_jobs(const char *operation, weft_space *space, const weft_solver_job *parts,
                             const weft_solver_job *job) {
  const weft_solve_backend *backend = space->backend->solve;
  if (WEFT_LIKELY(!space->watchers)) return backend->run(operation, space, parts, job);
  weft_watch watch = weft_watch_kernel(space, WEFT_PATTERN_FOR, operation);
  return weft_end_launch(space, &watch, backend->run(operation, space, parts, job), job->count, 0);
}

static weft_status run(weft_solver_call *call) {
  weft_solver_job *job = &call->job, parts;
  if (job->count == 0 || (job->transfer_count == 0 && job->reports)) return WEFT_OK;
  const bool is_cut = call->sides > job->problem.columns;
  if (is_cut) cut_sides(call, &parts);
  for (int i = 0; i < job->transfer_count; i++) weft_order_transfer(&job->transfers[i]);
  return weft_launch_jobs(call->operation, call->space, is_cut ? &parts : NULL, job);
}

weft_status weft_run_solver(weft_solver_call *call) {
  const operand *a = call->operands;
  weft_solver_job *job = &call->job;
  if (job->problem.solver != WEFT_SOLVER_QR)
    job->problem.shifts =
        weft_take_region(call, 2 * (int64_t)job->problem.columns, 1, WEFT_HOLDS_WHOLES);
  job->problem.info = weft_take_region(call, 1, 1, WEFT_HOLDS_WHOLES);
  if (call->room > INT32_MAX) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, call->operation,
                     "%s is %s; one problem's workspace must be less than 2^31 reals", a->name,
                     weft_view_shape_text(a->view).text);
  }
  job->problem.room = (int32_t)call->room,
  job->real_bytes = (int)dtype_size(dtype_part(job->dtype));
  job->reports = !call->operands[call->operand_count - 1].view;
  weft_place(call, call->operand_count - 1, job->problem.info, 0);
  list_batch(call);
  return run(call);
}
