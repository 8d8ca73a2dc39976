/* The compiled tile. It is the reference for the generator, the kernel of a shape's first calls,
   and the only kernel where there is no executable memory. Each step along k multiplies a few
   vectors of A by each element in a row of B, or by each of a complex element's parts. */
#include <weft/kernel/base.h>

#include "backends/host/gemm/kernels/arithmetic.h"
#include "backends/host/gemm/kernels/compiled.h"

weft_packer WEFT_PASTE(KERNELS_NAME, _pack);

enum {
  TALLEST = VEC_REGISTERS < 16 ? 2 : 3,
  MOST_SUMS = VEC_REGISTERS < 16 ? 8 : 12,
  WIDEST = 6,
  CHUNK_BYTES = 16 << 10 /* of operands that go through the tiles together, within level 1 */
};

/* What a vector holds. */
typedef enum {
  FULL,        /* contiguous rows; a last vector is moved back to overlap the one before */
  PARTIAL,     /* fewer contiguous rows than it has lanes; the other lanes' sums are NaN */
  LOOSE,       /* rows of any strides; the other lanes repeat the last */
  INTERLEAVED, /* one element of each of several matrices, for B too */
} holding;

WEFT_INLINE int most_across(holding holds, int down) {
  return (holds == FULL && down == 2 ? MOST_SUMS / 2 : 4) / PARTS;
}

/* Constant in each instance. */
typedef struct {
  holding holds;
  int down, across;
  bool has_terms; /* only the shortest tiles can, which keeps a loop out of the others */
} tile_form;

/* The part of a row of terms that lies between two cuts. */
typedef struct {
  const weft_term_lists *lists;
  int64_t first_term, first_step, depth;
} stretch;

/* `panels` tiles side by side, `count` times over. */
typedef struct {
  const weft_descriptor *of;
  const weft_gemm_epilogue *epilogue;
  int64_t rows, a_row, a_depth, panels, count;
  weft_gemm_offsets step;
  const stretch *terms; /* NULL unless the addressing is by indices */
} tile_job;

WEFT_INLINE int64_t row_offset(const tile_form form, const tile_job *job, int v) {
  return v > 0 && v == form.down - 1 ? (job->rows - LANES) * ELEMENT_BYTES : (int64_t)v * VEC_BYTES;
}

WEFT_INLINE vec load_rows(const holding holds, const char *p, int64_t rows, int64_t step) {
  if (holds == PARTIAL) return vec_load_part(p, vec_make_edge((int)rows * PARTS));
  if (holds != LOOSE) return vec_load(p);
  vec x = vec_set(0);
  UNROLLED
  for (int i = 0; i < LANES * PARTS; i++)
    x[i] = load_real(p + min_i64(i / PARTS, rows - 1) * step + (ptrdiff_t)(i % PARTS) * REAL_BYTES);
  return x;
}

WEFT_INLINE void store_rows(const holding holds, char *p, int64_t rows, int64_t step, vec x) {
  if (holds == PARTIAL) vec_store_part(p, x, vec_make_edge((int)rows * PARTS));
  if (holds == FULL || holds == INTERLEAVED) vec_store(p, x);
  for (int64_t i = 0; holds == LOOSE && i < rows; i++)
    memcpy(p + i * step, (const char *)&x + i * ELEMENT_BYTES, ELEMENT_BYTES);
}

WEFT_INLINE vec load_factor(const holding holds, const char *p, int part) {
  if (holds != INTERLEAVED) return vec_set(load_real(p + (ptrdiff_t)part * REAL_BYTES));
  return PARTS == 1 ? vec_load(p) : part ? vec_odd_lanes(vec_load(p)) : vec_even_lanes(vec_load(p));
}

