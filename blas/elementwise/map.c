#include "blas/elementwise/map.h"

#include "core/float_state.h"

/* A strip that needs no room may be this long, which spreads its start over more. */
enum { LONGEST_STRIP = 8192 };

static bool is_dense(const weft_map *m, const weft_slot *slot) {
  const int64_t length = m->loops.extents[0];
  return slot->access == WEFT_STRIDED && (length == 1 || slot->steps[0] == slot->size) &&
         (m->rows == 1 || slot->steps[1] == length * slot->size);
}

static bool is_uniform(const weft_map *m, const weft_slot *slot) {
  return slot->steps[0] == 0 && (m->rows == 1 || slot->steps[1] == 0);
}

static bool is_update(const weft_map_call *call) {
  return call->op >= WEFT_FILL && call->op < WEFT_OF_SIGNED;
}

static void cut_into_strips(const weft_map_call *call, bool on_device, bool in_place, weft_map *m) {
  weft_slot *slots = m->loops.slots;
  const int64_t *extents = m->loops.extents;
  const int64_t room =
      on_device ? call->device_lanes : WEFT_HOST_STRIP_BYTES / max_i64(dtype_size(call->held), 1);
  m->length = (int)min_i64(room, extents[0]);
  m->rows = on_device ? 1 : (int)min_i64(room / m->length, extents[1]);
  m->is_uniform = !on_device && is_update(call) && is_uniform(m, &slots[WEFT_P]) &&
                  is_uniform(m, &slots[WEFT_Q]);
  bool needs_room = call->has_side_path || on_device;
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const bool is_real = o == WEFT_OUT && call->real_result && !on_device;
    weft_describe_slot(&call->operands[o], is_real ? dtype_part(call->held) : call->held,
                       &slots[o]);
    const bool is_one = m->is_uniform && (o == WEFT_P || o == WEFT_Q);
    /* A side path reads its inputs after the quick one has written. */
    const bool is_read_again = o == WEFT_OUT && call->has_side_path && in_place && !on_device;
    if (is_dense(m, &slots[o]) && !is_read_again) slots[o].access = WEFT_IN_PLACE;
    needs_room = needs_room || (slots[o].access > WEFT_IN_PLACE && !is_one);
  }
  if (!needs_room && m->rows == 1) m->length = (int)min_i64(LONGEST_STRIP, extents[0]);
}

weft_status weft_run_map(const char *operation, weft_space *space, const weft_map_call *call) {
  bool in_place = false;
  WEFT_TRY(weft_check_arguments(operation, space, call->operands, &in_place));
  if (weft_is_empty(call->operands[WEFT_OUT].view)) return WEFT_OK;

  weft_map m;
  weft_clear(&m, sizeof m);
  m.op = call->op;
  weft_list_loops(call->operands, &m.loops);
  cut_into_strips(call, space->backend->memory == WEFT_DEVICE, in_place, &m);
  const weft_range ranges[] = {weft_upto(weft_plane_count(&m.loops)),
                               weft_upto(divide_up(m.loops.extents[1], m.rows)),
                               weft_upto(divide_up(m.loops.extents[0], m.length))};
  weft_kernel kernel =
      weft_own_kernel(operation, space, call->kernel, call->cycles * m.length * m.rows);
  weft_use_vector_version(space, call->kernel, &m, &kernel);
  /* An elementwise function computes values that it then discards, so its flags would mislead. */
  const set_aside_state aside = set_aside(is_update(call) ? 0 : CALLERS_EXCEPTIONS);
  const weft_status status = weft_launch_loop(space, &kernel, &m, ranges);
  put_back(&aside);
  return status;
}
