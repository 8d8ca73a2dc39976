/* Overlap among the entries of a grouped batch, once they are in order of address. */
#include <stdio.h>

#include "blas/gemm_order.h"

typedef struct {
  const char *operation;
  const weft_gemm_plan *plan;
  const weft_gemm_list *list;
  const weft_gemm_surroundings *around;
  uintptr_t low, high; /* around every C */
  int64_t group;       /* the last one looked up, which is often the next */
} outputs;

/* A view that no C may overlap, with its name for a message. */
typedef struct {
  const char *name;
  int64_t number;
  const weft_view *view;
  const void *data;
  weft_span span;
  weft_rhythm rhythm;
} suspect;

static const weft_gemm_form *form_of(outputs *all, int64_t entry) {
  all->group = weft_gemm_member_of(all->plan->members, all->plan->group_count, entry, all->group);
  return &all->plan->forms[all->group];
}

static uintptr_t low_at(outputs *all, int64_t position) {
  if (all->list->order) return all->list->order[position].address;
  return (uintptr_t)all->list->c[position] + (uintptr_t)form_of(all, position)->spans.c.low;
}

static uintptr_t reach_at(outputs *all, int64_t position) {
  if (all->around) return all->around[position].reach;
  return (uintptr_t)all->list->c[position] + (uintptr_t)form_of(all, position)->spans.c.high;
}

