/* Cutting a shape into slabs of rows and panels of columns, for the tiles. */
#include <math.h>

#include "backends/host/gemm/converted.h"
#include "backends/host/gemm/layout.h"

enum {
  /* Operands that go through all the tiles together. More spreads the cost of each call wider, but
     they must stay in level 1 meanwhile. */
  CHUNK_BYTES = 16 << 10,
  CALL_COST = 256,          /* of a tile function, in the units of tile_cost() */
  PACKING_COST = 12,        /* of 16 bytes that are transposed, likewise */
  HIDDEN_SUMS = 9,          /* with more, the core cannot store one tile while it starts the next */
  COSTED_SIDE = 840,        /* stands for any longer n, since every width divides it */
  LONGEST_SMALL_SPAN = 1024 /* longer matrices are streams that the hardware finds for itself */
};

int64_t weft_gemm_packed_bytes(const weft_gemm_method *method) {
  const int64_t depth = min_i64(method->k.extent, WEFT_GEMM_DEPTH);
  const int64_t slab = method->kernels->most_vectors * vector_bytes(method) * depth;
  return round_up(max_i64(slab, CHUNK_BYTES), WEFT_CACHE_LINE);
}

/* Eighths of a cycle, as measured on a core that does two FMAs and two loads in each. A step along
   k waits for the FMAs, for the loads, or for the last step's sums. */
static int64_t tile_cost(const weft_gemm_method *method, int64_t vectors, int64_t columns) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t results = vectors * columns, factors = columns * kernels->parts;
  const int64_t step = max_i64(max_i64(4 * vectors * factors + 1, 9 * (vectors + factors) / 2), 33);
  const int64_t between_tiles = vectors * factors <= HIDDEN_SUMS ? 32 : 10 * results;
  return max_i64(method->k.extent * step + between_tiles, 16 * results + 32);
}

typedef struct {
  weft_cut cut;
  int64_t cost;
} costed_cut;

/* The cost of a call is shared by a chunk's matrices. */
static costed_cut cut_columns(const weft_gemm_method *method, int64_t vectors, int64_t call_cost) {
  const int64_t n = min_i64(method->n.extent, COSTED_SIDE);
  const int64_t most = min_i64(method->kernels->most_columns[vectors], n);
  costed_cut best = {.cost = INT64_MAX};
  for (int64_t size = most; 2 * size >= most; size--) {
    const weft_cut cut = weft_cut_evenly(n, size);
    int64_t cost = call_cost + cut.count * tile_cost(method, vectors, cut.size);
    if (cut.rest > 0) cost += call_cost + cut.rest * tile_cost(method, vectors, cut.size - 1);
    if (cost < best.cost) best = (costed_cut){cut, cost};
    size = cut.size;
  }
  if (n < method->n.extent) best.cut = weft_cut_evenly(method->n.extent, best.cut.size);
  return best;
}

static void choose_tiles(weft_gemm_method *method, int64_t vectors) {
  const int64_t most = min_i64(method->kernels->most_vectors, vectors);
  if (!method->weighs_tiles || !method->kernels->few_registers) {
    const int *widths = method->kernels->most_columns;
    method->slabs = weft_cut_evenly(vectors, most);
    for (int thinner = 0; thinner <= (method->slabs.rest > 0); thinner++)
      method->panels[thinner] =
          weft_cut_evenly(method->n.extent, widths[method->slabs.size - thinner]);
    return;
  }
  const int64_t call_cost = CALL_COST / method->chunk;
  costed_cut panels[WEFT_TILE_VECTORS + 1] = {{{0}, 0}};
  double least = INFINITY;
  for (int64_t size = most; 2 * size >= most && (size > 1 || most == 1); size--) {
    const weft_cut slabs = weft_cut_evenly(vectors, size);
    size = slabs.size;
    for (int64_t v = size; v >= size - (slabs.rest > 0); v--) {
      if (panels[v].cost == 0) panels[v] = cut_columns(method, v, call_cost);
    }
    const double cost = (double)slabs.count * (double)panels[size].cost +
                        (double)slabs.rest * (double)panels[size - 1].cost;
    if (cost >= least) continue;
    least = cost;
    method->slabs = slabs;
    method->panels[0] = panels[size].cut;
    method->panels[1] = panels[size - 1].cut;
  }
}

