/* Which variants are worth trying. Their times are estimated for a core that starts two FMAs, two
   loads and one store in each cycle. That need only be near enough for a race to find the best. */
#include <math.h>

#include "backends/host/gemm/generator/tile.h"

enum {
  MOST_OF_A_KIND = 6, /* tilings that differ only in their tile; more would keep other kinds out */
  MOST_DOWN = 8,
  MOST_ACROSS = 14,
  MOST_ALONG = 4,
  WAITING_OPERATIONS = 48, /* that a core looks past, to overlap one tile with the next */
  HIDDEN_RESULTS = 9,      /* with more, a core cannot store one tile while it starts the next */
  LEVEL1_BYTES = 32 << 10
};
static const float fma_latency = 4;
static const float term_cycles = 1;    /* for a tile to find a term's matrices */
static const float worth_a_try = 1.5F; /* times the best estimate */

/* What fetching one vector costs, found by counting the instructions for a few. */
typedef struct {
  weft_counts each;
  int held, spare; /* registers that stay taken between steps; those needed meanwhile */
} price;

typedef struct {
  weft_variant variant;
  float cycles;
} candidate;

typedef struct {
  candidate best[WEFT_MOST_VARIANTS + 1];
  int count;
} ranking;

typedef struct {
  weft_tiler tiler;
  const weft_encoder *encoder;
  weft_gemm_path only;
  price prices[OPERANDS];
  ranking all;
} search;

static void rank(ranking *r, int most, candidate x) {
  int i = r->count;
  for (; i > 0 && r->best[i - 1].cycles > x.cycles; i--) r->best[i] = r->best[i - 1];
  r->best[i] = x;
  r->count += r->count < most;
}

static price price_of(search *s, int operand) {
  weft_tiler *t = &s->tiler;
  weft_builder *b = &t->builder;
  const weft_variant *v = &t->variant;
  const int depth = t->k < 2 * (int64_t)QUAD ? (int)t->k : QUAD,
            parts = operand == B ? t->parts : 1;
  const int count = operand == C ? 1 : (int)min_i64(depth, QUAD) * parts;
  weft_spot spot = {.extents = {(int)min_i64(t->m, MOST_DOWN * (int64_t)v->rows),
                                (int)min_i64(t->n, MOST_ACROSS * (int64_t)v->columns), depth,
                                v->matrices}};
  price p = {.held = 0};
  weft_start_builder(b, s->encoder, NULL);
  for (int i = 0; i < count; i++) {
    spot.at[DEPTH] = i / parts;
    const weft_words w = weft_words_at(t, operand, &spot, operand == B ? i % parts : WHOLE);
    const int r =
        operand != C || t->of->beta != WEFT_FACTOR_ZERO ? weft_fetch(b, &w) : weft_take(b);
    if (operand == C) weft_store(b, &w, r);
    weft_release(b, r);
    if (i == 0) p.held = weft_occupied(b);
  }
  p.each = (weft_counts){b->counts.loads / (float)count, b->counts.stores,
                         b->counts.others / (float)count};
  p.spare = (int)max_i64(b->most_occupied - p.held, 1);
  return p;
}

/* The busiest unit decides, but a core never keeps all of them full. */
static float cycles_of(float fmas, weft_counts c) {
  const float vector = fmaxf(fmaxf(fmas / 2, c.others / 1.5F), (fmas + c.others) / 3);
  return fmaxf(fmaxf(vector, c.loads / 2), c.stores) + (fmas + c.loads + c.stores + c.others) / 16;
}

static weft_counts plus(weft_counts x, float times, weft_counts y) {
  return (weft_counts){x.loads + times * y.loads, x.stores + times * y.stores,
                       x.others + times * y.others};
}

/* How many times a load of A counts, if it straddles cache lines or its slab evicts itself. */
static float crowding(const weft_tiler *t) {
  const int64_t step = abs_i64(t->operands[A].steps[DEPTH]),
                spacing = min_i64(step & -step, WEFT_WAY_BYTES);
  if (t->k * spacing > LEVEL1_BYTES / 2) return 4;
  return step % t->variant.width ? 1 + (float)t->variant.width / WEFT_CACHE_LINE : 1;
}

