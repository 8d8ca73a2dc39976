#include "blas/elementwise/map.h"

#include "core/float_state.h"

weft_status weft_run_map(const char *operation, weft_space *space, weft_map_call *call) {
  WEFT_TRY(weft_check_arguments(operation, space, call->operands, &call->kernel.in_place));
  if (weft_is_empty(call->operands[WEFT_OUT].view)) return WEFT_OK;

  weft_map m;
  weft_clear(&m, sizeof m);
  m.op = call->op;
  weft_list_loops(call->operands, &m.loops);
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const bool is_real = o == WEFT_OUT && call->real_result;
    weft_describe_slot(&call->operands[o], is_real ? dtype_part(call->held) : call->held,
                       &m.loops.slots[o]);
  }
  /* An elementwise function computes some values only to discard them, so the floating-point flags
     that it raises would mislead the caller. */
  const set_aside_state aside = set_aside(call->is_update ? 0 : CALLERS_EXCEPTIONS);
  const weft_status status = space->backend->elementwise->map(operation, space, &call->kernel, &m);
  put_back(&aside);
  return status;
}
