#include "core/view/copy_axes.h"

#include "core/view/view.h"

static void bring_source_axis_forward(weft_copy_axes *axes) {
  int densest = 0;
  for (int d = 1; d < axes->rank; d++) {
    const int64_t step = abs_i64(axes->at[d].src);
    if (step > 0 && step < abs_i64(axes->at[densest].src)) densest = d;
  }
  axes->transposing = densest > 0;
  if (!axes->transposing) return;
  const weft_copy_axis second = axes->at[1];
  axes->at[1] = axes->at[densest];
  axes->at[densest] = second;
}

void weft_list_copy_axes(const weft_view *dst, const weft_view *src, weft_copy_axes *axes) {
  int order[WEFT_MAX_RANK];
  weft_view_speed_order(dst, order);
  axes->rank = 0;
  for (int i = 0; i < dst->rank; i++) {
    const int d = order[i];
    const weft_copy_axis axis = {dst->extents[d], weft_byte_stride(dst, d),
                                 weft_byte_stride(src, d)};
    axes->rank = weft_add_copy_axis(axes->at, axes->rank, axis);
  }
  while (axes->rank < 3) axes->at[axes->rank++] = (weft_copy_axis){1, 0, 0};
  bring_source_axis_forward(axes);
}

bool weft_copy_conjugates(const weft_view *dst, const weft_view *src) {
  return (dtype_is_complex(dst->dtype) && dst->conjugated) !=
         (dtype_is_complex(src->dtype) && src->conjugated);
}