/* Infinite if the tile does not fit the registers. */
static float tile_cycles(const search *s, const weft_variant *v, int down, int across) {
  const weft_tiler *t = &s->tiler;
  const price b = s->prices[B], c = s->prices[C];
  price a = v->packs ? (price){.each.loads = 1, .spare = 1} : s->prices[A];
  const int together = v->by_vectors && !v->packs ? 1 : down, factors = across * t->parts;
  const int sums = down * factors * v->along;
  const int in_steps = together * a.held + across * b.held + (int)min_i64(together, factors) +
                       (int)max_i64(a.spare, b.spare);
  const int at_end = c.held + c.spare + 1 - (sums - sums / t->parts);
  if (sums + max_i64(in_steps, at_end) > s->encoder->registers) return INFINITY;
  const bool is_whole = (int64_t)down * v->rows >= t->m && (int64_t)across * v->columns >= t->n;
  if (t->of->addressing == WEFT_BY_INDICES && v->along > 1 && !is_whole) return INFINITY;
  if (!v->packs && a.held == 0) a.each.loads *= crowding(t);
  const float terms = t->of->terms.usual; /* 0 without indices */
  const float fmas = (float)(down * factors), k = (float)t->k * fmaxf(terms, 1), along = v->along;
  const weft_counts step =
      plus(plus((weft_counts){0}, (float)down, a.each), fmas / (float)together, b.each);
  const float overlapped = along + WAITING_OPERATIONS / (k * (fmas + step.others));
  const float results = (float)(down * across), operations = results * (float)(2 * t->parts - 1);
  const float ending = cycles_of(operations, plus((weft_counts){0}, results, c.each));
  const float exposed = results * along > HIDDEN_RESULTS ? 1.5F : 0.6F;
  return k * fmaxf(cycles_of(fmas, step), fma_latency / overlapped) + exposed * ending + 2 / along +
         terms * term_cycles;
}

static float slab_cycles(const search *s, const weft_variant *v, int down, int across) {
  const weft_cut panels = weft_cut_evenly(divide_up(s->tiler.n, v->columns), across);
  float cycles = (float)panels.count * tile_cycles(s, v, down, (int)panels.size);
  if (panels.rest > 0) cycles += (float)panels.rest * tile_cycles(s, v, down, (int)panels.size - 1);
  const weft_counts copy = plus((weft_counts){.stores = 1}, 1, s->prices[A].each);
  return cycles + (v->packs ? (float)(s->tiler.k * down) * cycles_of(0, copy) + 8 : 0);
}

/* Ranks each width of tile for the taller slabs, with the best for the thinner. */
static void try_slabs(const search *s, weft_variant v, weft_cut slabs, ranking *found) {
  const int64_t groups = divide_up(s->tiler.n, v.columns);
  float thinner = slabs.rest > 0 ? INFINITY : 0;
  v.down = (uint8_t)slabs.size, v.across[1] = 1;
  for (int thin = slabs.rest > 0; thin >= 0; thin--) {
    for (int across = (int)min_i64(groups, MOST_ACROSS), tried = 0; across > 0 && tried < 3;
         across--) {
      if (weft_cut_evenly(groups, across).size != across) continue;
      const float cycles = slab_cycles(s, &v, v.down - thin, across);
      if (isinf(cycles)) continue;
      tried++;
      if (thin && cycles >= thinner) continue;
      v.across[thin] = (uint8_t)across;
      if (thin) thinner = cycles;
      /* Some cores take twice as long over the longest vectors. */
      const float scale = (v.width == 64 ? 1.3F : 1) / (float)v.matrices;
      if (!thin)
        rank(found, MOST_OF_A_KIND,
             (candidate){v, scale * ((float)slabs.count * cycles + (float)slabs.rest * thinner)});
    }
  }
}

