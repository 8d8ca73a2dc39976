/* Triangular solves: check, change the strides so that every side and triangle becomes a lower
   triangle on the left, and hand that system to the back end. */
#include "blas/direct/calls.h"
#include "blas/operands/operands.h"
#include "blas/solve/backend.h"
#include "blas/solve/call.h"

typedef struct {
  weft_triangle triangle;
  weft_diagonal diagonal;
  bool on_right;
  weft_view *a, *b;
  const char *b_name;
  int b_rank; /* 1 for a vector, 2 for a matrix */
  const weft_scalar *alpha;
} request;

static weft_status check(const char *operation, const weft_space *space, const request *r,
                         const weft_argument *arguments) {
  WEFT_TRY(weft_check_operand(operation, "a", space, r->a, 2));
  WEFT_TRY(weft_check_operand(operation, r->b_name, space, r->b, r->b_rank));
  WEFT_TRY(weft_check_same_type(operation, &arguments[WEFT_X], &arguments[WEFT_OUT]));
  if (!dtype_is_blas(r->a->dtype)) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "a is %s, and this call takes only f32 f64 cf32 cf64",
                     weft_dtype_name(r->a->dtype));
  }
  const int64_t order = weft_last_extent(r->b, r->on_right ? 1 : r->b_rank);
  if (weft_last_extent(r->a, 1) == order && weft_last_extent(r->a, 2) == order) return WEFT_OK;
  return WEFT_REFUSE(operation, "a is %s and %s is %s; a's matrix must be %" PRId64 " x %" PRId64,
                     weft_view_shape_text(r->a).text, r->b_name, weft_view_shape_text(r->b).text,
                     order, order);
}

/* A solve on the right becomes the transposed system. An upper triangle becomes a lower triangle,
   read from its far corner. A conjugated B is solved as it is stored, with A and alpha conjugated
   instead. */
static void describe(const request *r, const weft_argument *arguments, weft_triangular *s) {
  const weft_dtype dtype = r->a->dtype;
  const int b_row = r->on_right ? 1 : r->b_rank, b_column = 3 - b_row;
  weft_slot *slots = s->loops.slots;
  s->order = weft_last_extent(r->a, 1);
  s->a_row = weft_last_step(r->a, r->on_right ? 1 : 2);
  s->a_column = weft_last_step(r->a, r->on_right ? 2 : 1);
  s->b_row = weft_last_step(r->b, b_row);
  s->is_unit = r->diagonal == WEFT_UNIT;
  s->loops.rank = 1;
  s->loops.extents[0] = r->b_rank == 1 ? 1 : weft_last_extent(r->b, b_column);
  slots[WEFT_OUT].steps[0] = r->b_rank == 1 ? 0 : weft_last_step(r->b, b_column);
  weft_list_loops(arguments, &s->loops);

  const bool conjugates_b = r->b->conjugated && dtype_is_complex(dtype);
  s->conjugates_a = (r->a->conjugated && dtype_is_complex(dtype)) != conjugates_b;
  r->a->conjugated = r->b->conjugated = false;
  for (int o = 0; o < WEFT_SLOTS; o++) weft_describe_slot(&arguments[o], dtype, &slots[o]);
  if (conjugates_b && slots[WEFT_P].access == WEFT_GIVEN) {
    slots[WEFT_P].given = weft_conjugated(slots[WEFT_P].given, slots[WEFT_P].held_size);
  } else if (conjugates_b) {
    slots[WEFT_P].access = WEFT_CONVERTED, slots[WEFT_P].conjugated ^= 1;
  }
  if ((r->triangle == WEFT_LOWER) != r->on_right) return;
  slots[WEFT_X].data += (s->order - 1) * (s->a_row + s->a_column);
  slots[WEFT_OUT].data += (s->order - 1) * s->b_row;
  s->a_row = -s->a_row, s->a_column = -s->a_column, s->b_row = -s->b_row;
}

static weft_status solve(const char *operation, weft_space *space, const request *r) {
  WEFT_TRY(weft_check_triangle(operation, r->triangle));
  if (r->diagonal != WEFT_NON_UNIT && r->diagonal != WEFT_UNIT) {
    return WEFT_REFUSE(operation, "diagonal is %d; use WEFT_NON_UNIT or WEFT_UNIT",
                       (int)r->diagonal);
  }
  if (weft_solve_directly(space, r->on_right, r->triangle == WEFT_LOWER, r->diagonal == WEFT_UNIT,
                          r->alpha, r->a, r->b, r->b_rank))
    return WEFT_OK;
  weft_argument arguments[WEFT_SLOTS] = {{"a", r->a, .inner = 2},
                                         [WEFT_P] = {.name = "alpha"},
                                         [WEFT_OUT] = {r->b_name, r->b, .inner = r->b_rank}};
  weft_scalar_room room;
  WEFT_TRY(check(operation, space, r, arguments));
  WEFT_TRY(weft_take_scalar(operation, space, r->alpha, r->a->dtype, &room, &arguments[WEFT_P]));
  WEFT_TRY(weft_check_arguments(operation, space, arguments, NULL));
  if (weft_is_empty(r->b)) return WEFT_OK;

  weft_triangular s;
  weft_clear(&s, sizeof s);
  describe(r, arguments, &s);
  return space->backend->solve->triangular(operation, space, &s);
}

weft_status weft_trsv(weft_space *space, weft_triangle triangle, weft_diagonal diagonal,
                      weft_view a, weft_view x) {
  const weft_scalar one = weft_real(1);
  return solve(__func__, space, &(request){triangle, diagonal, false, &a, &x, "x", 1, &one});
}

weft_status weft_trsm(weft_space *space, weft_side side, weft_triangle triangle,
                      weft_diagonal diagonal, weft_scalar alpha, weft_view a, weft_view b) {
  if (side != WEFT_LEFT && side != WEFT_RIGHT)
    return WEFT_REFUSE(__func__, "side is %d; use WEFT_LEFT or WEFT_RIGHT", (int)side);
  return solve(__func__, space,
               &(request){triangle, diagonal, side == WEFT_RIGHT, &a, &b, "b", 2, &alpha});
}
