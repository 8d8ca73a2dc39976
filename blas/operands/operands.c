#include "blas/operands/operands.h"

#include "core/float_state.h"
#include "core/view/overlap.h"
#include "core/view/scalar.h"

weft_status weft_check_operand(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v, int least_rank) {
  WEFT_REQUIRE_POINTER(operation, space);
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, name, v, &span));
  if (v->rank < least_rank) {
    return WEFT_REFUSE(operation, "%s has rank %d; a %s needs %d or more", name, v->rank,
                       least_rank == 1 ? "vector" : "matrix", least_rank);
  }
  return weft_check_reach(operation, name, space, v, span, space->backend->computable);
}

weft_status weft_check_same_type(const char *operation, const weft_argument *x,
                                 const weft_argument *y) {
  if (x->view->dtype == y->view->dtype) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s is %s and %s is %s; convert one with weft_deep_copy", x->name,
                     weft_dtype_name(x->view->dtype), y->name, weft_dtype_name(y->view->dtype));
}

weft_status weft_check_floating(const char *operation, const weft_argument *x) {
  if (!dtype_is_integer(x->view->dtype)) return WEFT_OK;
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "%s is %s, and this call takes only f16 bf16 f32 f64 cf32 cf64", x->name,
                   weft_dtype_name(x->view->dtype));
}

static WEFT_NOINLINE weft_element as_held(weft_number value, weft_dtype held) {
  const volatile weft_number after_any_change_of_modes = value;
  const weft_element wide = {weft_bits_of_f64(after_any_change_of_modes.re),
                             weft_bits_of_f64(after_any_change_of_modes.im)};
  return weft_converted(wide, WEFT_CF64, held);
}

static weft_status take_each(const char *operation, const weft_space *space, const weft_view *v,
                             weft_dtype held, weft_argument *argument) {
  if (!v) return WEFT_REFUSE(operation, "%s is weft_scalar_each(NULL)", argument->name);
  WEFT_TRY(weft_check_operand(operation, argument->name, space, v, 0));
  argument->view = v;
  if (v->dtype == held || v->dtype == dtype_part(held)) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s is a view of %s; use %s", argument->name,
                     weft_dtype_name(v->dtype), weft_dtype_name(held));
}

weft_status weft_take_scalar(const char *operation, const weft_space *space,
                             const weft_scalar *scalar, weft_dtype held, weft_scalar_room *room,
                             weft_argument *argument) {
  if (scalar->dtype == WEFT_SCALAR_EACH)
    return take_each(operation, space, scalar->data, held, argument);
  WEFT_TRY(weft_check_scalar(operation, argument->name, space, scalar, held));
  if (scalar->dtype && space->backend->computable >> scalar->memory & 1) {
    room->view = weft_scalar_view(scalar);
    room->view.conjugated = scalar->conjugated;
    argument->view = &room->view;
    argument->lacks = 0;
    return WEFT_OK;
  }
  /* Only rounding the scalar to f32 depends on the caller's modes. */
  const bool sets_modes_aside =
      weft_setting(space, WEFT_KEY_REPRODUCIBLE) && dtype_part(held) == WEFT_F32;
  const set_aside_state aside = set_aside(sets_modes_aside ? CALLERS_MODES : 0);
  room->given = as_held(weft_scalar_value(scalar), held);
  put_back(&aside);
  argument->given = &room->given;
  return WEFT_OK;
}

static int loop_count(const weft_argument *a) { return a->view->rank - a->inner; }

/* Returns the loop that the argument's first dimension runs along. */
static int first_loop(const weft_argument *a, const weft_argument *out) {
  return (int)max_i64(loop_count(out) - a->lacks, 0) - loop_count(a);
}

static int64_t step_of(const weft_argument *a, const weft_argument *out, int loop) {
  if (!a->view) return 0;
  const int own = loop - first_loop(a, out);
  return own < 0 || own >= loop_count(a) ? 0 : weft_byte_stride(a->view, own);
}

static weft_shape_text first_extents(const weft_view *v, int rank) {
  weft_view cut = *v;
  cut.rank = rank;
  return rank > 0 ? weft_view_shape_text(&cut) : (weft_shape_text){"none"};
}

static weft_status check_broadcast(const char *operation, const weft_argument *a,
                                   const weft_argument *out) {
  const int first = first_loop(a, out);
  for (int d = 0; d < loop_count(a); d++) {
    if (first >= 0 &&
        (a->view->extents[d] == 1 || a->view->extents[d] == out->view->extents[first + d]))
      continue;
    if (a->inner || a->lacks || out->inner) {
      return WEFT_REFUSE(
          operation,
          "%s is %s and %s is %s: the batch of %s (%s) cannot be broadcast to that of %s (%s)",
          a->name, weft_view_shape_text(a->view).text, out->name,
          weft_view_shape_text(out->view).text, a->name, first_extents(a->view, loop_count(a)).text,
          out->name, first_extents(out->view, first + loop_count(a)).text);
    }
    return WEFT_REFUSE(operation, "%s is %s, which cannot be broadcast to %s, %s", a->name,
                       weft_view_shape_text(a->view).text, out->name,
                       weft_view_shape_text(out->view).text);
  }
  return WEFT_OK;
}

