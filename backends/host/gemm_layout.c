/* Cutting a shape into strips of rows and panels of columns, for the tiles. */
#include "backends/host/gemm_layout.h"

enum {
  /* Operands that go through all the tiles together. More spreads the cost of each call wider, but
     they must stay in level 1 meanwhile. */
  CHUNK_BYTES = 16 << 10,
  FEW_COLUMNS = 24, /* past this, a second call for narrower panels costs nothing to speak of */
  LONGEST_SMALL_SPAN = 1024 /* longer matrices are streams that the hardware finds for itself */
};

int64_t weft_gemm_packed_bytes(const weft_gemm_method *method) {
  const int64_t strip = method->kernels->most_vectors * vector_bytes(method) * method->k.extent;
  return max_i64(strip, CHUNK_BYTES);
}

/* Panels all of one width need only one call, which is worth a column or two of that width. */
static weft_cut cut_columns(const weft_gemm_kernels *kernels, int64_t vectors, int64_t n) {
  const int64_t most = kernels->most_columns[vectors];
  const weft_cut even = weft_cut_evenly(n, most);
  if (even.rest == 0 || n > FEW_COLUMNS) return even;
  for (int64_t size = even.size - 1; 3 * size >= 2 * most; size--) {
    if (n % size == 0) return (weft_cut){size, n / size, 0};
  }
  return even;
}

static void lay_out_strips(weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t m = method->m.extent, n = method->n.extent;
  const int64_t vectors = (m + lanes(method) - 1) >> kernels->lanes_shift;
  const bool packs = method->path == WEFT_PATH_PACKED;
  bool paced = method->streaming;
  method->whole = small_kernel(kernels, method);
  if (method->whole) {
    const int64_t span = max_i64(max_i64(method->step.a, method->step.b), method->step.c);
    method->job.panels = n;
    method->job.span = method->streaming && span <= LONGEST_SMALL_SPAN ? span : 0;
    paced = false;
  } else if (vectors <= kernels->most_vectors) {
    const weft_cut panels = cut_columns(kernels, vectors, n);
    method->job.panels = panels.count;
    if (panels.rest == 0) method->whole = weft_tiles_for(kernels, m)[panels.size - 1];
  }
  if (method->whole && !packs && !paced) {
    method->loop = method->whole;
    return;
  }
  method->strips = weft_cut_evenly(vectors, kernels->most_vectors);
  method->panels[0] = cut_columns(kernels, method->strips.size, n);
  if (method->strips.rest > 0) {
    method->panels[1] = cut_columns(kernels, method->strips.size - 1, n);
  }
  method->chunk = max_i64(CHUNK_BYTES / matrix_bytes(method), 1);
  const int64_t strip = method->strips.size * vector_bytes(method) * method->k.extent;
  if (packs) method->chunk = min_i64(method->chunk, weft_gemm_packed_bytes(method) / strip);
  method->strips_together = max_i64(CHUNK_BYTES / 2 / strip, 1);
  if (min_i64(method->strips_together, method->strips.count) > method->chunk) method->chunk = 1;
  method->loop = weft_gemm_in_strips;
}

static void lay_out_lanes(weft_gemm_method *method) {
  method->strips = weft_cut_evenly(method->m.extent, method->kernels->lane_rows);
  method->panels[0] = weft_cut_evenly(method->n.extent, method->kernels->lane_columns);
  method->loop = weft_gemm_in_lanes;
}

void weft_gemm_lay_out(weft_gemm_method *method) {
  describe_operands(method);
  if (method->k.extent == 0) {
    method->loop = weft_gemm_scale;
  } else if (method->staged) {
    method->loop = weft_gemm_staged;
  } else if (method->path == WEFT_PATH_BLOCKED) {
    method->loop = weft_gemm_in_blocks;
  } else if (method->path == WEFT_PATH_INTERLEAVED) {
    lay_out_lanes(method);
  } else if (method->path == WEFT_PATH_REGISTERS) {
    weft_gemm_lay_out_registers(method);
  } else {
    lay_out_strips(method);
  }
}

void weft_gemm_resize(weft_gemm_method *method, int64_t rows, int64_t columns) {
  method->m.extent = rows;
  method->n.extent = columns;
  if (method->path != WEFT_PATH_CONVERTED) weft_gemm_lay_out(method);
}