/* The sums run down, then across, then through B's parts. */
WEFT_INLINE void add_products(const tile_form form, const tile_job *job, const char *a,
                              const char *b, int64_t depth, vec *sums) {
  const weft_descriptor *d = job->of;
  if (depth < 1) __builtin_unreachable();
#pragma GCC unroll 2
  for (int64_t left = depth; left > 0; left--) {
    vec column[TALLEST];
    UNROLLED
    for (int v = 0; v < form.down; v++)
      column[v] = load_rows(form.holds, a + row_offset(form, job, v), job->rows, job->a_row);
    UNROLLED
    for (int j = 0; j < form.across * PARTS; j++) {
      const vec factor =
          load_factor(form.holds, b + j % form.across * d->n.step.b, j / form.across);
      UNROLLED
      for (int v = 0; v < form.down; v++)
        sums[j * form.down + v] = vec_fma(column[v], factor, sums[j * form.down + v]);
    }
    a += job->a_depth, b += d->k.step.b;
  }
}

WEFT_INLINE void add_terms(const tile_form form, const tile_job *job, weft_gemm_place at,
                           vec *sums) {
  const weft_descriptor *d = job->of;
  const int32_t *a = job->terms->lists->indices[0], *b = job->terms->lists->indices[1];
  int64_t e = job->terms->first_term, skip = job->terms->first_step;
  for (int64_t left = job->terms->depth; left > 0; e++, skip = 0) {
    const int64_t depth = min_i64(d->k.extent - skip, left);
    add_products(form, job, at.a + (a ? a[e] : e) * d->step.a + skip * d->k.step.a,
                 at.b + (b ? b[e] : e) * d->step.b + skip * d->k.step.b, depth, sums);
    left -= depth;
  }
}

WEFT_INLINE char *in_c(const tile_form form, const tile_job *job, char *c, int i) {
  return c + i / form.down * job->of->n.step.c + row_offset(form, job, i % form.down);
}

/* All of the tile's C is read before any is written, because vectors may share rows. */
WEFT_INLINE void store_sums(const tile_form form, const tile_job *job, char *c, vec *sums) {
  const weft_descriptor *d = job->of;
  const int count = form.down * form.across;
  const int64_t row = d->m.step.c;
  UNROLLED
  for (int i = 0; i < count * (PARTS - 1); i++)
    sums[i] = join_parts(d->conjugate_a, d->conjugate_b, sums[i], sums[count + i]);
  if (d->alpha != WEFT_FACTOR_ONE) {
    UNROLLED
    for (int i = 0; i < count; i++) sums[i] = scaled(&job->epilogue->alpha, sums[i]);
  }
  if (d->beta == WEFT_FACTOR_ONE) {
    UNROLLED
    for (int i = 0; i < count; i++)
      sums[i] += load_rows(form.holds, in_c(form, job, c, i), job->rows, row);
  } else if (d->beta != WEFT_FACTOR_ZERO) {
    UNROLLED
    for (int i = 0; i < count; i++)
      sums[i] = add_scaled(&job->epilogue->beta,
                           load_rows(form.holds, in_c(form, job, c, i), job->rows, row), sums[i]);
  }
  char *places[MOST_SUMS]; /* found first, since a store might change the job */
  UNROLLED
  for (int i = 0; i < count; i++) places[i] = in_c(form, job, c, i);
  UNROLLED
  for (int i = 0; i < count; i++) store_rows(form.holds, places[i], job->rows, row, sums[i]);
}

WEFT_INLINE void run_tiles(const tile_form form, const tile_job *job, weft_gemm_place first) {
  const weft_descriptor *d = job->of;
  for (int64_t left = job->count; left > 0; left--, first = weft_gemm_move(first, job->step, 1)) {
    weft_gemm_place at = first;
    for (int64_t panels = job->panels; panels > 0; panels--) {
      vec sums[MOST_SUMS];
      UNROLLED
      for (int s = 0; s < form.down * form.across * PARTS; s++)
        sums[s] = form.holds == PARTIAL ? nan_from(job->rows * PARTS) : vec_set(0);
      if (form.has_terms) add_terms(form, job, at, sums);
      if (!form.has_terms) add_products(form, job, at.a, at.b, d->k.extent, sums);
      store_sums(form, job, at.c, sums);
      at.b += form.across * d->n.step.b, at.c += form.across * d->n.step.c;
    }
  }
}

