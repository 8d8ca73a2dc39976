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
  weft_rhythm rhythm; /* zeros until it is needed */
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
        all->around ? all->around[position].rhythm : form_of(all, position)->c_rhythm;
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

static weft_status check_outputs(outputs *all) {
  const weft_gemm_list *list = all->list;
  if (!list->order && all->plan->group_count == 1) return WEFT_OK;
  suspect x = {.name = "c"};
  for (int64_t position = 0; position < list->length;) {
    x.number = weft_gemm_entry_at(list, position);
    x.data = list->c[x.number];
    const weft_gemm_form *form = form_of(all, x.number);
    const uintptr_t low = (uintptr_t)x.data + (uintptr_t)form->spans.c.low;
    x.view = form->c;
    x.span = form->spans.c;
    x.rhythm = form->c_rhythm;
    for (position++; position < list->length && low_at(all, position) == low; position++) {
      const int64_t entry = weft_gemm_entry_at(list, position);
      if (!same_matrix(x.view, form_of(all, entry)->c)) {
        return refuse(all, WEFT_OVERLAPPING, entry, &x);
      }
    }
    if (list->order) WEFT_TRY(check_from(all, &x, position));
  }
  return WEFT_OK;
}

/* Checks data[x.number] and the `count - 1` after it. */
WEFT_INLINE weft_status check_inputs(outputs *all, suspect x, const void *const *data,
                                     int64_t count) {
  if (weft_span_is_empty(x.span)) return WEFT_OK;
  for (int64_t i = 0; i < count; i++, x.number++) {
    const uintptr_t low = (uintptr_t)data[i] + (uintptr_t)x.span.low;
    if (low >= all->high || (uintptr_t)data[i] + (uintptr_t)x.span.high <= all->low) continue;
    x.data = data[i];
    if (x.rhythm.run == 0) x.rhythm = weft_view_rhythm(x.view);
    WEFT_TRY(check_from(all, &x, first_above(all, reach_at, 0, low)));
  }
  return WEFT_OK;
}

static weft_status check_scalar(outputs *all, const char *name, int64_t group,
                                const weft_scalar *scalar) {
  if (!scalar->dtype) return WEFT_OK;
  const weft_view view = weft_scalar_view(scalar);
  const int64_t size = dtype_size(view.dtype);
  return check_inputs(all, (suspect){name, group, &view, NULL, {0, size}, {size, 0}}, &scalar->data,
                      1);
}

weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const weft_gemm_surroundings *around) {
  outputs all = {.operation = operation, .plan = plan, .list = list, .around = around};
  all.low = low_at(&all, 0);
  all.high = reach_at(&all, list->length - 1);
  WEFT_TRY(check_outputs(&all));

  for (int64_t g = 0; g < plan->group_count; g++) {
    if (plan->members[g].empty) continue;
    const weft_gemm_form *form = &plan->forms[g];
    const int64_t first = plan->members[g].first, count = plan->members[g].count;
    const suspect a = {"a", first, form->a, NULL, form->spans.a, {0, 0}};
    const suspect b = {"b", first, form->b, NULL, form->spans.b, {0, 0}};
    WEFT_TRY(check_inputs(&all, a, list->a + first, count));
    WEFT_TRY(check_inputs(&all, b, list->b + first, count));
    WEFT_TRY(check_scalar(&all, "alpha", g, &list->alpha[g]));
    WEFT_TRY(check_scalar(&all, "beta", g, &list->beta[g]));
  }
  return WEFT_OK;
}
