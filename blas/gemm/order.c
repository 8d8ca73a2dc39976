#include "blas/gemm/order.h"

#include <string.h>

bool weft_gemm_is_in_order(const weft_gemm_plan *plan, void *const *c) {
  uintptr_t last_low = 0, last_high = 0;
  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const weft_span span = plan->signatures[g].spans.c;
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
  DIGIT_BITS = 8, /* more would mean fewer sweeps, but more counters on the caller's stack */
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

/* A stable radix sort; qsort() is neither stable nor free of allocation. `spare` is room for as
   many positions again. */
static void sort_by_address(weft_gemm_position *positions, int64_t length, void *spare) {
  if (length < SHORT_LIST) {
    insertion_sort(positions, length);
    return;
  }
  weft_gemm_position *from = positions, *to = spare;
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
  if (from != positions) memcpy(positions, from, (size_t)length * sizeof *from);
}

/* A sorted list, while it is being divided into sections. */
typedef struct {
  const weft_gemm_plan *plan;
  void *const *c;
  weft_gemm_position *order;
  weft_gemm_section *sections;
  int64_t section_count;
  int64_t group; /* the last group looked up, which is often the next wanted */
} divider;

WEFT_INLINE const weft_gemm_signature *signature_at(divider *d, int64_t position) {
  d->group = weft_gemm_member_of(d->plan->members, d->plan->group_count, d->order[position].entry,
                                 d->group);
  return &d->plan->signatures[d->group];
}

/* Returns a size's class: 0 below 32, and one more for each factor of 8. Wider classes would mean
   fewer sections to search, but more small Cs tried in vain because they share a large C's
   envelope. */
static uint64_t magnitude(int64_t size) {
  return (uint64_t)(64 - __builtin_clzll((uint64_t)size / 8 | 1)) / 3;
}

/* A hash that is the same for the Cs of a section. */
static uint64_t kind_of(const weft_footprint *f) {
  const uint64_t mixer = 0x9E3779B97F4A7C15;
  const uint64_t strides = ((uint64_t)f->strides[0] * mixer + (uint64_t)f->strides[1]) * mixer;
  return strides + (magnitude(f->run / 16) << 10) + (magnitude(f->most[0]) << 5) +
         magnitude(f->most[1]);
}

static bool have_same_strides(const weft_footprint *x, const weft_footprint *y) {
  return x->strides[0] == y->strides[0] && x->strides[1] == y->strides[1];
}

/* Divides a cluster that has Cs of several groups into sections. To sort the Cs by kind, each
   position's address is replaced by its kind for a while, and the room of the sections still to
   come serves as the sort's spare. */
static void add_mixed_cluster(divider *d, int64_t begin, int64_t end, uintptr_t reach) {
  for (int64_t p = begin; p < end; p++) d->order[p].address = kind_of(&signature_at(d, p)->written);
  sort_by_address(d->order + begin, end - begin, d->sections + d->section_count);
  weft_gemm_section *last = NULL;
  uint64_t last_kind = 0;
  for (int64_t p = begin; p < end; p++) {
    const weft_gemm_signature *signature = signature_at(d, p);
    const weft_footprint own = signature->written;
    if (!last || d->order[p].address != last_kind || !have_same_strides(&own, &last->envelope)) {
      last = &d->sections[d->section_count++];
      *last = (weft_gemm_section){.reach = reach, .envelope = own};
      last_kind = d->order[p].address;
    }
    last->end = p + 1;
    last->envelope.run = max_i64(last->envelope.run, own.run);
    for (int i = 0; i < 2; i++)
      last->envelope.most[i] = max_i64(last->envelope.most[i], own.most[i]);
    d->order[p].address = (uintptr_t)d->c[d->order[p].entry] + (uintptr_t)signature->spans.c.low;
  }
}

/* Adds the cluster that starts at `begin`, and returns its end. A cluster of one group's Cs goes on
   across gaps, since one section serves for all of them. */
static int64_t add_cluster(divider *d, int64_t begin, int64_t length) {
  const weft_gemm_signature *first = signature_at(d, begin);
  uintptr_t reach = 0;
  bool is_mixed = false;
  int64_t end = begin;
  for (; end < length; end++) {
    const weft_gemm_signature *signature = signature_at(d, end);
    const uintptr_t low = d->order[end].address;
    if (low >= reach && (is_mixed || signature != first)) break;
    const uintptr_t high = low + (uintptr_t)(signature->spans.c.high - signature->spans.c.low);
    if (high > reach) reach = high;
    is_mixed |= signature != first;
  }
  if (is_mixed) {
    add_mixed_cluster(d, begin, end, reach);
  } else {
    d->sections[d->section_count++] = (weft_gemm_section){end, reach, first->written};
  }
  return end;
}

weft_gemm_sections weft_gemm_sort(const weft_gemm_plan *plan, weft_gemm_list *list, void *room) {
  weft_gemm_position *order = room;
  int64_t length = 0;
  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const uintptr_t low = (uintptr_t)plan->signatures[g].spans.c.low;
    for (int64_t e = member->first; !member->empty && e < member->first + member->count; e++) {
      order[length++] = (weft_gemm_position){(uintptr_t)list->c[e] + low, e};
    }
  }
  void *rest = order + length;
  sort_by_address(order, length, rest);
  list->length = length;
  list->order = order;
  for (int64_t p = 1; p < length; p++) list->has_chains |= order[p].address == order[p - 1].address;
  const uintptr_t lowest = length > 0 ? order[0].address : 0;
  divider d = {.plan = plan, .c = list->c, .order = order, .sections = rest};
  for (int64_t p = 0; p < length;) p = add_cluster(&d, p, length);
  return (weft_gemm_sections){d.sections, d.section_count, lowest};
}
