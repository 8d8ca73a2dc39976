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
  R_STARTS = R_SPARE,           /* with indices, in place of those */
  R_TERM,
  R_TERMS_LEFT,
  R_TERM_INPUTS /* two */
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

/* Packs these rows of A, and makes the copy operand A. */
void weft_write_packing(weft_tiler *t, int rows);

void weft_write_tile(weft_tiler *t, int rows, int columns);

/* A vector of sums, with a register for each part of B. */
typedef struct {
  weft_spot spot;
  int parts[2];
} weft_sum;

/* Applies the conjugates, alpha and beta, stores the sums, and releases their registers. */
void weft_write_results(weft_tiler *t, weft_sum *sums, int count);

#endif
