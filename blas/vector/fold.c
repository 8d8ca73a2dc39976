#include "blas/vector/fold.h"

#include "core/float_state.h"
#include "core/launch/launch.h"

enum { PARTIAL_BYTES = sizeof(weft_cf64) + sizeof(int64_t) /* the largest value, and its tag */ };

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

/* Returns a slot with `chunks` elements for each result. It takes their memory from *room, and
   moves *room past them. */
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

static weft_status run_levels(const char *operation, weft_space *space, weft_fold *f,
                              int64_t results, char *room) {
  weft_slot *slots = f->loops.slots;
  for (;; f->length = f->chunks, f->is_above = true) {
    f->chunks = weft_chunk_count(weft_upto(f->length));
    f->count = results * f->chunks;
    if (f->chunks == 1) return space->backend->vector->fold(operation, space, f);
    const weft_slot out = slots[WEFT_OUT];
    slots[WEFT_SECOND_OUT] = partials(f, WEFT_I64, &room);
    slots[WEFT_OUT] = partials(f, (weft_dtype)slots[WEFT_X].held, &room);
    room += -(uintptr_t)room % sizeof(int64_t);
    WEFT_TRY(space->backend->vector->fold(operation, space, f));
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

  /* A norm tries its plain sum of squares first, and the search for an extreme compares NaNs. The
     exceptions that those steps raise say nothing about the result, so they are dropped. */
  bool overflowed = false;
  f.norm_overflowed = &overflowed;
  const bool is_plain_arithmetic =
      op == WEFT_DOT || op == WEFT_ASUM || op == WEFT_SUM || op == WEFT_PRODUCT;
  const set_aside_state aside = set_aside(is_plain_arithmetic ? 0 : CALLERS_EXCEPTIONS);
  const weft_status status = run_levels(operation, space, &f, results, room);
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
  const int64_t results = weft_element_count(out);
  int64_t above = 0, bytes = 0;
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
  WEFT_TRY(backend->vector->borrow(operation, space, bytes, &loan));
  weft_argument redirected[WEFT_SLOTS];
  memcpy(redirected, arguments, sizeof redirected);
  weft_view stage;
  if (is_staged) {
    stage = weft_view_dense(loan.memory, out->dtype, backend->memory, WEFT_ROW_MAJOR, out->rank,
                            out->extents);
    redirected[WEFT_OUT].view = &stage;
  }
  weft_status status = fold_into(operation, space, op, length, redirected, results,
                                 loan.memory + is_staged * results * PARTIAL_BYTES);
  if (status == WEFT_OK && is_staged) status = backend->copy(operation, space, out, &stage);
  backend->vector->give_back(space, loan);
  return status;
}