/* The first position from `begin` at which `key`, which never falls, is above `bound`. */
WEFT_INLINE int64_t first_above(outputs *all, uintptr_t (*key)(outputs *, int64_t), int64_t begin,
                                uintptr_t bound) {
  int64_t end = all->list->length;
  while (begin < end) {
    const int64_t middle = begin + (end - begin) / 2;
    if (key(all, middle) > bound) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return begin;
}

static WEFT_COLD weft_status refuse(const outputs *all, weft_overlap found, int64_t entry,
                                    const suspect *x) {
  char output[32], other[96];
  snprintf(output, sizeof output, "c[%" PRId64 "]", entry);
  snprintf(other, sizeof other, "%s[%" PRId64 "]%s", x->name, x->number,
           x->name[0] == 'c' ? " without being exactly the same matrix" : "");
  return weft_refuse_overlap(all->operation, found, output, other);
}

/* Tries x against each C from `position` on that begins below x's end. Blocks of one large array
   have many such neighbours, which are passed over together when they fall between x's runs. */
static weft_status check_from(outputs *all, const suspect *x, int64_t position) {
  const uintptr_t x_low = (uintptr_t)x->data + (uintptr_t)x->span.low;
  const uintptr_t x_high = (uintptr_t)x->data + (uintptr_t)x->span.high;
  while (position < all->list->length && low_at(all, position) < x_high) {
    const uintptr_t low = low_at(all, position);
    const weft_rhythm theirs =
        all->around ? all->around[position].rhythm : weft_matrix_rhythm(form_of(all, position)->c);
    const int64_t pitch = gcd_i64(x->rhythm.pitch, theirs.pitch);
    const int64_t phase = pitch ? ((int64_t)(low - x_low) % pitch + pitch) % pitch : 0;
    int64_t clear = pitch - theirs.run - phase; /* how much later a C could safely begin */
    if (phase < x->rhythm.run || clear < 0) {
      const int64_t entry = weft_gemm_entry_at(all->list, position);
      const weft_overlap found =
          weft_find_overlap(form_of(all, entry)->c, all->list->c[entry], x->view, x->data);
      if (found != WEFT_DISJOINT) return refuse(all, found, entry, x);
      clear = 0; /* the rest of this chain is the same C */
    }
    clear = min_i64(clear, (int64_t)(reach_at(all, position) - low) - 1); /* within the cluster */
    position = first_above(all, low_at, position + 1, low + (uintptr_t)clear);
  }
  return WEFT_OK;
}

static bool same_matrix(const weft_view *x, const weft_view *y) {
  return x == y ||
         (x->dtype == y->dtype && x->extents[0] == y->extents[0] &&
          x->extents[1] == y->extents[1] && weft_byte_stride(x, 0) == weft_byte_stride(y, 0) &&
          weft_byte_stride(x, 1) == weft_byte_stride(y, 1));
}

/* In a list that was in order, only a chain that crosses into another group can be wrong. */
static weft_status check_ordered_outputs(const outputs *all) {
  const weft_gemm_form *before = NULL;
  void *const *c = all->list->c;
  for (int64_t g = 0; g < all->plan->group_count; g++) {
    if (all->plan->members[g].empty) continue;
    const weft_gemm_form *form = &all->plan->forms[g];
    const int64_t first = all->plan->members[g].first;
    if (before &&
        (uintptr_t)c[first - 1] + (uintptr_t)before->spans.c.low ==
            (uintptr_t)c[first] + (uintptr_t)form->spans.c.low &&
        !same_matrix(before->c, form->c)) {
      return refuse(all, WEFT_OVERLAPPING, first, &(suspect){.name = "c", .number = first - 1});
    }
    before = form;
  }
  return WEFT_OK;
}

static weft_status check_sorted_outputs(outputs *all) {
  const weft_gemm_list *list = all->list;
  for (int64_t position = 0; position < list->length;) {
    const int64_t number = list->order[position].entry;
    const uintptr_t low = list->order[position].address;
    const weft_gemm_form *form = form_of(all, number);
    const suspect x = {
        "c", number, form->c, list->c[number], form->spans.c, weft_matrix_rhythm(form->c)};
    for (position++; position < list->length && list->order[position].address == low; position++) {
      const int64_t entry = list->order[position].entry;
      if (!same_matrix(x.view, form_of(all, entry)->c)) {
        return refuse(all, WEFT_OVERLAPPING, entry, &x);
      }
    }
    WEFT_TRY(check_from(all, &x, position));
  }
  return WEFT_OK;
}

/* An operand of each of a member's entries. */
WEFT_INLINE weft_status check_inputs(outputs *all, const char *name, const weft_gemm_member *member,
                                     const weft_view *view, const void *const *data,
                                     weft_span span) {
  if (weft_span_is_empty(span)) return WEFT_OK;
  for (int64_t e = member->first; e < member->first + member->count; e++) {
    const uintptr_t low = (uintptr_t)data[e] + (uintptr_t)span.low;
    if (low >= all->high || (uintptr_t)data[e] + (uintptr_t)span.high <= all->low) continue;
    const suspect x = {name, e, view, data[e], span, weft_matrix_rhythm(view)};
    WEFT_TRY(check_from(all, &x, first_above(all, reach_at, 0, low)));
  }
  return WEFT_OK;
}

static weft_status check_scalar(outputs *all, const char *name, int64_t group,
                                const weft_scalar *scalar) {
  const weft_view view = weft_scalar_view(scalar);
  const int64_t size = dtype_size(view.dtype);
  const suspect x = {name, group, &view, scalar->data, {0, size}, {size, 0}};
  return check_from(all, &x, first_above(all, reach_at, 0, (uintptr_t)scalar->data));
}

weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const weft_gemm_surroundings *around) {
  outputs all = {.operation = operation, .plan = plan, .list = list, .around = around};
  all.low = low_at(&all, 0);
  all.high = reach_at(&all, list->length - 1);
  WEFT_TRY(list->order ? check_sorted_outputs(&all) : check_ordered_outputs(&all));

  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const weft_gemm_form *form = &plan->forms[g];
    if (member->empty) continue;
    WEFT_TRY(check_inputs(&all, "a", member, form->a, list->a, form->spans.a));
    WEFT_TRY(check_inputs(&all, "b", member, form->b, list->b, form->spans.b));
    if (list->alpha[g].dtype) WEFT_TRY(check_scalar(&all, "alpha", g, &list->alpha[g]));
    if (list->beta[g].dtype) WEFT_TRY(check_scalar(&all, "beta", g, &list->beta[g]));
  }
  return WEFT_OK;
}
