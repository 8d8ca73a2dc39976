#include "blas/vector/fold.h"

#include "core/float_state.h"
#include "core/launch/launch.h"
#include "core/reserve.h"

enum {
  BYTES_PER_CYCLE = 16,
  CYCLES_PER_CHUNK = 8,
  PARTIAL_BYTES = sizeof(weft_cf64) + sizeof(int64_t) /* the largest value, and its tag */
};

/* Conjugation becomes two flags, so that it costs a sign and not a conversion. */
static void describe_vectors(const weft_argument *arguments, weft_dtype held, weft_fold *f) {
  bool conjugated[2] = {false, false};
  for (int o = WEFT_X; o <= WEFT_Y; o++) {
    weft_view stored;
    weft_argument plain = arguments[o];
    if (plain.view) {
      stored = *plain.view;
      conjugated[o] = stored.conjugated && dtype_is_complex(held);
      stored.conjugated = false;
      plain.view = &stored;
      f->along[o] = weft_last_step(&stored, 1);
    }
    weft_describe_slot(&plain, held, &f->loops.slots[o]);
  }
  f->conjugates_result = conjugated[WEFT_X];
  f->conjugates_y = conjugated[WEFT_X] != conjugated[WEFT_Y];
}

/* Whether a warp can take an operand's elements with no call. */
static bool is_plain(const weft_fold *f, int o, bool on_device) {
  const weft_slot *slot = &f->loops.slots[o];
  const bool is_narrow = 2 * slot->size == slot->held_size && slot->word == slot->size;
  if (slot->access == WEFT_ABSENT || f->is_above) return true;
  return (slot->access == WEFT_STRIDED || is_narrow) && (on_device || f->along[o] == slot->size);
}

/* Warps suit vectors that fill their lanes. But on a GPU, if there are many whose elements lie
   between each other's, threads that take one each read neighbours. */
static bool suits_warps(const weft_fold *f, bool on_device) {
  enum { MANY = 1024 };
  const weft_slot *x = &f->loops.slots[WEFT_X];
  const bool is_across =
      abs_i64(x->steps[0]) == x->size && f->loops.extents[0] >= WEFT_WARP_SIZE && f->count >= MANY;
  return f->length >= WEFT_WARP_SIZE && f->count <= INT32_MAX && !(on_device && is_across) &&
         is_plain(f, WEFT_X, on_device) && is_plain(f, WEFT_Y, on_device);
}

static weft_status run_pass(const char *operation, weft_space *space, const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  const bool on_device = space->backend->memory == WEFT_DEVICE;
  const int type = dtype_is_integer((weft_dtype)x->held) ? 4 : x->held - WEFT_F32;
  const double cycles =
      CYCLES_PER_CHUNK + (double)(min_i64(f->length, WEFT_CHUNK) * x->held_size) / BYTES_PER_CYCLE;
  weft_kernel kernel = weft_own_kernel(operation, space, weft_fold_alone_f32_number + type, cycles);
  if (!weft_use_vector_version(space, weft_fold_alone_f32_number + type, f, &kernel) &&
      suits_warps(f, on_device)) {
    kernel = weft_own_kernel(operation, space, weft_fold_by_warps_f32_number + type, cycles);
    const weft_league league = weft_teams(
        divide_up(f->count, divide_up(kernel.team_size, WEFT_WARP_SIZE)), kernel.team_size, 0);
    return weft_launch_teams(space, &kernel, f, &league);
  }
  const weft_range ranges[] = {weft_upto(weft_plane_count(&f->loops) * f->chunks),
                               weft_upto(f->loops.extents[1]), weft_upto(f->loops.extents[0])};
  return weft_launch_loop(space, &kernel, f, ranges);
}

/* A slot with `chunks` elements for each result, at *room, which moves past them. */
static weft_slot partials(const weft_fold *f, weft_dtype dtype, char **room) {
  const uint8_t size = (uint8_t)dtype_size(dtype);
  weft_slot slot = {*room,
                    .access = WEFT_STRIDED,
                    .stored = (uint8_t)dtype,
                    .size = size,
                    .word = (uint8_t)min_i64(size, 8),
                    .held = (uint8_t)dtype,
                    .held_size = size};
  int64_t step = f->chunks * size;
  for (int d = 0; d < f->loops.rank; step *= f->loops.extents[d++]) slot.steps[d] = step;
  *room += step;
  return slot;
}

