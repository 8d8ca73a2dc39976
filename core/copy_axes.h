/* A deep copy as nested loops. A GPU's compiler reads this file too. */
#ifndef WEFT_CORE_COPY_AXES_H
#define WEFT_CORE_COPY_AXES_H

#include <stdbool.h>
#include <weft/view.h>

/* One loop, with its steps in bytes. */
typedef struct {
  int64_t extent, dst, src;
} weft_copy_axis;

/* There are at least three, and those that continue each other are merged. The first is the densest
   in dst. If another is denser in src, the copy is transposing and that one is second. */
typedef struct {
  int rank;
  bool transposing;
  weft_copy_axis at[WEFT_MAX_RANK];
} weft_copy_axes;

/* The views have the same extents. */
void weft_list_copy_axes(const weft_view *dst, const weft_view *src, weft_copy_axes *axes);
bool weft_copy_conjugates(const weft_view *dst, const weft_view *src);

#endif
