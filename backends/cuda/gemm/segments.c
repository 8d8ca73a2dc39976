/* Dividing a grouped batch's entries into segments, and those into launches. */
#include <string.h>

#include "backends/cuda/gemm/grouped.h"

typedef struct {
  const weft_cuda_grouped *plan;
  const weft_gemm_list *list;
  weft_cuda_segment *segments;
  int64_t length, member; /* the segments written so far, and the last member looked up */
} listing;

static weft_cuda_member *state_at(listing *l, int64_t position) {
  l->member = weft_gemm_member_of(l->plan->members, l->plan->member_count,
                                  weft_gemm_entry_at(l->list, position), l->member);
  return &l->plan->states[l->member];
}

static bool continues_chain(const weft_gemm_list *list, int64_t position) {
  return position < list->length && list->c[weft_gemm_entry_at(list, position)] ==
                                        list->c[weft_gemm_entry_at(list, position - 1)];
}

void weft_cuda_find_chains(weft_cuda_grouped *plan, const weft_gemm_list *list) {
  for (int64_t g = 0; g < plan->member_count; g++) plan->states[g].will_be_chained = false;
  if (list->is_on_device || (list->order && !list->has_chains)) return;
  listing l = {.plan = plan, .list = list};
  for (int64_t position = 1; position < list->length; position++) {
    if (!continues_chain(list, position)) continue;
    state_at(&l, position - 1)->will_be_chained = true;
    state_at(&l, position)->will_be_chained = true;
  }
}

static bool can_share_blocks(const weft_cuda_method *x, const weft_cuda_method *y) {
  if (x->cublas.count > 0 || y->cublas.count > 0) return false;
  const weft_cuda_job *p = &x->job, *q = &y->job;
  return x == y || (x->kernel == y->kernel && x->tile_count == y->tile_count &&
                    p->tile[WEFT_LOOP_M] == q->tile[WEFT_LOOP_M] &&
                    p->tile[WEFT_LOOP_N] == q->tile[WEFT_LOOP_N] &&
                    memcmp(&p->operands[WEFT_OPERAND_C], &q->operands[WEFT_OPERAND_C],
                           sizeof *p->operands) == 0);
}

/* Appends a segment of the last member looked up. One that neither opens a launch nor follows in a
   chain is given blocks of its own. */
static void append(listing *l, int64_t first, bool opens_launch, bool follows) {
  const int64_t tiles = l->plan->states[l->member].method.tile_count;
  weft_cuda_segment *segment = &l->segments[l->length++];
  *segment = (weft_cuda_segment){opens_launch ? tiles : segment[-1].end + (follows ? 0 : tiles),
                                 (int32_t)first, (uint32_t)l->member, opens_launch};
}

/* Lists the chains whose entries all run in the same blocks of `kernel`, in a launch that begins at
   segment `start`. If `kernel` is NULL, it lists the remaining chains. */
static void list_chains(listing *l, weft_cuda_kernel kernel, int64_t start) {
  for (int64_t first = 0, end = 1; first < l->list->length; first = end++) {
    const weft_cuda_member *head = state_at(l, first);
    if (!head->is_chained) continue;
    bool is_uniform = head->method.cublas.count == 0;
    for (; continues_chain(l->list, end); end++) {
      is_uniform = is_uniform && can_share_blocks(&head->method, &state_at(l, end)->method);
    }
    if (kernel != (is_uniform ? head->method.kernel : NULL)) continue;
    const weft_cuda_member *before = state_at(l, first);
    append(l, weft_gemm_entry_at(l->list, first), !is_uniform || l->length == start, false);
    for (int64_t p = first + 1; p < end; p++) {
      const weft_cuda_member *now = state_at(l, p);
      append(l, weft_gemm_entry_at(l->list, p), !can_share_blocks(&before->method, &now->method),
             true);
      before = now;
    }
  }
}

int64_t weft_cuda_list_segments(const weft_cuda_grouped *plan, const weft_gemm_list *list,
                                weft_cuda_segment *segments) {
  listing l = {plan, list, segments, 0, 0};
  bool has_chains = false;
  for (int64_t g = 0; g < plan->member_count; g++) has_chains |= plan->states[g].is_chained;
  for (int k = 0; k < plan->kernel_count; k++) {
    const int64_t start = l.length;
    for (l.member = 0; l.member < plan->member_count; l.member++) {
      const weft_cuda_member *state = &plan->states[l.member];
      if (state->method.kernel == plan->kernels[k] && !state->is_chained &&
          !weft_cuda_has_own_launch(state)) {
        append(&l, plan->members[l.member].first, l.length == start, false);
      }
    }
    l.member = 0;
    if (has_chains) list_chains(&l, plan->kernels[k], start);
  }
  if (has_chains) list_chains(&l, NULL, 0);
  return l.length;
}
