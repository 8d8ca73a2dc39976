/* The contract of the kernels for narrow types: converting blocks, and the sums that are not FMAs.
   The files in narrow/ are compiled once for each instruction set. Steps are in bytes. */
#ifndef WEFT_BACKENDS_HOST_NARROW_KERNELS_H
#define WEFT_BACKENDS_HOST_NARROW_KERNELS_H

#include "backends/host/gemm/descriptor.h"
#include "core/view/copy_axes.h"
#include "core/view/dtype_table.h"

enum { WEFT_WORD = 4 }; /* the bytes in a sum, a widened operand or a few narrow ones */

/* Three loops, the innermost first, which is quick if it is contiguous on both sides. */
typedef void (*weft_converter)(char *dst, const char *src, const weft_copy_axis axes[3]);

/* Two or four elements that are neighbours along k become one word, and zeros fill the last.
   `depth` counts elements, and its `dst` is the step from word to word.

   The bf16 dot is two FMAs, the upper halves' first, so the earlier element of a pair goes there.
   But the instruction flushes subnormals and raises no flag. A packer of bf16 therefore returns
   whether every element is zero or from 2^-56 to under 2^58 in size. Then each product is a
   multiple of 2^-126, and no sum of WEFT_GEMM_DEPTH products is subnormal or overflows. */
typedef bool (*weft_word_packer)(char *dst, const char *src, weft_copy_axis lines,
                                 weft_copy_axis depth, weft_copy_axis matrices);

typedef enum {
  WEFT_PAIRS_OF_I8, /* as 16-bit integers */
  WEFT_PAIRS_OF_U8,
  WEFT_PAIRS_OF_BF16,
  WEFT_PAIRS_OF_F32, /* rounded to bf16 */
  WEFT_FOUR_BYTES,
  WEFT_FOUR_FLIPPED_BYTES,
  WEFT_WORD_KINDS
} weft_word_kind;

/* sums += A B, or sums = A B, on words in the workspace. The rows of A and of the sums are
   contiguous and padded to whole vectors. */
typedef struct {
  int64_t rows, columns, depth, count;
  int64_t a_depth, b_depth, b_column, sum_column;
  weft_gemm_offsets step; /* to the next matrix */
  bool from_zero;
  /* With four bytes to a word, B's are signed if A's are not. If the caller's were of A's kind,
     their top bits have been flipped, and the kernel makes up for that. */
  bool a_is_signed, b_is_flipped;
  weft_tensor_model model;
} weft_sum_job;

typedef struct {
  int lanes;
  int per_word; /* steps along k */
  void (*run)(const weft_sum_job *job, const char *a, const char *b, char *sums);
} weft_sum_kernel;

/* c = alpha sums + beta c on words, with c as `dst`. If beta is 0, c is not read. */
typedef void (*weft_combiner)(const weft_gemm_epilogue *epilogue, char *c, const char *sums,
                              const weft_copy_axis axes[3]);

typedef struct {
  /* convert[from][to], among f16, bf16, f32 and f64. Those from f64 need the
     default floating-point modes. Of the copies, only that of f32 is there. */
  weft_converter convert[WEFT_DTYPE_END][WEFT_DTYPE_END];
  /* From f32 to the f32 that a narrower weft_format can hold. */
  weft_converter round[WEFT_FORMAT_COUNT];
  weft_word_packer pack[WEFT_WORD_KINDS];
  weft_combiner combine_f32, combine_i32;
} weft_narrow_kernels;

/* Between any two types that a deep copy allows. It needs the default floating-point modes. */
void weft_convert_block(const weft_narrow_kernels *kernels, char *dst, weft_dtype to,
                        const char *src, weft_dtype from, const weft_copy_axis axes[3]);

/* All that a space has. */
typedef struct {
  const weft_narrow_kernels *blocks;
  const weft_sum_kernel *model;   /* of f32 words that hold narrower values; needs default modes */
  const weft_sum_kernel *integer; /* of pairs of 16-bit integers, or fours of bytes */
  const weft_sum_kernel *short_integer; /* for rows that fill at most half of `integer`'s vector */
  const weft_sum_kernel *bf16_dot;      /* of pairs of bf16; NULL if the CPU has none */
} weft_narrow_set;

#endif