typedef void tile_function(const tile_job *job, const char *a, const char *b, char *c);

/* A tile with terms has one vector down, and is listed as if it had none. */
#define EACH_WIDTH(X, holds, down) \
  X(holds, down, 1) X(holds, down, 2) X(holds, down, 3) X(holds, down, 4)
#define EACH_TILE(X)        \
  EACH_WIDTH(X, FULL, 0)    \
  EACH_WIDTH(X, PARTIAL, 0) \
  EACH_WIDTH(X, LOOSE, 0)   \
  EACH_WIDTH(X, FULL, 1)    \
  EACH_WIDTH(X, FULL, 2)    \
  X(FULL, 2, 5)             \
  X(FULL, 2, 6)             \
  EACH_WIDTH(X, FULL, 3)    \
  EACH_WIDTH(X, PARTIAL, 1) EACH_WIDTH(X, LOOSE, 1) EACH_WIDTH(X, INTERLEAVED, 1)
#define TILE(holds, down, across)                                                                 \
  static void tile_##holds##_##down##_##across(const tile_job *job, const char *a, const char *b, \
                                               char *c) {                                         \
    if ((down) <= TALLEST && (across) <= most_across(holds, down))                                \
      run_tiles((tile_form){holds, (down) + !(down), across, !(down)}, job,                       \
                (weft_gemm_place){a, b, c});                                                      \
  }
#define ENTRY(holds, down, across) [holds][down][across] = tile_##holds##_##down##_##across,
EACH_TILE(TILE)
static tile_function *const tiles[INTERLEAVED + 1][4][WIDEST + 1] = {EACH_TILE(ENTRY)};

WEFT_INLINE void run_slab(tile_job *job, holding holds, weft_gemm_place at) {
  const int down = job->terms ? 0 : (int)((uint64_t)(job->rows + LANES - 1) / LANES);
  tile_function *const *widths = tiles[holds][down];
  const weft_cut panels = weft_cut_evenly(job->of->n.extent, most_across(holds, down));
  job->panels = panels.count;
  widths[panels.size](job, at.a, at.b, at.c);
  at = weft_gemm_move(at, job->of->n.step, panels.size * panels.count);
  job->panels = panels.rest;
  if (panels.rest > 0) widths[panels.size - 1](job, at.a, at.b, at.c);
}

/* The thinner slabs come first, so that a ragged vector has another to overlap. */
WEFT_INLINE void run_slabs(tile_job *job, bool packs, weft_gemm_place first) {
  const weft_descriptor *d = job->of;
  const bool is_loose = d->m.step.c != ELEMENT_BYTES || (!packs && d->m.step.a != ELEMENT_BYTES);
  const weft_cut slabs =
      weft_cut_evenly(divide_up(d->m.extent, LANES), is_loose || job->terms ? 1 : TALLEST);
  for (int64_t slab = 0, row = 0; row < d->m.extent; slab++, row += job->rows) {
    weft_gemm_place at = weft_gemm_move(first, d->m.step, row);
    job->rows = min_i64((slabs.size - (slab < slabs.rest)) * LANES, d->m.extent - row);
    if (packs) {
      job->a_row = ELEMENT_BYTES, job->a_depth = slabs.size * VEC_BYTES;
      const weft_pack_job copy = {job->rows, d->k.extent,  1, d->m.step.a, d->k.step.a,
                                  0,         job->a_depth, 0};
      WEFT_PASTE(KERNELS_NAME, _pack)(&copy, job->epilogue->workspace, at.a);
      at.a = job->epilogue->workspace;
    }
    run_slab(job, is_loose ? LOOSE : job->rows < LANES ? PARTIAL : FULL, at);
  }
}

