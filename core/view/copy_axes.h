/* A deep copy as nested loops. A GPU's compiler reads this file too. */
#ifndef WEFT_CORE_VIEW_COPY_AXES_H
#define WEFT_CORE_VIEW_COPY_AXES_H

#include <stdbool.h>
#include <weft/view.h>

/* One loop, with its steps in bytes. */
typedef struct {
  int64_t extent, dst, src;
} weft_copy_axis;

/* Appends a slower loop to the `rank` loops in `axes`, and returns the new count. A loop that
   continues the last is merged with it, and a loop of extent 1 is dropped. */
static inline int weft_add_copy_axis(weft_copy_axis *axes, int rank, weft_copy_axis axis) {
  if (axis.extent == 1) return rank;
  weft_copy_axis *last = &axes[rank > 0 ? rank - 1 : 0];
  if (rank > 0 && axis.dst == last->dst * last->extent && axis.src == last->src * last->extent) {
    last->extent *= axis.extent;
    return rank;
  }
  axes[rank] = axis;
  return rank + 1;
}

/* A copy's loops. There are at least three, and loops that continue each other are merged. The
   first is the densest in dst. If another loop is denser in src, the copy is `transposing` and that
   loop is second. */
typedef struct {
  int rank;
  bool transposing;
  weft_copy_axis at[WEFT_MAX_RANK];
} weft_copy_axes;

/* The views have the same extents. */
void weft_list_copy_axes(const weft_view *dst, const weft_view *src, weft_copy_axes *axes);
bool weft_copy_conjugates(const weft_view *dst, const weft_view *src);

#endif
