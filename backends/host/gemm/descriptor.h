/* A descriptor says all that is fixed about a run of products, and a kernel computes one
   descriptor's products. Addresses and steps are in bytes.

   Every kernel computes an element of C in the same way, so a kernel may be chosen by the clock: s
   is a chain of FMAs over ascending k that starts from +0, and C becomes fma(beta, C, alpha * s). A
   complex s is four such chains, added at the end. */
#ifndef WEFT_BACKENDS_HOST_GEMM_DESCRIPTOR_H
#define WEFT_BACKENDS_HOST_GEMM_DESCRIPTOR_H

#include "blas/gemm/backend.h"

/* A scalar with no imaginary part is applied as a real one, so 1 changes nothing, not even an
   infinity. */
typedef enum {
  WEFT_FACTOR_ZERO,
  WEFT_FACTOR_ONE,
  WEFT_FACTOR_REAL,
  WEFT_FACTOR_COMPLEX
} weft_factor_kind;

#define WEFT_FACTOR_KIND(re, im)     \
  ((im) != 0   ? WEFT_FACTOR_COMPLEX \
   : (re) == 1 ? WEFT_FACTOR_ONE     \
   : (re) == 0 ? WEFT_FACTOR_ZERO    \
               : WEFT_FACTOR_REAL)

typedef struct {
  union {
    float f32[3];
    double f64[3];
    int32_t i32;
  } value; /* re, -im and im, in the type of the sums */
  weft_factor_kind kind;
} weft_factor;

/* How a kernel finds product i from its arguments a, b and c. */
typedef enum {
  WEFT_ALONE,       /* there is only one */
  WEFT_BY_STRIDES,  /* i steps on from each */
  WEFT_BY_POINTERS, /* each is an array of pointers */
  /* a is the starts of a weft_indices, b is a weft_term_lists, and C is i steps on. Its sums run
     through its row's terms as if those matrices lay side by side, and are cut wherever GEMM's are.
     No row is empty. */
  WEFT_BY_INDICES
} weft_addressing;

/* What a generated kernel notes about a row that it is summing. */
typedef struct {
  char *c;
  int32_t starts[2];
  int64_t room, after_cut; /* steps along k before the next cut; and of a term, after its cut */
} weft_open_row;

enum { WEFT_MOST_OPEN_ROWS = 3 };

/* For A and then B. Term e's matrix is indices[e] steps on, or e steps if there are no indices. */
typedef struct {
  const char *matrices[2];
  const int32_t *indices[2];
  weft_open_row open[WEFT_MOST_OPEN_ROWS]; /* the kernel writes here, so each thread has its own */
} weft_term_lists;

/* All zero unless the addressing is by indices. */
typedef struct {
  uint8_t looked_up; /* bit 0 if A has indices, and bit 1 if B has */
  bool are_deep;     /* some row may be longer than WEFT_GEMM_DEPTH; then C has 32 bits or more */
  uint8_t usual;     /* about how many a row has, which decides only the speed */
} weft_terms;

/* What changes from run to run, beside the operands. */
typedef struct {
  weft_factor alpha, beta;
  char *workspace; /* one thread's */
} weft_gemm_epilogue;

/* Two are the same if their bytes are. */
typedef struct {
  weft_gemm_axis m, n,
      k; /* none is empty; k is at most WEFT_GEMM_DEPTH, except for a compiled term */
  weft_gemm_offsets step;
  /* Each weft_factor_kind; alpha is not 0. They have whole words because they are set just before
     the words are read, and a narrower store would stall that. */
  int64_t alpha, beta;
  uint16_t input, output; /* the weft_dtype of A and B, and of C */
  uint8_t addressing;     /* weft_addressing */
  bool conjugate_a, conjugate_b;
  weft_terms terms;
  /* The rest decides only the speed. */
  bool may_pack; /* the workspace has WEFT_PACKED_COLUMN bytes for each step along k */
  bool streams;  /* the operands come from memory */
  bool races;
  uint8_t path, prefetch; /* the hints: a weft_gemm_path and a weft_switch */
  uint8_t vector_bytes;   /* which tells the instruction sets of one machine apart */
} weft_descriptor;

_Static_assert(sizeof(weft_descriptor) == 19 * sizeof(int64_t), "a descriptor has no padding");

enum {
  WEFT_PACKED_COLUMN = 384,
  WEFT_WAY_BYTES = 4096 /* addresses this far apart compete for one set of level 1 */
};

/* A rough count of the cycles that one product takes. The 2s stand for moving the operands. */
static inline double weft_product_cycles(weft_dtype sum, int64_t m, int64_t n, int64_t k) {
  static const float by_type[WEFT_DTYPE_END] = {[WEFT_F32] = 1 / 16.0F,
                                                [WEFT_F64] = 1 / 8.0F,
                                                [WEFT_CF32] = 1 / 4.0F,
                                                [WEFT_CF64] = 1 / 2.0F,
                                                [WEFT_I32] = 1 / 24.0F};
  return by_type[sum] * (double)(m + 2) * (double)(n + 2) * (double)(k + 2);
}

static inline double weft_cycles_of(const weft_descriptor *d) {
  return weft_product_cycles(dtype_held(d->output), d->m.extent, d->n.extent, d->k.extent);
}

/* The bytes of one product's operands. */
static inline double weft_product_bytes(weft_dtype input, weft_dtype output, int64_t m, int64_t n,
                                        int64_t k) {
  return (double)m * (double)n * (double)dtype_size(output) +
         (double)(m + n) * (double)k * (double)dtype_size(input);
}

static inline double weft_bytes_of(const weft_descriptor *d) {
  return weft_product_bytes(d->input, d->output, d->m.extent, d->n.extent, d->k.extent);
}

static inline int weft_sum_bytes(const weft_descriptor *d) {
  return (dtype_part(d->output) == WEFT_F64 ? 8 : 4) * (dtype_is_complex(d->output) ? 2 : 1);
}

/* Whether the batch has stride 1 in all three operands. */
static inline bool weft_is_interleaved(const weft_descriptor *d) {
  return d->addressing == WEFT_BY_STRIDES && d->step.a == dtype_size(d->input) &&
         d->step.b == d->step.a && d->step.c == dtype_size(d->output);
}

/* `count` pieces of `size`, then `rest` more of size - 1. Even pieces avoid a last one so thin that
   it waits on the latency of its FMAs. */
typedef struct {
  int64_t size, count, rest;
} weft_cut;

static inline weft_cut weft_cut_evenly(int64_t total, int64_t most) {
  if (total <= most) return (weft_cut){total, 1, 0};
  const int64_t pieces = divide_up(total, most), size = divide_up(total, pieces);
  const int64_t rest = size * pieces - total;
  return (weft_cut){size, pieces - rest, rest};
}

#endif