static bool is_same_elements(const weft_argument *a, const weft_argument *out) {
  if (a->view->data != out->view->data || a->view->dtype != out->view->dtype) return false;
  for (int d = 0; d < out->view->rank; d++) {
    if (step_of(a, out, d) != weft_byte_stride(out->view, d)) return false;
  }
  return true;
}

static weft_status check_output(const char *operation, const weft_space *space,
                                const weft_argument *arguments, int output, bool *in_place) {
  const weft_argument *out = &arguments[output];
  const bool checks = weft_setting(space, WEFT_KEY_CHECK_OVERLAP);
  if (checks)
    WEFT_TRY(
        weft_refuse_overlap(operation, weft_find_self_overlap(out->view), out->name, "itself"));
  for (int o = 0; o < output; o++) {
    const weft_argument *other = &arguments[o];
    if (!other->view) continue;
    if (in_place && o < WEFT_OUT && is_same_elements(other, out)) {
      *in_place = true;
    } else if (checks) {
      const weft_overlap found =
          weft_find_overlap(out->view, out->view->data, other->view, other->view->data);
      WEFT_TRY(weft_refuse_overlap(operation, found, out->name, other->name));
    }
  }
  return WEFT_OK;
}

bool weft_is_empty(const weft_view *v) {
  for (int d = 0; d < v->rank; d++) {
    if (v->extents[d] == 0) return true;
  }
  return false;
}

weft_status weft_check_arguments(const char *operation, const weft_space *space,
                                 const weft_argument *arguments, bool *in_place) {
  const weft_argument *out = &arguments[WEFT_OUT], *second = &arguments[WEFT_SECOND_OUT];
  WEFT_TRY(weft_check_writable(operation, out->name, out->view));
  if (second->view) WEFT_TRY(weft_check_writable(operation, second->name, second->view));
  for (int o = 0; o < WEFT_OUT; o++) {
    if (arguments[o].view) WEFT_TRY(check_broadcast(operation, &arguments[o], out));
  }
  for (int o = WEFT_OUT; o < WEFT_SLOTS && arguments[o].view && !weft_is_empty(arguments[o].view);
       o++) {
    WEFT_TRY(check_output(operation, space, arguments, o, in_place));
  }
  return WEFT_OK;
}

void weft_list_loops(const weft_argument *arguments, weft_loops *l) {
  const weft_argument *out = &arguments[WEFT_OUT];
  const int callers = l->rank;
  int order[WEFT_MAX_RANK];
  weft_view_speed_order(out->view, order);
  for (int i = 0; i < out->view->rank; i++) {
    const int d = order[i], last = l->rank - 1;
    const int64_t extent = out->view->extents[d];
    if (d >= loop_count(out) || extent == 1) continue;
    bool continues = last >= callers;
    int64_t steps[WEFT_SLOTS];
    for (int o = 0; o < WEFT_SLOTS; o++) {
      steps[o] = step_of(&arguments[o], out, d);
      continues = continues && steps[o] == l->slots[o].steps[last] * l->extents[last];
    }
    if (continues) {
      l->extents[last] *= extent;
      continue;
    }
    for (int o = 0; o < WEFT_SLOTS; o++) l->slots[o].steps[l->rank] = steps[o];
    l->extents[l->rank++] = extent;
  }
  while (l->rank < 3) l->extents[l->rank++] = 1;
}

void weft_describe_slot(const weft_argument *argument, weft_dtype held, weft_slot *slot) {
  const weft_view *v = argument->view;
  slot->held = (uint8_t)held;
  slot->held_size = (uint8_t)dtype_size(held);
  slot->data = v && v->data ? v->data : (char *)slot; /* so that no arithmetic is done on NULL */
  if (argument->given) slot->access = WEFT_GIVEN, slot->given = *argument->given;
  if (!v) return;
  slot->stored = (uint8_t)v->dtype;
  slot->size = (uint8_t)dtype_size(v->dtype);
  slot->word = (uint8_t)weft_widest_word(v->data, slot->size);
  slot->conjugated = v->conjugated && dtype_is_complex(v->dtype);
  const bool is_held =
      v->dtype == held && !slot->conjugated && slot->word >= dtype_size(dtype_part(held));
  slot->access = is_held ? WEFT_STRIDED : WEFT_CONVERTED;
}
