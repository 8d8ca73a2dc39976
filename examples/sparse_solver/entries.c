/* A matrix as a list of its entries. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "sparse_solver.h"

void add_entry(entries *list, entry e) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 1024;
    list->at = resized(list->at, list->capacity, sizeof e);
  }
  list->at[list->count++] = e;
}

static void couple(entries *list, int point, int other, int unknowns, double weight) {
  for (int i = 0; i < unknowns; i++) {
    for (int j = 0; j < unknowns; j++) {
      add_entry(list, (entry){point * unknowns + i, other * unknowns + j,
                              weight / (1 + 2 * abs(i - j)), 0});
    }
  }
}

entries make_stencil(int side, int unknowns) {
  const int points = side * side * side, steps[] = {1, side, side * side};
  entries list = {.name = "the stencil", .order = (int64_t)points * unknowns};
  for (int point = 0; point < points; point++) {
    couple(&list, point, point, unknowns, 6);
    for (int axis = 0; axis < 3; axis++) {
      const int place = point / steps[axis] % side;
      if (place > 0) couple(&list, point, point - steps[axis], unknowns, -1);
      if (place < side - 1) couple(&list, point, point + steps[axis], unknowns, -1);
    }
  }
  return list;
}

static int by_place(const void *first, const void *second) {
  const entry *x = first, *y = second;
  return x->row != y->row ? x->row - y->row : x->column - y->column;
}

static int by_place_and_line(const void *first, const void *second) {
  const entry *x = first, *y = second;
  return by_place(x, y) ? by_place(x, y) : (x->line > y->line) - (x->line < y->line);
}

static void sort_and_merge(entries *list) {
  qsort(list->at, (size_t)list->count, sizeof(entry), by_place_and_line);
  int64_t last = 0;
  for (const entry *e = list->at + 1; e < list->at + list->count; e++) {
    if (by_place(e, &list->at[last]) == 0) {
      list->at[last].value += e->value;
      if (isinf(list->at[last].value))
        fail("%s:%" PRId64 ": the entries at this place overflow when added", list->name, e->line);
    } else {
      list->at[++last] = *e;
    }
  }
  list->count = last + 1;
}

/* An entry that is absent is a zero, and has the line that gave the matrix's size. */
static entry entry_at(const entries *list, int32_t row, int32_t column) {
  const entry absent = {row, column, 0, list->size_line};
  const entry *found = bsearch(&absent, list->at, (size_t)list->count, sizeof absent, by_place);
  return found ? *found : absent;
}

void prepare_entries(entries *list) {
  const double rounding = 1e-5; /* that an assembled matrix may differ from its transpose by */
  sort_and_merge(list);
  double *roots = resized(NULL, list->order, sizeof *roots);
  for (int32_t i = 0; i < list->order; i++) {
    const entry e = entry_at(list, i, i);
    if (e.value <= 0) {
      fail("%s:%" PRId64 ": entry (%d, %d) is %g; conjugate gradients needs a positive diagonal",
           list->name, e.line, i + 1, i + 1, e.value);
    }
    roots[i] = sqrt(e.value);
  }
  for (const entry *e = list->at; e < list->at + list->count; e++) {
    const double mirror = entry_at(list, e->column, e->row).value;
    if (fabs(e->value - mirror) <= rounding * roots[e->row] * roots[e->column]) continue;
    fail("%s:%" PRId64
         ": entry (%d, %d) is %.10g, but (%d, %d) is %.10g; conjugate gradients needs "
         "a symmetric matrix",
         list->name, e->line, e->row + 1, e->column + 1, e->value, e->column + 1, e->row + 1,
         mirror);
  }
  for (entry *e = list->at; e < list->at + list->count; e++)
    e->value /= roots[e->row] * roots[e->column];
  free(roots);
}
