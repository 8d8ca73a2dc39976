#include "blas/gemm_order.h"

#include <string.h>

bool weft_gemm_is_in_order(const weft_gemm_plan *plan, void *const *c) {
  uintptr_t last_low = 0, last_high = 0;
  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const weft_span span = plan->forms[g].spans.c;
    if (member->empty && member->count > 0) return false;
    for (int64_t e = member->first; e < member->first + member->count; e++) {
      const uintptr_t low = (uintptr_t)c[e] + (uintptr_t)span.low;
      const uintptr_t high = (uintptr_t)c[e] + (uintptr_t)span.high;
      if (low < last_high && (low != last_low || high != last_high)) return false;
      last_low = low;
      last_high = high;
    }
  }
  return true;
}

enum {
  DIGIT_BITS = 8, /* more would mean fewer passes, but more counters on the caller's stack */
  DIGITS = 1 << DIGIT_BITS,
  SHORT_LIST = 32 /* below this, clearing the counters costs more than insertion does */
};

static void insertion_sort(weft_gemm_position *positions, int64_t length) {
  for (int64_t i = 1; i < length; i++) {
    const weft_gemm_position moving = positions[i];
    int64_t j = i;
    for (; j > 0 && positions[j - 1].address > moving.address; j--) positions[j] = positions[j - 1];
    positions[j] = moving;
  }
}

/* A stable radix sort; qsort() is neither stable nor free of allocation. Returns whichever of the
   two arrays the result is in. */
static weft_gemm_position *sort_by_address(weft_gemm_position *from, weft_gemm_position *to,
                                           int64_t length) {
  if (length < SHORT_LIST) {
    insertion_sort(from, length);
    return from;
  }
  uintptr_t least = UINTPTR_MAX, varying = 0;
  for (int64_t i = 0; i < length; i++) least = from[i].address < least ? from[i].address : least;
  for (int64_t i = 0; i < length; i++) varying |= from[i].address - least;
  while (varying) {
    const int shift = __builtin_ctzll(varying);
    varying &= ~((uintptr_t)(DIGITS - 1) << shift);
    int64_t next[DIGITS] = {0};
    for (int64_t i = 0; i < length; i++) next[((from[i].address - least) >> shift) % DIGITS]++;
    int64_t total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
      const int64_t count = next[digit];
      next[digit] = total;
      total += count;
    }
    for (int64_t i = 0; i < length; i++) {
      to[next[((from[i].address - least) >> shift) % DIGITS]++] = from[i];
    }
    weft_gemm_position *sorted = to;
    to = from;
    from = sorted;
  }
  return from;
}

static void survey(const weft_gemm_plan *plan, const weft_gemm_list *list,
                   weft_gemm_surroundings *around) {
  weft_gemm_surroundings so_far = {0};
  for (int64_t p = 0, g = 0; p < list->length; p++) {
    g = weft_gemm_member_of(plan->members, plan->group_count, list->order[p].entry, g);
    const weft_span span = plan->forms[g].spans.c;
    const weft_rhythm own = weft_matrix_rhythm(plan->forms[g].c);
    const uintptr_t low = list->order[p].address, high = low + (uintptr_t)(span.high - span.low);
    if (low >= so_far.reach) so_far.rhythm = own;
    so_far.rhythm.run = max_i64(so_far.rhythm.run, own.run);
    if (so_far.rhythm.pitch != own.pitch)
      so_far.rhythm.pitch = gcd_i64(so_far.rhythm.pitch, own.pitch);
    if (high > so_far.reach) so_far.reach = high;
    around[p] = so_far;
  }
  for (int64_t p = list->length - 1; p > 0; p--) {
    if (list->order[p].address < around[p - 1].reach) around[p - 1].rhythm = around[p].rhythm;
  }
}

const weft_gemm_surroundings *weft_gemm_sort(const weft_gemm_plan *plan, weft_gemm_list *list,
                                             void *room) {
  weft_gemm_position *order = room;
  int64_t length = 0;
  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const uintptr_t low = (uintptr_t)plan->forms[g].spans.c.low;
    for (int64_t e = member->first; !member->empty && e < member->first + member->count; e++) {
      order[length++] = (weft_gemm_position){(uintptr_t)list->c[e] + low, e};
    }
  }
  void *rest = order + length;
  if (sort_by_address(order, rest, length) == rest)
    memcpy(order, rest, (size_t)length * sizeof *order);
  list->length = length;
  list->order = order;
  survey(plan, list, rest);
  return rest;
}
