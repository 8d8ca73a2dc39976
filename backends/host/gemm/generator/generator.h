/* The generator writes the machine code for one descriptor, with the loop over the batch inside.
   It touches no memory but the operands' elements, and no lane is ever idle: a spare lane repeats
   another's arithmetic, so it raises no exception of its own. */
#ifndef WEFT_BACKENDS_HOST_GEMM_GENERATOR_GENERATOR_H
#define WEFT_BACKENDS_HOST_GEMM_GENERATOR_GENERATOR_H

#include "backends/host/gemm/descriptor.h"
#include "backends/host/gemm/generator/encoder.h"

typedef struct {
  uint8_t distance;  /* to prefetch the batch, in KiB but at least one matrix; or 0 */
  uint8_t level;     /* the weft_cache_level to prefetch into */
  bool prefetches_c; /* each tile asks for its own C as it starts */
  bool streams_c;    /* C is stored past the caches, and must be aligned as the vectors are long */
  bool follows_indices; /* it also prefetches the matrices that are looked up */
} weft_memory_use;

/* One way to compute a descriptor's products. */
typedef struct {
  bool turned; /* it computes C' = B' A', and the fields below speak of that product */
  bool packs;  /* each slab of A is first copied to the workspace, as vectors */
  /* A vector of sums has this many bytes, and holds this many of C's rows, columns and matrices. */
  uint8_t width, rows, columns, matrices;
  /* A tile's vectors down, across (in the taller slabs and in the thinner), and along the batch. */
  uint8_t down, across[2], along;
  bool by_vectors; /* A's vectors take four steps each in turn, to share what turning them loads */

  weft_memory_use memory;
} weft_variant;

enum { WEFT_MOST_VARIANTS = 10, WEFT_CONSTANT_BYTES = 4 << 10, WEFT_CODE_BYTES = 96 << 10 };

/* Each lists up to WEFT_MOST_VARIANTS that differ from `leader` in one way, and returns their
   number. Tilings come with the likeliest to be quickest first, and need no leader. */
typedef int weft_variant_lister(const weft_encoder *encoder, const weft_descriptor *d,
                                const weft_variant *leader, weft_variant *list);
weft_variant_lister weft_list_tilings, weft_list_prefetches;

weft_gemm_path weft_path_of(const weft_descriptor *d, const weft_variant *variant);

/* A weft_gemm_code starts at `code`, and its constants come just before. It runs at any address
   that keeps their alignment. */
typedef struct {
  int64_t constant_bytes, code_bytes;
  _Alignas(WEFT_CACHE_LINE) uint8_t constants[WEFT_CONSTANT_BYTES];
  uint8_t code[WEFT_CODE_BYTES + WEFT_LONGEST_OPERATION];
} weft_generated;

/* Returns false if the variant needs more registers or code than there is, or a step of 2 GiB. */
bool weft_generate(const weft_encoder *encoder, const weft_descriptor *d,
                   const weft_variant *variant, weft_generated *result);

#endif
