/* Finding overlap among the entries of a grouped batch, once they are in order of address. A view
   is not tried against every C in its address range: its strides say where the next C that could
   meet it would begin, and a binary search goes there. */
#include <stdio.h>

#include "blas/gemm/order.h"

/* Each view searches every section of the clusters that it touches. The blocks of one array make
   only a few sections. Thousands of different strides in the same memory would take quadratic time,
   so such a batch is refused once its searches pass these allowances. */
enum { SEARCHES_PER_CLUSTER = 256, SPARE_SEARCHES = 1 << 22 };

typedef struct {
  const char *operation;
  const weft_gemm_plan *plan;
  const weft_gemm_list *list;
  const weft_gemm_section *sections; /* NULL if the list was in order: each C is then a cluster */
  int64_t section_count;             /* or the list's length, if it was in order */
  uintptr_t low, high;               /* the address range that holds every C */
  int64_t group;                     /* the last group looked up, which is often the next wanted */
  int64_t passed; /* the last section that an input met; the next input often lies just above it */
  int64_t searches_left;
} outputs;

/* A view that no C may overlap, with its name for a message. */
typedef struct {
  const char *name;
  int64_t number;
  const weft_view *view;
  const void *data;
  uintptr_t low, high;
  weft_footprint footprint;
} suspect;

WEFT_INLINE const weft_gemm_signature *signature_of(outputs *all, int64_t entry) {
  all->group = weft_gemm_member_of(all->plan->members, all->plan->group_count, entry, all->group);
  return &all->plan->signatures[all->group];
}

static uintptr_t address_at(outputs *all, int64_t position) {
  return all->list->order[position].address;
}

WEFT_INLINE uintptr_t reach_of(outputs *all, int64_t section) {
  if (all->sections) return all->sections[section].reach;
  return (uintptr_t)all->list->c[section] + (uintptr_t)signature_of(all, section)->spans.c.high;
}