static weft_status run_passes(const char *operation, weft_space *space, weft_fold *f,
                              int64_t results, char *room) {
  weft_slot *slots = f->loops.slots;
  for (;; f->length = f->chunks, f->is_above = true) {
    f->chunks = weft_chunk_count(weft_upto(f->length));
    f->count = results * f->chunks;
    if (f->chunks == 1) return run_pass(operation, space, f);
    const weft_slot out = slots[WEFT_OUT];
    slots[WEFT_SECOND_OUT] = partials(f, WEFT_I64, &room);
    slots[WEFT_OUT] = partials(f, (weft_dtype)slots[WEFT_X].held, &room);
    room += -(uintptr_t)room % sizeof(int64_t);
    WEFT_TRY(run_pass(operation, space, f));
    slots[WEFT_X] = slots[WEFT_OUT], slots[WEFT_Y] = slots[WEFT_SECOND_OUT], slots[WEFT_OUT] = out;
    f->along[WEFT_X] = slots[WEFT_X].size, f->along[WEFT_Y] = slots[WEFT_Y].size;
  }
}

static weft_status fold_into(const char *operation, weft_space *space, int op, int64_t length,
                             const weft_argument *arguments, int64_t results, char *room) {
  const weft_dtype dtype = arguments[WEFT_X].view->dtype;
  const weft_dtype held = !dtype_is_integer(dtype) ? dtype_held(dtype)
                          : dtype_is_signed(dtype) ? WEFT_I64
                                                   : WEFT_U64;
  const weft_dtype result = weft_gives_place(op)                 ? WEFT_I64
                            : op == WEFT_ASUM || op == WEFT_NRM2 ? dtype_part(held)
                                                                 : held;
  weft_fold f;
  weft_clear(&f, sizeof f);
  f.op = op, f.length = length;
  weft_list_loops(arguments, &f.loops);
  describe_vectors(arguments, held, &f);
  for (int o = WEFT_P; o < WEFT_SLOTS; o++)
    weft_describe_slot(&arguments[o], o == WEFT_OUT ? result : held, &f.loops.slots[o]);

  /* A norm tries its plain sum of squares first, and the search for an extreme compares NaNs. What
     those raise is not the result's doing. */
  bool overflowed = false;
  f.norm_overflowed = &overflowed;
  const bool is_plain_arithmetic =
      op == WEFT_DOT || op == WEFT_ASUM || op == WEFT_SUM || op == WEFT_PRODUCT;
  const set_aside_state aside = set_aside(is_plain_arithmetic ? 0 : CALLERS_EXCEPTIONS);
  const weft_status status = run_passes(operation, space, &f, results, room);
  put_back(&aside);
  if (overflowed) raise_overflow();
  return status;
}

weft_status weft_run_fold(const char *operation, weft_space *space, int op, int64_t length,
                          const weft_argument *arguments) {
  const weft_backend *backend = space->backend;
  const weft_view *out = arguments[WEFT_OUT].view;
  WEFT_TRY(weft_check_arguments(operation, space, arguments, NULL));
  if (weft_is_empty(out)) return WEFT_OK;
  int64_t results = 1, above = 0, bytes = 0;
  for (int d = 0; d < out->rank; d++) results *= out->extents[d];
  for (int64_t left = length; left > WEFT_CHUNK; above += left) left = divide_up(left, WEFT_CHUNK);
  const bool is_staged = !(backend->computable >> out->memory & 1);
  if (above == 0 && !is_staged)
    return fold_into(operation, space, op, length, arguments, results, NULL);

  if (__builtin_mul_overflow(results, (above + is_staged) * PARTIAL_BYTES, &bytes) ||
      bytes > WEFT_SIZE_LIMIT) {
    return WEFT_REFUSE(
        operation, "%" PRId64 " vectors of %" PRId64 " need a workspace of more than 2^60 bytes",
        results, length);
  }
  weft_loan loan;
  weft_status status = backend->borrow(operation, space, bytes, &loan);
  if (status != WEFT_OK) {
    char *reserve = backend->memory == WEFT_HOST ? weft_reserve_take(bytes) : NULL;
    if (!reserve) return status;
    status = fold_into(operation, space, op, length, arguments, results, reserve);
    weft_reserve_give_back();
    return status;
  }
  weft_argument redirected[WEFT_SLOTS];
  memcpy(redirected, arguments, sizeof redirected);
  weft_view stage;
  if (is_staged) {
    stage = weft_view_dense(loan.memory, out->dtype, backend->memory, WEFT_ROW_MAJOR, out->rank,
                            out->extents);
    redirected[WEFT_OUT].view = &stage;
  }
  status = fold_into(operation, space, op, length, redirected, results,
                     loan.memory + is_staged * results * PARTIAL_BYTES);
  if (status == WEFT_OK && is_staged) status = backend->copy(operation, space, out, &stage);
  backend->give_back(space, loan);
  return status;
}