/* Ranks the tiles for one arrangement of the lanes. */
static void try_lanes(search *s, const weft_descriptor *d, weft_variant v) {
  weft_tiler *t = &s->tiler;
  weft_start_tiler(t, d, &v);
  for (int o = 0; o < OPERANDS; o++) s->prices[o] = price_of(s, o);
  v.by_vectors = s->prices[A].held > 1;
  const int64_t vectors = divide_up(t->m, v.rows);
  /* A matrix with few sums waits on their latency, unless the next goes with it. Sparse rows that
     come from memory are quicker one at a time, which reads their blocks in order. */
  const bool is_small = vectors * divide_up(t->n, v.columns) * t->parts <= MOST_DOWN;
  const bool by_indices = d->addressing == WEFT_BY_INDICES;
  const int most_along = by_indices && is_small && !d->streams ? WEFT_MOST_OPEN_ROWS
                         : d->addressing != WEFT_BY_STRIDES    ? 1
                         : is_small                            ? MOST_ALONG
                                                               : 1 + weft_is_interleaved(d);
  /* A crowded C does not stay in level 1, so a tile must finish each of its cache lines. */
  const bool is_crowded =
      weft_is_interleaved(d) && v.matrices > 1 && d->m.step.c % (WEFT_WAY_BYTES / 8) == 0;
  const int least_along = is_crowded && v.width < WEFT_CACHE_LINE ? 2 : 1;
  for (int packs = 0; packs <= (d->may_pack && !by_indices); packs++) {
    v.packs = packs;
    if (s->only && weft_path_of(d, &v) != s->only) continue;
    ranking found = {.count = 0};
    for (v.along = (uint8_t)least_along; v.along <= most_along;
         v.along += by_indices ? 1 : v.along) {
      for (int down = (int)min_i64(vectors, MOST_DOWN); down > 0; down--) {
        const weft_cut slabs = weft_cut_evenly(vectors, down);
        if (slabs.size == down && (!packs || down * v.along * v.width <= WEFT_PACKED_COLUMN))
          try_slabs(s, v, slabs, &found);
      }
    }
    for (int i = 0; i < found.count; i++) rank(&s->all, WEFT_MOST_VARIANTS, found.best[i]);
  }
}

/* Vectors of one width hold rows alone; or fewer rows of several columns and matrices, where rows
   alone would leave lanes spare; or matrices alone. */
static void try_width(search *s, const weft_descriptor *d, weft_variant v) {
  const int lanes = v.width / weft_sum_bytes(d);
  const int64_t m = v.turned ? d->n.extent : d->m.extent, n = v.turned ? d->m.extent : d->n.extent;
  const bool is_longest = v.width == s->encoder->vector_bytes;
  const bool folds =
      (m % lanes != 0 || dtype_is_half(d->input)) && m < MOST_DOWN * (int64_t)lanes / 2;
  v.rows = (uint8_t)lanes, v.columns = v.matrices = 1;
  if (is_longest || 2 * m > lanes) try_lanes(s, d, v);
  for (int rows = lanes - 1; folds && rows > 0; rows--) {
    const bool is_power = (rows & (rows - 1)) == 0;
    const bool fits = is_power ? rows < 2 * m && 4 * (int64_t)rows >= min_i64(m, lanes) : rows == m;
    v.rows = (uint8_t)rows;
    v.columns = (uint8_t)min_i64(lanes / rows, n);
    const bool holds_matrices = d->addressing == WEFT_BY_STRIDES && m <= rows && v.columns == n;
    v.matrices = holds_matrices ? (uint8_t)(lanes / rows / v.columns) : 1;
    const int groups = v.columns * v.matrices;
    if (fits && groups > 1 && 2 * rows * groups > lanes) try_lanes(s, d, v);
  }
  v.rows = v.columns = 1, v.matrices = (uint8_t)lanes;
  if (weft_is_interleaved(d) && is_longest && m * n > 1) try_lanes(s, d, v);
}