/* The first index from `begin` to `end` at which `key`, which never falls, is above `bound`. */
WEFT_INLINE int64_t first_above(outputs *all, uintptr_t (*key)(outputs *, int64_t), int64_t begin,
                                int64_t end, uintptr_t bound) {
  if (begin == end || key(all, begin) > bound) return begin;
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

static weft_status check_pair(outputs *all, const suspect *x, int64_t entry) {
  const weft_gemm_signature *signature = signature_of(all, entry);
  const void *c = all->list->c[entry];
  if ((uintptr_t)c + (uintptr_t)signature->spans.c.low >= x->high)
    return WEFT_OK; /* the usual case */
  const weft_overlap found = weft_find_overlap(signature->c, c, x->view, x->data);
  return found == WEFT_DISJOINT ? WEFT_OK : refuse(all, found, entry, x);
}

/* Tries x against the section's Cs from `position` on. */
static weft_status check_section(outputs *all, const suspect *x, const weft_gemm_section *section,
                                 int64_t position) {
  while (position < section->end && address_at(all, position) < x->high) {
    const uintptr_t low = address_at(all, position);
    const int64_t clear =
        weft_clearance(&x->footprint, &section->envelope, (int64_t)(low - x->low));
    if (low + (uintptr_t)clear >= x->high) break;
    if (clear == 0) WEFT_TRY(check_pair(all, x, all->list->order[position].entry));
    position = first_above(all, address_at, position + 1, section->end,
                           low + (uintptr_t)max_i64(clear - 1, 0));
  }
  return WEFT_OK;
}

/* Tries x against each section from `first` to the end of the same cluster. */
static weft_status check_cluster(outputs *all, const suspect *x, int64_t first, uintptr_t reach) {
  all->searches_left += SEARCHES_PER_CLUSTER;
  for (int64_t s = first; s < all->section_count && all->sections[s].reach == reach; s++) {
    const weft_gemm_section *section = &all->sections[s];
    const uintptr_t width = (uintptr_t)weft_footprint_width(&section->envelope);
    int64_t position = s > 0 ? section[-1].end : 0;
    if (--all->searches_left < 0)
      return refuse(all, WEFT_UNDECIDED, all->list->order[position].entry, x);
    if (x->low >= width)
      position = first_above(all, address_at, position, section->end, x->low - width);
    WEFT_TRY(check_section(all, x, section, position));
  }
  return WEFT_OK;
}

/* Tries an input against every cluster that it reaches. Clusters that lie wholly in one of the
   input's gaps are skipped together. */
static weft_status check_input(outputs *all, const suspect *x) {
  static const weft_footprint one_byte = {.run = 1};
  uintptr_t from = x->low;
  for (int64_t s = reach_of(all, all->passed) <= from ? all->passed + 1 : 0; from < x->high; s++) {
    s = first_above(all, reach_of, s, all->section_count, from);
    if (s == all->section_count) break;
    all->passed = s;
    from = reach_of(all, s);
    WEFT_TRY(all->sections ? check_cluster(all, x, s, from) : check_pair(all, x, s));
    if (from < x->high)
      from += (uintptr_t)weft_clearance(&x->footprint, &one_byte, (int64_t)(from - x->low));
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
  const weft_gemm_signature *before = NULL;
  void *const *c = all->list->c;
  for (int64_t g = 0; g < all->plan->group_count; g++) {
    if (all->plan->members[g].empty) continue;
    const weft_gemm_signature *signature = &all->plan->signatures[g];
    const int64_t first = all->plan->members[g].first;
    if (before &&
        (uintptr_t)c[first - 1] + (uintptr_t)before->spans.c.low ==
            (uintptr_t)c[first] + (uintptr_t)signature->spans.c.low &&
        !same_matrix(before->c, signature->c)) {
      return refuse(all, WEFT_OVERLAPPING, first, &(suspect){.name = "c", .number = first - 1});
    }
    before = signature;
  }
  return WEFT_OK;
}

/* Tries each C of section s against the later Cs there, and against the later sections of the same
   cluster. */
static weft_status check_sorted_outputs(outputs *all, int64_t s) {
  const weft_gemm_section *section = &all->sections[s];
  const weft_gemm_position *order = all->list->order;
  const bool ends_cluster = s + 1 == all->section_count || section[1].reach != section->reach;
  for (int64_t position = s > 0 ? section[-1].end : 0; position < section->end;) {
    const int64_t number = order[position].entry;
    const uintptr_t low = order[position].address;
    const weft_gemm_signature *signature = signature_of(all, number);
    const uintptr_t high = low + (uintptr_t)(signature->spans.c.high - signature->spans.c.low);
    for (position++; position < section->end && order[position].address == low; position++) {
      const int64_t entry = order[position].entry;
      if (!same_matrix(signature->c, signature_of(all, entry)->c))
        return refuse(all, WEFT_OVERLAPPING, entry, &(suspect){.name = "c", .number = number});
    }
    if (ends_cluster && (position == section->end || order[position].address >= high)) continue;
    const suspect x = {"c", number, signature->c,      all->list->c[number],
                       low, high,   signature->written};
    WEFT_TRY(check_section(all, &x, section, position));
    if (!ends_cluster) WEFT_TRY(check_cluster(all, &x, s + 1, section->reach));
  }
  return WEFT_OK;
}

/* Tries one input, A or B, of each of a member's entries. */
WEFT_INLINE weft_status check_inputs(outputs *all, const char *name, const weft_gemm_member *member,
                                     const weft_view *view, const void *const *data,
                                     weft_span span) {
  if (weft_span_is_empty(span)) return WEFT_OK;
  for (int64_t e = member->first; e < member->first + member->count; e++) {
    const uintptr_t low = (uintptr_t)data[e] + (uintptr_t)span.low;
    const uintptr_t high = (uintptr_t)data[e] + (uintptr_t)span.high;
    if (low >= all->high || high <= all->low) continue;
    WEFT_TRY(
        check_input(all, &(suspect){name, e, view, data[e], low, high, weft_footprint_of(view)}));
  }
  return WEFT_OK;
}

static weft_status check_scalar(outputs *all, const char *name, int64_t group,
                                const weft_scalar *scalar) {
  const weft_view view = weft_scalar_view(scalar);
  const int64_t size = dtype_size(view.dtype);
  const uintptr_t low = (uintptr_t)scalar->data;
  const suspect x = {name, group, &view, scalar->data, low, low + (uintptr_t)size, {.run = size}};
  return check_input(all, &x);
}

weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const weft_gemm_sections *sections,
                                 int news) {
  outputs all = {
      .operation = operation, .plan = plan, .list = list, .searches_left = SPARE_SEARCHES};
  if (sections) {
    all.sections = sections->items;
    all.section_count = sections->count;
    all.low = sections->low;
    for (int64_t s = 0; news & WEFT_NEW_C && s < sections->count; s++)
      WEFT_TRY(check_sorted_outputs(&all, s));
  } else {
    all.section_count = list->length;
    all.low = (uintptr_t)list->c[0] + (uintptr_t)signature_of(&all, 0)->spans.c.low;
    if (news & WEFT_NEW_C) WEFT_TRY(check_ordered_outputs(&all));
  }
  all.high = reach_of(&all, all.section_count - 1);

  for (int64_t g = 0; g < plan->group_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const weft_gemm_signature *signature = &plan->signatures[g];
    if (member->empty) continue;
    if (news & (WEFT_NEW_A | WEFT_NEW_C))
      WEFT_TRY(check_inputs(&all, "a", member, signature->a, list->a, signature->spans.a));
    if (news & (WEFT_NEW_B | WEFT_NEW_C))
      WEFT_TRY(check_inputs(&all, "b", member, signature->b, list->b, signature->spans.b));
    if (list->alpha[g].dtype) WEFT_TRY(check_scalar(&all, "alpha", g, &list->alpha[g]));
    if (list->beta[g].dtype) WEFT_TRY(check_scalar(&all, "beta", g, &list->beta[g]));
  }
  return WEFT_OK;
}
