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
  /* C is i steps on. Its sums run through terms starts[i] to starts[i + 1] - 1, as if those
     matrices lay side by side, and a term says how many steps on its A and B are. */
  WEFT_BY_INDICES
} weft_addressing;

typedef struct {
  int32_t a, b;
} weft_term;

/* What changes from run to run, beside the operands. */
typedef struct {
  weft_factor alpha, beta;
  char *workspace; /* one thread's */
  const int64_t *starts;
  const weft_term *terms;
} weft_gemm_epilogue;

/* Two are the same if their bytes are. */
typedef struct {
  weft_gemm_axis m, n, k; /* none is empty, and k is at most WEFT_GEMM_DEPTH */
  weft_gemm_offsets step;
  /* Each weft_factor_kind; alpha is not 0. They have whole words because they are set just before
     the words are read, and a narrower store would stall that. */
  int64_t alpha, beta;
  uint16_t input, output; /* the weft_dtype of A and B, and of C */
  uint8_t addressing;     /* weft_addressing */
  bool conjugate_a, conjugate_b;
  /* The rest decides only the speed. */
  bool may_pack; /* the workspace has WEFT_PACKED_COLUMN bytes for each step along k */
  bool streams;  /* the operands come from memory */
  bool races;
  uint8_t path, prefetch; /* the hints: a weft_gemm_path and a weft_switch */
  uint32_t vector_bytes;  /* which tells the instruction sets of one machine apart */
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