int64_t weft_gemm_cost_in_tiles(const weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t n = method->n.extent, k = method->k.extent;
  const int64_t vectors = (method->m.extent + lanes(method) - 1) >> kernels->lanes_shift;
  if (holding_kernel(kernels, method)) return n * (5 * vectors * (k + 1) * kernels->parts + 8);
  const int64_t height = min_i64(vectors, kernels->most_vectors);
  const int64_t width = min_i64(n, kernels->most_columns[height]);
  const int64_t packing =
      method->m.step.a == element_bytes(method) ? 0 : PACKING_COST * vector_bytes(method) / 16;
  return vectors * n * tile_cost(method, height, width) / (height * width) + vectors * k * packing;
}

bool weft_gemm_has_dense_kernel(const weft_gemm_method *method) {
  const weft_gemm_axis *m = &method->m, *n = &method->n, *k = &method->k;
  if (!small_kernel(method->kernels, method) ||
      !method->kernels->dense[m->extent - 1][k->extent - 1])
    return false;
  const int64_t size = element_bytes(method), a_column = m->extent * size,
                b_column = k->extent * size;
  return m->step.a == size && m->step.c == size && k->step.b == size &&
         (k->extent == 1 || k->step.a == a_column) &&
         (n->extent == 1 || (n->step.b == b_column && n->step.c == a_column)) &&
         method->step.a == k->extent * a_column && method->step.b == n->extent * b_column &&
         method->step.c == n->extent * a_column;
}

static void lay_out_slabs(weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t m = method->m.extent, n = method->n.extent;
  const int64_t vectors = (m + lanes(method) - 1) >> kernels->lanes_shift;
  const bool packs = method->path == WEFT_PATH_PACKED;
  bool paced = method->streaming;
  method->chunk = max_i64(CHUNK_BYTES / matrix_bytes(method), 1);
  method->whole = holding_kernel(kernels, method);
  if (method->whole) {
    const int64_t span = max_i64(max_i64(method->step.a, method->step.b), method->step.c);
    method->job.panels = n;
    method->job.span = method->streaming && span <= LONGEST_SMALL_SPAN ? span : 0;
    method->slabs = (weft_cut){vectors, 1, 0};
    method->panels[0] = (weft_cut){1, n, 0};
    paced = false;
    if (!packs && weft_gemm_has_dense_kernel(method)) {
      method->loop = weft_gemm_end_to_end;
      return;
    }
  } else {
    choose_tiles(method, vectors);
    const weft_cut panels = method->panels[0];
    method->job.panels = panels.count;
    if (method->slabs.size == vectors && panels.rest == 0)
      method->whole = weft_tiles_for(kernels, m)[panels.size - 1];
  }
  if (method->whole && !packs && !paced) {
    method->loop = method->whole;
    return;
  }
  const int64_t slab = method->slabs.size * vector_bytes(method) * method->k.extent;
  if (packs) method->chunk = min_i64(method->chunk, weft_gemm_packed_bytes(method) / slab);
  method->slabs_together = max_i64(CHUNK_BYTES / 2 / slab, 1);
  if (min_i64(method->slabs_together, method->slabs.count) > method->chunk) method->chunk = 1;
  method->loop = weft_gemm_in_slabs;
}

static void lay_out_lanes(weft_gemm_method *method) {
  method->slabs = weft_cut_evenly(method->m.extent, method->kernels->lane_rows);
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
    lay_out_slabs(method);
  }
}

void weft_gemm_resize(weft_gemm_method *method, int64_t rows, int64_t columns) {
  method->m.extent = rows;
  method->n.extent = columns;
  if (method->path == WEFT_PATH_CONVERTED) {
    method->whole = weft_unstaged_kernel_of(method);
  } else {
    weft_gemm_lay_out(method);
  }
}

void weft_gemm_turn(weft_gemm_method *method) {
  const weft_gemm_axis m = method->m;
  method->m = (weft_gemm_axis){method->n.extent, weft_gemm_exchanged(method->n.step)};
  method->n = (weft_gemm_axis){m.extent, weft_gemm_exchanged(m.step)};
  method->k.step = weft_gemm_exchanged(method->k.step);
  method->step = weft_gemm_exchanged(method->step);
}
