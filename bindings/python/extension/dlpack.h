/* The layouts and numbers of DLPack 1, by which libraries lend each other arrays. */
#ifndef WEFT_BINDINGS_PYTHON_DLPACK_H
#define WEFT_BINDINGS_PYTHON_DLPACK_H

#include "bindings/python/extension/extension.h"

#define LEGACY_CAPSULE "dltensor"
#define VERSIONED_CAPSULE "dltensor_versioned"

enum { DLPACK_MAJOR = 1 };
enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_PINNED = 3, DLPACK_MANAGED = 13 };
enum { DLPACK_READ_ONLY = 1, DLPACK_IS_COPY = 2 };
enum { DLPACK_INT, DLPACK_UINT, DLPACK_FLOAT, DLPACK_BFLOAT = 4, DLPACK_COMPLEX, DLPACK_BOOL };

typedef struct {
  void *data;
  int32_t device_kind, device, rank;
  uint8_t type_code, type_bits;
  uint16_t type_lanes;
  int64_t *extents;
  int64_t *strides; /* in elements. Before version 1.2, NULL meant row-major */
  uint64_t byte_offset;
} dlpack_tensor;

typedef struct dlpack_legacy {
  dlpack_tensor tensor;
  void *context;
  void (*deleter)(struct dlpack_legacy *self);
} dlpack_legacy;

/* Only the fields before `flags` keep their places in another major version. */
typedef struct dlpack_versioned {
  uint32_t major, minor;
  void *context;
  void (*deleter)(struct dlpack_versioned *self);
  uint64_t flags;
  dlpack_tensor tensor;
} dlpack_versioned;

static inline int dlpack_type_code(int dtype) {
  static const uint8_t codes[BOOL + 1] = {
      [WEFT_F16] = DLPACK_FLOAT, [WEFT_BF16] = DLPACK_BFLOAT,  [WEFT_F32] = DLPACK_FLOAT,
      [WEFT_F64] = DLPACK_FLOAT, [WEFT_CF32] = DLPACK_COMPLEX, [WEFT_CF64] = DLPACK_COMPLEX,
      [WEFT_I8] = DLPACK_INT,    [WEFT_U8] = DLPACK_UINT,      [WEFT_I16] = DLPACK_INT,
      [WEFT_U16] = DLPACK_UINT,  [WEFT_I32] = DLPACK_INT,      [WEFT_U32] = DLPACK_UINT,
      [WEFT_I64] = DLPACK_INT,   [WEFT_U64] = DLPACK_UINT,     [BOOL] = DLPACK_BOOL};
  return codes[dtype];
}

#endif
