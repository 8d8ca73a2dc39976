#include "support/paths.h"

#include <stdio.h>

enum { LONGEST_CHAIN = 256 /* of k, past which the host may take only the blocked path */ };

typedef struct {
  char name[16];
} hint;

static int64_t taken;

static hint hint_of(weft_space *space) {
  hint found = {""};
  const char *setting = strstr(weft_space_settings(space), "gemm_path=");
  if (!setting || sscanf(setting, "gemm_path=%15[a-z]", found.name) != 1) FAIL("no gemm_path");
  return found;
}

static bool is(hint h, const char *name) { return strcmp(h.name, name) == 0; }

weft_gemm_info plan_info_of(weft_space *space, weft_view a, weft_view b, weft_view c) {
  weft_gemm_plan *plan = NULL;
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_create(space, a, b, c, &plan));
  assert_ok(weft_gemm_plan_info(plan, 0, &info));
  weft_gemm_plan_destroy(plan);
  return info;
}

/* Whether the space has no such path, so that nothing is forced. */
static bool is_absent(weft_space *space, hint h) {
  if (is(h, "auto")) return true;
  if (!is(h, "registers")) return false;
  const weft_view v = weft_matrix(NULL, WEFT_F32, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2);
  return strcmp(plan_info_of(space, v, v, v).kernel, "compiled") == 0;
}

int64_t lanes_of(weft_space *space, weft_dtype dtype) {
  const char *settings = weft_space_settings(space);
  const int64_t bytes = strstr(settings, "isa=avx512") ? 64
                        : strstr(settings, "isa=avx2") ? 32
                                                       : 16;
  return bytes / (int64_t)weft_dtype_size(dtype);
}

static bool is_packed_by_columns(weft_view v) {
  return v.strides[1] == 1 && v.strides[2] == v.extents[1] &&
         v.strides[0] == v.extents[1] * v.extents[2];
}

/* What docs/gemm.md and docs/gemm-cuda.md say that each path takes, where that is the same on every
   machine. Sides of 1 are left out, since their strides mean nothing. */
static bool must_take(weft_space *space, hint h, weft_view a, weft_view b, weft_view c) {
  const int64_t k = a.extents[a.rank - 1];
  if (k == 0) return false;
  if (is(h, "blocked") || is(h, "tiled")) return true;
  if (is(h, "tiny")) {
    return strstr(weft_space_settings(space), "math=float") ||
           strstr(weft_space_settings(space), "reproducible=1");
  }
  if (k > LONGEST_CHAIN) return false;
  if (is(h, "packed")) return true;
  if (a.rank != 3 || b.rank != 3 || c.rank != 3) return false;
  const int64_t m = c.extents[1], n = c.extents[2];
  if (c.extents[0] == 1 || m == 1 || n == 1 || k == 1) return false;
  if (is(h, "interleaved")) return a.strides[0] == 1 && b.strides[0] == 1 && c.strides[0] == 1;
  if (is(h, "direct")) {
    return (a.strides[1] == 1 && c.strides[1] == 1) || (b.strides[2] == 1 && c.strides[2] == 1);
  }
  return m == n && n == k && m * n <= lanes_of(space, c.dtype) && is_packed_by_columns(a) &&
         is_packed_by_columns(b) && is_packed_by_columns(c);
}

void note_path(weft_space *space, weft_view a, weft_view b, weft_view c) {
  const hint h = hint_of(space);
  if (is_absent(space, h)) return;
  const weft_gemm_info info = plan_info_of(space, a, b, c);
  /* A vector of one element has no lanes to fill, so that type has no registers path. */
  taken += is(h, info.path) || (is(h, "registers") && lanes_of(space, c.dtype) == 1);
  const bool has_no_choice = strcmp(info.path, "converted") == 0 || strcmp(info.path, "empty") == 0;
  if (is(h, info.path) || has_no_choice || !must_take(space, h, a, b, c)) return;
  FAIL("%dx%dx%d of %s took the %s path on %s", (int)c.extents[c.rank - 2],
       (int)c.extents[c.rank - 1], (int)a.extents[a.rank - 1], weft_dtype_name(c.dtype), info.path,
       weft_space_settings(space));
}

void forget_paths(void) { taken = 0; }

void assert_hint_was_taken(weft_space *space) {
  const int64_t count = taken;
  forget_paths();
  if (count == 0 && !is_absent(space, hint_of(space))) {
    FAIL("no product took the hinted path on %s", weft_space_settings(space));
  }
}
