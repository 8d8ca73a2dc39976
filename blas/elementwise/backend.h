/* What a back end provides for the elementwise operations, and for the calls of levels 1 and 2 that
   update vectors. Both are maps: each output element comes from the inputs at the same place. */
#ifndef WEFT_BLAS_ELEMENTWISE_BACKEND_H
#define WEFT_BLAS_ELEMENTWISE_BACKEND_H

#include "blas/operands/loops.h"

/* The families of portable kernels in kernels/. Each kernel has several operations. */
typedef enum { WEFT_ARITHMETIC, WEFT_FUNCTIONS, WEFT_UPDATES, WEFT_MAP_FAMILIES } weft_map_family;

/* An integer kernel takes both signed and unsigned integers. It also fills, copies and swaps any
   other type of the same size, as bits. */
#define WEFT_ARITHMETIC_KERNELS(each)                                                              \
  WEFT_OF_BLAS_TYPES(each, weft_arithmetic)                                                        \
  each(WEFT_U8, weft_integers_8) each(WEFT_U16, weft_integers_16) each(WEFT_U32, weft_integers_32) \
      each(WEFT_U64, weft_integers_64)
#define WEFT_FUNCTION_KERNELS(each) WEFT_OF_BLAS_TYPES(each, weft_functions)
#define WEFT_UPDATE_KERNELS(each) WEFT_OF_BLAS_TYPES(each, weft_updates)

/* Added to the operation for a signed integer. */
enum { WEFT_OF_SIGNED = 1 << 16 };

/* The arguments of an elementwise kernel, which takes one strip of elements at each index. The back
   end sets the strip's shape in the last three fields. */
typedef struct {
  weft_loops loops;
  int op;
  int length, rows; /* of a whole strip, along the first two loops */
  int is_uniform;   /* P and Q each have one value throughout a strip */
} weft_map;

typedef struct {
  weft_map_family family;
  weft_dtype type;    /* which kernel of the family */
  bool has_side_path; /* the kernel reads its inputs again after it has written the output */
  bool in_place;      /* an output is also an input */
  double cycles;      /* for each element, on a CPU */
} weft_map_kernel;

typedef struct weft_elementwise_backend {
  /* Cuts the loops, which are not empty, into strips, and runs the kernel on each strip. If complex
     inputs give a real result, the output's slot arrives with a real held type. */
  weft_status (*map)(const char *operation, weft_space *space, const weft_map_kernel *kernel,
                     weft_map *m);
} weft_elementwise_backend;

/* One strip, inside a kernel. */
typedef struct {
  void *arrays[WEFT_SLOTS]; /* what the kernel computes on */
  char *starts[WEFT_SLOTS]; /* where the strip starts in each operand */
  int length, rows;
} weft_strip;

/* Finds strip k of the j-th group of rows, where i counts through all the other loops. */
WEFT_FN void weft_find_strip(const weft_map *m, int64_t i, int64_t j, int64_t k, weft_strip *s) {
  const int64_t first = k * m->length, row = j * m->rows;
  s->length = (int)weft_min(m->loops.extents[0] - first, (int64_t)m->length);
  s->rows = (int)weft_min(m->loops.extents[1] - row, (int64_t)m->rows);
  weft_locate(&m->loops, i, row, first, s->starts);
}

/* Whether each strip of the operand is an aligned array of the held type. */
WEFT_FN bool weft_has_dense_strips(const weft_map *m, const weft_slot *slot) {
  const int64_t length = m->loops.extents[0];
  return slot->access == WEFT_STRIDED && (length == 1 || slot->steps[0] == slot->size) &&
         (m->rows == 1 || slot->steps[1] == length * slot->size);
}

#endif
