/* Writing one tile: the part of C that is summed in registers. */
#ifndef WEFT_BACKENDS_HOST_GEMM_GENERATOR_TILE_H
#define WEFT_BACKENDS_HOST_GEMM_GENERATOR_TILE_H

#include "backends/host/gemm/generator/builder.h"

enum { ROWS, COLUMNS, DEPTH, MATRICES, AXES };
enum { A, B, C, OPERANDS };
enum { QUAD = 4 /* steps along k that are written together */ };

/* The spare registers. */
enum {
  R_ARRAYS = R_SPARE,           /* three, of pointers */
  R_AHEAD = R_SPARE + OPERANDS, /* three, where to prefetch */
  R_STARTS = R_SPARE            /* with indices; terms.c gives out the rest */
};

typedef struct {
  int pointer;
  weft_dtype type;
  bool conjugated;
  int64_t steps[AXES];
} weft_operand;

/* A descriptor as a variant sees it, turned if that is. */
typedef struct {
  weft_builder builder;
  const weft_descriptor *of;
  weft_variant variant;
  weft_operand operands[OPERANDS];
  int64_t m, n, k;
  int open_rows; /* with indices: the rows that are summed at once, in place of the variant's
                    `along` */
  int parts, real_bytes;           /* of a sum */
  uint8_t slots[MOST_WORDS][AXES]; /* which of a vector's rows, columns and matrices a lane has */
  int64_t ahead[OPERANDS], tiles;  /* bytes to prefetch from R_AHEAD, over this many tiles */
} weft_tiler;

/* Sets all but the builder. */
void weft_start_tiler(weft_tiler *t, const weft_descriptor *d, const weft_variant *variant);

void weft_move_along(weft_tiler *t, int axis, int64_t count);

/* Where a vector lies in a tile, counted in vectors; along k, in steps. */
typedef struct {
  int extents[AXES]; /* of the tile, or of some of its steps */
  int at[AXES];
} weft_spot;

/* `part` is 0 or 1 for that part of each complex element in both of its places, or else WHOLE. */
enum { WHOLE = -1 };
weft_words weft_words_at(weft_tiler *t, int operand, const weft_spot *spot, int part);
int weft_width_at(const weft_tiler *t, const weft_spot *spot);

/* A vector of sums, with a register for each part of B. */
typedef struct {
  weft_spot spot;
  int parts[2];
} weft_sum;

typedef struct {
  weft_tiler *tiler;
  int extents[AXES];
  int down, across, count;       /* a tile that only packs has none across */
  weft_sum sums[MOST_REGISTERS]; /* along the batch, then down, then across */
} weft_tile;

/* Packs these rows of A, and makes the copy operand A. */
void weft_write_packing(weft_tiler *t, int rows);

/* Takes registers for the sums, and clears them. Returns false if the kernel has failed. */
bool weft_start_tile(weft_tiler *t, int rows, int columns, weft_tile *x);
void weft_clear_sums(weft_tile *x);

/* Takes the same registers again, after the results have released them. */
void weft_retake_sums(weft_tile *x);
void weft_release_sums(weft_tile *x);

/* The first leaves the pointers past its steps. The second takes all of k, and moves them back. */
void weft_write_steps(weft_tile *x, int steps);
void weft_write_depth(weft_tile *x);

/* Applies the conjugates, alpha and beta, stores the sums, and releases their registers. It is in
   results.c. */
void weft_write_results(weft_tile *x, weft_factor_kind beta);

/* Points R_AHEAD past the first matrix of the row at R_STARTS, for an operand whose matrices lie in
   the order of their terms. It is in generator.c. */
void weft_look_past_row(weft_tiler *t);

/* The rest is in terms.c, for addressing by indices. The first takes the kernel's arguments. */
void weft_enter_terms(weft_tiler *t);
bool weft_is_looked_up(const weft_tiler *t, int operand);
void weft_write_terms(weft_tiler *t, int rows, int columns);

/* All the rows, each as one tile; or none, if there are fewer than can be open. */
void weft_write_open_rows(weft_tiler *t);

#endif
