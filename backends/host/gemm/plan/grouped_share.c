/* Sharing out a grouped batch. The chains are laid end to end by their cost, and each thread takes
   an equal length. A costly chain that straddles two threads is shared by rows or columns of its C,
   so one huge matrix, or a thousand products into one C, keeps every thread busy. */
#include "backends/host/gemm/plan/grouped.h"

/* They always do, unless overlap goes unchecked. */
static bool have_same_c(const weft_gemm_shape *x, const weft_gemm_shape *y) {
  return x->recipe.c == y->recipe.c && x->origin.c == y->origin.c && x->m.extent == y->m.extent &&
         x->n.extent == y->n.extent && x->m.step.c == y->m.step.c && x->n.step.c == y->n.step.c;
}

void weft_host_share_grouped(const grouped_plan *plan, const weft_gemm_list *list, int threads,
                             boundary *boundaries) {
  const double share = plan->cycles / threads;
  double before = 0;
  int next = 1;
  boundaries[0] = (boundary){0, 0};
  for (int64_t begin = 0, end = 0, g = 0; begin < list->length && next < threads; begin = end) {
    const weft_gemm_shape *shape = NULL;
    double cycles = 0;
    bool uniform = true;
    /* One member's chains are passed over together, up to the one that a boundary may fall in. */
    g = weft_gemm_member_of(plan->members, plan->member_count, weft_gemm_entry_at(list, begin), g);
    const double room = (next * share - before) / plan->groups[g].cycles;
    end = stretch_end(list, &plan->members[g], begin,
                      min_i64(begin + (int64_t)room + 1, list->length)) -
          1;
    while (end > begin &&
           list->c[weft_gemm_entry_at(list, end - 1)] == list->c[weft_gemm_entry_at(list, end)])
      end--;
    before += (double)max_i64(end - begin, 0) * plan->groups[g].cycles;
    begin = max_i64(begin, end);
    end = chain_end(list, begin);
    int64_t p = begin;
    do {
      g = weft_gemm_member_of(plan->members, plan->member_count, weft_gemm_entry_at(list, p), g);
      cycles += plan->groups[g].cycles;
      uniform &= !shape || have_same_c(shape, &plan->members[g].shape);
      shape = &plan->members[g].shape;
    } while (++p < end);
    for (; next < threads && next * share < before + cycles; next++) {
      /* Sharing a chain doubles its calls, which pays only if they are a small part of it. */
      const bool shared = uniform && cycles > 8.0 * ENTRY_CYCLES * (double)(end - begin);
      const double lines = (double)(is_cut_by_rows(shape) ? shape->m.extent : shape->n.extent);
      boundaries[next] =
          (boundary){begin, shared ? (int64_t)(lines * (next * share - before) / cycles) : 0};
    }
    before += cycles;
  }
  for (; next <= threads; next++) boundaries[next] = (boundary){list->length, 0};
}