static WEFT_NOINLINE void multiply_rows(const weft_descriptor *d,
                                        const weft_gemm_epilogue *epilogue,
                                        const weft_gemm_place *start, int64_t count) {
  const int32_t *starts = (const int32_t *)start->a;
  const weft_term_lists *lists = (const weft_term_lists *)start->b;
  weft_descriptor adding = *d;
  adding.beta = WEFT_FACTOR_ONE;
  for (int64_t i = 0, k = d->k.extent; i < count; i++) {
    const int64_t depth = (starts[i + 1] - starts[i]) * k;
    for (int64_t done = 0; done < depth; done += WEFT_GEMM_DEPTH) {
      stretch terms = {lists, starts[i], 0, min_i64(depth - done, WEFT_GEMM_DEPTH)};
      if (done > 0) terms.first_term += done / k, terms.first_step = done % k;
      tile_job job = {done > 0 ? &adding : d, epilogue,   .a_row = d->m.step.a,
                      .a_depth = d->k.step.a, .count = 1, .terms = &terms};
      run_slabs(
          &job, false,
          (weft_gemm_place){lists->matrices[0], lists->matrices[1], start->c + i * d->step.c});
    }
  }
}

static void multiply(const weft_descriptor *d, const weft_gemm_epilogue *epilogue,
                     const weft_gemm_place *start, int64_t count) {
  if (d->addressing == WEFT_BY_INDICES) {
    multiply_rows(d, epilogue, start, count);
    return;
  }
  const weft_gemm_place first = {start->a, start->b, start->c};
  const weft_gemm_path path = weft_compiled_path(d);
  tile_job job = {d, epilogue, LANES, d->m.step.a, d->k.step.a, 0, d->m.extent, d->m.step, NULL};
  int64_t i = 0, chunk = 1;
  for (; path == WEFT_PATH_INTERLEAVED && i + LANES <= count; i += LANES)
    run_slab(&job, INTERLEAVED, weft_gemm_move(first, d->step, i));
  if (count > 1 && d->addressing == WEFT_BY_STRIDES && path != WEFT_PATH_PACKED)
    chunk += (int64_t)(CHUNK_BYTES / weft_bytes_of(d));
  for (job.step = d->step; i < count; i += chunk) {
    weft_gemm_place at = weft_gemm_move(first, d->step, i);
    job.count = min_i64(chunk, count - i);
    if (d->addressing == WEFT_BY_POINTERS) {
      at = (weft_gemm_place){((const void *const *)first.a)[i], ((const void *const *)first.b)[i],
                             ((void *const *)first.c)[i]};
    }
    run_slabs(&job, path == WEFT_PATH_PACKED, at);
  }
}

static void scale(const weft_factor *beta, char *c, int64_t step, int64_t count) {
  for (; count > 0; count -= LANES, c += LANES * step) {
    const holding holds = step == ELEMENT_BYTES && count >= LANES ? FULL : LOOSE;
    const int64_t rows = min_i64(count, LANES);
    store_rows(holds, c, rows, step,
               beta->kind == WEFT_FACTOR_ZERO ? vec_set(0)
                                              : scaled(beta, load_rows(holds, c, rows, step)));
  }
}

const weft_gemm_kernels KERNELS_NAME = {.element_bytes = ELEMENT_BYTES,
                                        .vector_bytes = VEC_BYTES,
                                        .block_rows = (VEC_REGISTERS > 16 ? 4 : TALLEST) * LANES,
                                        .block_columns = (VEC_REGISTERS > 16 ? 6 : 12) / PARTS,
                                        .has_wide_tiles = VEC_REGISTERS > 16 && PARTS == 1,
                                        .multiply = multiply,
                                        .scale = scale,
                                        .pack = WEFT_PASTE(KERNELS_NAME, _pack)};