weft_gemm_path weft_path_of(const weft_descriptor *d, const weft_variant *v) {
  /* A vector of just one element can be read either way. */
  const bool is_along_batch =
      v->rows * v->columns == 1 && (v->matrices > 1 || d->path != WEFT_PATH_PACKED);
  if (is_along_batch && weft_is_interleaved(d)) return WEFT_PATH_INTERLEAVED;
  if (v->packs) return WEFT_PATH_PACKED;
  return v->columns * v->matrices > 1 ? WEFT_PATH_REGISTERS : WEFT_PATH_DIRECT;
}

static bool is_batch(const weft_descriptor *d) { return d->addressing != WEFT_ALONE; }

/* Turning costs a store for each element of C, and spares a transposition or spare lanes. */
static bool may_gain_by_turning(const weft_descriptor *d) {
  const int64_t size = dtype_size(d->input);
  return d->n.extent > 1 && !weft_is_interleaved(d) &&
         (d->n.extent > d->m.extent || d->m.step.a != size || d->n.step.b == size);
}

int weft_list_tilings(const weft_encoder *encoder, const weft_descriptor *d,
                      const weft_variant *leader, weft_variant *list) {
  search s;
  s.encoder = encoder, s.all.count = 0;
  for (int heeds = d->path != WEFT_PATH_AUTO; heeds >= 0 && s.all.count == 0; heeds--) {
    s.only = heeds ? d->path : WEFT_PATH_AUTO;
    for (int turned = 0; turned <= may_gain_by_turning(d); turned++) {
      for (int width = encoder->vector_bytes; width >= 16; width /= 2)
        try_width(&s, d, (weft_variant){.turned = turned, .width = (uint8_t)width});
    }
  }
  const weft_memory_use usual = {.distance = d->streams && is_batch(d) ? 2 : 0,
                                 .level = WEFT_LEVEL1};
  int count = 0;
  for (int i = 0; i < s.all.count && s.all.best[i].cycles <= worth_a_try * s.all.best[0].cycles;
       i++) {
    list[count] = s.all.best[i].variant;
    list[count].memory = leader ? leader->memory : usual;
    count += !leader || memcmp(&list[count], leader, sizeof *leader) != 0;
  }
  return count;
}

int weft_list_prefetches(const weft_encoder *encoder, const weft_descriptor *d,
                         const weft_variant *leader, weft_variant *list) {
  enum { FOR_CACHE = 3 }; /* the first few; the rest are only for operands that stream */
  enum { USES = 7 };
  static const weft_memory_use dense[USES] = {
      {0, .level = WEFT_LEVEL1},          {0, WEFT_LEVEL1, .prefetches_c = true},
      {1, .level = WEFT_LEVEL1},          {8, .level = WEFT_LEVEL1},
      {8, .level = WEFT_LEVEL2},          {4, .level = WEFT_ONCE_ONLY},
      {2, WEFT_LEVEL1, .streams_c = true}};
  static const weft_memory_use indexed[USES] = {{0, .level = WEFT_LEVEL1},
                                                {1, WEFT_LEVEL1, .follows_indices = true},
                                                {1, .level = WEFT_LEVEL1},
                                                {4, WEFT_LEVEL1, true, .follows_indices = true},
                                                {8, .level = WEFT_LEVEL2},
                                                {4, WEFT_ONCE_ONLY, true, .follows_indices = true},
                                                {12, WEFT_LEVEL2, true, .follows_indices = true}};
  const weft_memory_use *uses = d->addressing == WEFT_BY_INDICES ? indexed : dense;
  const bool may_stream =
      encoder->has_streams && d->beta == WEFT_FACTOR_ZERO && d->addressing == WEFT_BY_STRIDES;
  const int offered = d->prefetch == WEFT_SWITCH_OFF ? 0 : d->streams ? USES : FOR_CACHE;
  int count = 0;
  for (const weft_memory_use *use = uses; use < uses + offered; use++) {
    if (use->distance ? !is_batch(d) : d->prefetch == WEFT_SWITCH_ON) continue;
    list[count] = *leader;
    list[count].memory = *use;
    count += (may_stream || !use->streams_c) && memcmp(use, &leader->memory, sizeof *use) != 0;
  }
  return count;
}
