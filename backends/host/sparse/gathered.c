#include "backends/host/sparse/gathered.h"

#include "backends/host/gemm/drivers/converted.h"
#include "backends/host/gemm/plan/choose.h"

enum { LONGEST_SIDE = 128 }; /* of a tile, which must be one block of the converted path */

/* One operand's part of a tile. Its lines are A's rows or B's columns. Steps are in bytes. */
typedef struct {
  const char *matrices;
  const int32_t *indices;
  char *room;
  int64_t step, size;
  weft_copy_axis lines, depth; /* the extent of `depth` is a term's */
} source;

typedef struct {
  source sources[2];
  int64_t first_term;
} row;

static void copy_part(char *to, const char *from, weft_copy_axis x, weft_copy_axis y,
                      int64_t size) {
  weft_copy_axis inner = x.dst == size ? x : y, outer = x.dst == size ? y : x;
  if (inner.src == size) size *= inner.extent, inner.extent = 1;
  if (outer.src == size && outer.dst == size) size *= outer.extent, outer.extent = 1;
  for (int64_t o = 0; o < outer.extent; o++) {
    for (int64_t i = 0; i < inner.extent; i++)
      memcpy(to + o * outer.dst + i * inner.dst, from + o * outer.src + i * inner.src,
             (size_t)size);
  }
}

static void gather(const void *context, int64_t first, int64_t depth) {
  const row *r = context;
  for (const source *x = r->sources; x < r->sources + 2; x++) {
    const int64_t k = x->depth.extent;
    weft_copy_axis part = x->depth;
    int64_t term = r->first_term + first / k, skip = first % k;
    for (int64_t done = 0; done < depth; done += part.extent, term++, skip = 0) {
      part.extent = min_i64(k - skip, depth - done);
      const char *matrix = x->matrices + (x->indices ? x->indices[term] : term) * x->step;
      copy_part(x->room + done * part.dst, matrix + skip * part.src, x->lines, part, x->size);
    }
  }
}

static int64_t room_bytes(int64_t lines, int64_t size) { return lines * WEFT_GEMM_DEPTH * size; }

/* A copy keeps its operand's order, so that it is made in runs. Both steps are changed to the
   copy's. */
static void lay_out(int64_t lines, int64_t size, int64_t *line_step, int64_t *depth_step) {
  const bool is_along_lines = lines > 1 && abs_i64(*depth_step) < abs_i64(*line_step);
  *line_step = is_along_lines ? WEFT_GEMM_DEPTH * size : size;
  *depth_step = is_along_lines ? size : lines * size;
}

void weft_choose_gathered(const weft_host *host, const weft_gemm_shape *term,
                          weft_gemm_method *method) {
  const int64_t size = dtype_size(term->recipe.a);
  weft_gemm_shape tile = *term;
  tile.m.extent = min_i64(tile.m.extent, LONGEST_SIDE);
  tile.n.extent = min_i64(tile.n.extent, LONGEST_SIDE);
  tile.k.extent = WEFT_GEMM_DEPTH;
  lay_out(tile.m.extent, size, &tile.m.step.a, &tile.k.step.a);
  lay_out(tile.n.extent, size, &tile.n.step.b, &tile.k.step.b);
  weft_gemm_choose(host, &tile, &(weft_gemm_run){.along.extent = 1}, method);
  method->workspace_bytes += room_bytes(tile.m.extent + tile.n.extent, size);
}

void weft_multiply_gathered(const weft_gemm_method *method, const weft_descriptor *d,
                            const weft_gemm_epilogue *epilogue, const weft_term_lists *lists,
                            int64_t first, int64_t end, char *c) {
  const int64_t size = dtype_size(d->input), rows = method->m.extent, columns = method->n.extent;
  char *const a = epilogue->workspace, *const b = a + room_bytes(rows, size);
  weft_gemm_epilogue inner = *epilogue;
  inner.workspace = b + room_bytes(columns, size);
  weft_gemm_method tile = *method;
  tile.k.extent = (end - first) * d->k.extent;
  for (int64_t j = 0; j < d->n.extent; j += columns) {
    for (int64_t i = 0; i < d->m.extent; i += rows) {
      tile.m.extent = min_i64(rows, d->m.extent - i);
      tile.n.extent = min_i64(columns, d->n.extent - j);
      const row r = {{{lists->matrices[0] + i * d->m.step.a,
                       lists->indices[0],
                       a,
                       d->step.a,
                       size,
                       {tile.m.extent, tile.m.step.a, d->m.step.a},
                       {d->k.extent, tile.k.step.a, d->k.step.a}},
                      {lists->matrices[1] + j * d->n.step.b,
                       lists->indices[1],
                       b,
                       d->step.b,
                       size,
                       {tile.n.extent, tile.n.step.b, d->n.step.b},
                       {d->k.extent, tile.k.step.b, d->k.step.b}}},
                     first};
      weft_gemm_in_stages(&tile, &inner,
                          (weft_gemm_place){a, b, c + i * d->m.step.c + j * d->n.step.c}, 1,
                          &(weft_gatherer){gather, &r});
    }
  }
}
