/* weft_deep_copy: check the views, and hand the copy to the space's back end. */
#include <weft/memory.h>

#include "core/profiling/watch.h"
#include "core/view/overlap.h"

static weft_status check_side(const char *operation, const char *name, const weft_space *space,
                              weft_view *v, weft_span *span) {
  WEFT_TRY(weft_check_shape(operation, name, v, span));
  if (space->backend->mark_for_copy) WEFT_TRY(space->backend->mark_for_copy(operation, space, v));
  return weft_check_reach(operation, name, space, v, *span, space->backend->copyable);
}

/* A conversion may round, but may not drop a part, a fraction, a sign or high bits. */
static weft_status check_conversion(const char *operation, weft_dtype to, weft_dtype from) {
  const char *remedy = NULL;
  if (dtype_is_complex(from) && !dtype_is_complex(to)) {
    remedy = "copy its weft_real_part or weft_imag_part";
  } else if (dtype_is_integer(to) && to != from) {
    const bool holds_all = dtype_is_integer(from) && dtype_size(to) > dtype_size(from) &&
                           (dtype_is_signed(to) || !dtype_is_signed(from));
    if (!holds_all) remedy = "round or clamp it in a kernel";
  }
  if (!remedy) return WEFT_OK;
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "dst is %s and src is %s, whose values it cannot hold; %s", weft_dtype_name(to),
                   weft_dtype_name(from), remedy);
}

/* The views have the same extents. */
static bool same_elements(const weft_view *x, const weft_view *y) {
  for (int d = 0; d < x->rank; d++) {
    if (weft_byte_stride(x, d) != weft_byte_stride(y, d)) return false;
  }
  return x->data == y->data && x->dtype == y->dtype;
}

weft_status weft_deep_copy(weft_space *space, weft_view dst, weft_view src) {
  WEFT_REQUIRE_POINTER(__func__, space);
  weft_span dst_span, src_span;
  WEFT_TRY(check_side(__func__, "dst", space, &dst, &dst_span));
  WEFT_TRY(weft_check_writable(__func__, "dst", &dst));
  WEFT_TRY(check_side(__func__, "src", space, &src, &src_span));
  WEFT_TRY(check_conversion(__func__, dst.dtype, src.dtype));
  const weft_view source = weft_broadcast(src, dst.rank, dst.extents);
  if (source.invalid) {
    return WEFT_REFUSE(__func__, "src is %s, which cannot be broadcast to dst, %s",
                       weft_view_shape_text(&src).text, weft_view_shape_text(&dst).text);
  }
  if (weft_span_is_empty(dst_span)) return WEFT_OK;

  const bool in_place = same_elements(&dst, &source);
  if (weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) {
    WEFT_TRY(weft_refuse_overlap(__func__, weft_find_self_overlap(&dst), "dst", "itself"));
    if (!in_place) {
      WEFT_TRY(weft_refuse_overlap(__func__, weft_find_overlap(&dst, dst.data, &src, src.data),
                                   "dst", "src"));
    }
  }
  if (in_place && !dst.conjugated == !src.conjugated) return WEFT_OK;
  if (WEFT_LIKELY(!space->watchers)) return space->backend->copy(__func__, space, &dst, &source);
  weft_watch watch = weft_watch_copy(space, __func__, &dst, &source);
  return weft_end_watch(space, &watch, space->backend->copy(__func__, space, &dst, &source));
}
