#include "blas/map.h"

#include "core/overlap.h"

/* A strip that needs no room may be this long, which spreads its start over more. */
enum { LONGEST_STRIP = 8192 };

weft_status weft_check_operand(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v) {
  weft_span span;
  WEFT_TRY(weft_check_shape(operation, name, v, &span));
  return weft_check_reach(operation, name, space, v, span, space->backend->computable);
}

/* Along the output's dimension d. */
static int64_t step_of(const weft_view *v, const weft_view *out, int d) {
  const int own = d + v->rank - out->rank;
  return own < 0 ? 0 : weft_byte_stride(v, own);
}

static bool broadcasts(const weft_view *v, const weft_view *out) {
  for (int d = 0; d < v->rank; d++) {
    const int in_out = d + out->rank - v->rank;
    if (in_out < 0 || (v->extents[d] != 1 && v->extents[d] != out->extents[in_out])) return false;
  }
  return true;
}

static bool is_same_elements(const weft_view *v, const weft_view *out) {
  if (v->data != out->data || v->dtype != out->dtype) return false;
  for (int d = 0; d < out->rank; d++) {
    if (step_of(v, out, d) != weft_byte_stride(out, d)) return false;
  }
  return true;
}

/* An output may be exactly x or y, and nothing else. Sets *is_an_input if it is. */
static weft_status check_output(const char *operation, const weft_space *space,
                                const weft_map_call *call, int output, bool *is_an_input) {
  const weft_map_operand *out = &call->operands[output];
  const bool checks = weft_setting(space, WEFT_KEY_CHECK_OVERLAP);
  if (checks)
    WEFT_TRY(
        weft_refuse_overlap(operation, weft_find_self_overlap(out->view), out->name, "itself"));
  for (int o = 0; o < output; o++) {
    const weft_map_operand *other = &call->operands[o];
    if (!other->view) continue;
    if (o < WEFT_OUT && is_same_elements(other->view, out->view)) {
      *is_an_input = true;
    } else if (checks) {
      const weft_overlap found =
          weft_find_overlap(out->view, out->view->data, other->view, other->view->data);
      WEFT_TRY(weft_refuse_overlap(operation, found, out->name, other->name));
    }
  }
  return WEFT_OK;
}

/* From the output's densest dimension, merging those that continue each other in every operand. */
static void list_loops(const weft_map_call *call, weft_map *m) {
  const weft_view *out = call->operands[WEFT_OUT].view;
  int order[WEFT_MAX_RANK];
  weft_view_speed_order(out, order);
  for (int i = 0; i < out->rank; i++) {
    const int d = order[i], last = m->rank - 1;
    if (out->extents[d] == 1) continue;
    bool continues = last >= 0;
    int64_t steps[WEFT_SLOTS];
    for (int o = 0; o < WEFT_SLOTS; o++) {
      steps[o] = call->operands[o].view ? step_of(call->operands[o].view, out, d) : 0;
      continues = continues && steps[o] == m->slots[o].steps[last] * m->extents[last];
    }
    if (continues) {
      m->extents[last] *= out->extents[d];
      continue;
    }
    for (int o = 0; o < WEFT_SLOTS; o++) m->slots[o].steps[m->rank] = steps[o];
    m->extents[m->rank++] = out->extents[d];
  }
  while (m->rank < 3) m->extents[m->rank++] = 1;
}

static void describe_slot(const weft_map *m, const weft_map_operand *operand, weft_dtype held,
                          weft_slot *slot) {
  const weft_view *v = operand->view;
  slot->held = (uint8_t)held;
  slot->held_size = (uint8_t)dtype_size(held);
  slot->data = (char *)m; /* so that no arithmetic is done on NULL */
  if (operand->given) slot->access = WEFT_GIVEN, slot->given = *operand->given;
  if (!v) return;
  const int64_t size = dtype_size(v->dtype);
  slot->data = v->data;
  slot->stored = (uint8_t)v->dtype;
  slot->size = (uint8_t)size;
  slot->word = (uint8_t)weft_widest_word(v->data, size);
  slot->conjugated = v->conjugated && dtype_is_complex(v->dtype);
  slot->access = WEFT_CONVERTED;
  if (v->dtype != held || slot->conjugated || slot->word < dtype_size(dtype_part(held))) return;
  const bool is_dense = (m->extents[0] == 1 || slot->steps[0] == size) &&
                        (m->rows == 1 || slot->steps[1] == m->extents[0] * size);
  slot->access = is_dense ? WEFT_IN_PLACE : WEFT_STRIDED;
}

static bool is_uniform(const weft_map *m, const weft_slot *slot) {
  return slot->steps[0] == 0 && (m->rows == 1 || slot->steps[1] == 0);
}

static void cut_into_strips(const weft_map_call *call, bool on_device, bool in_place, weft_map *m) {
  const int64_t room =
      on_device ? call->device_lanes : WEFT_HOST_STRIP_BYTES / dtype_size(call->held);
  m->length = (int)min_i64(room, m->extents[0]);
  m->rows = on_device ? 1 : (int)min_i64(room / m->length, m->extents[1]);
  m->is_uniform = !on_device && call->op >= WEFT_FILL && is_uniform(m, &m->slots[WEFT_P]) &&
                  is_uniform(m, &m->slots[WEFT_Q]);
  bool needs_room = call->has_side_path || on_device;
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const bool is_real = o == WEFT_OUT && call->real_result && !on_device;
    weft_slot *slot = &m->slots[o];
    describe_slot(m, &call->operands[o], is_real ? dtype_part(call->held) : call->held, slot);
    const bool is_one = m->is_uniform && (o == WEFT_P || o == WEFT_Q);
    needs_room = needs_room || (slot->access > WEFT_IN_PLACE && !is_one);
  }
  /* A side path reads its inputs after the quick one has written. */
  weft_slot *out = &m->slots[WEFT_OUT];
  if (call->has_side_path && in_place && !on_device && out->access == WEFT_IN_PLACE)
    out->access = WEFT_STRIDED;
  if (!needs_room && m->rows == 1) m->length = (int)min_i64(LONGEST_STRIP, m->extents[0]);
}

weft_status weft_run_map(const char *operation, weft_space *space, const weft_map_call *call) {
  const weft_map_operand *out = &call->operands[WEFT_OUT];
  for (int o = 0; o < WEFT_OUT; o++) {
    const weft_map_operand *in = &call->operands[o];
    if (!in->view || broadcasts(in->view, out->view)) continue;
    return WEFT_REFUSE(operation, "%s is %s, which cannot be broadcast to %s, %s", in->name,
                       weft_view_shape_text(in->view).text, out->name,
                       weft_view_shape_text(out->view).text);
  }
  for (int d = 0; d < out->view->rank; d++) {
    if (out->view->extents[d] == 0) return WEFT_OK;
  }
  bool in_place = false;
  for (int o = WEFT_OUT; o < WEFT_SLOTS && call->operands[o].view; o++) {
    WEFT_TRY(check_output(operation, space, call, o, &in_place));
  }

  weft_map m = {.op = call->op};
  list_loops(call, &m);
  cut_into_strips(call, space->backend->memory == WEFT_DEVICE, in_place, &m);
  weft_range ranges[] = {weft_upto(1), weft_upto(divide_up(m.extents[1], m.rows)),
                         weft_upto(divide_up(m.extents[0], m.length))};
  for (int d = 2; d < m.rank; d++) ranges[0].end *= m.extents[d];
  const weft_kernel kernel =
      weft_own_kernel(operation, space, call->kernel, call->cycles * m.length * m.rows);
  return weft_launch_loop(space, &kernel, &m, ranges);
}
