/* The exported names, for each of the four types. all_names.inc explains the macros that this file
   defines. */
#include "bindings/cblas/level1.h"
#include "bindings/cblas/neighbours.h"

#define VECTOR(x, increment) ((weft_cblas_vector){x, increment})

#define LETTER "S"
#define PREFIX s
#define DTYPE WEFT_F32
#define PART float
#include "bindings/cblas/all_names.inc"

#define LETTER "D"
#define PREFIX d
#define DTYPE WEFT_F64
#define PART double
#include "bindings/cblas/all_names.inc"

#define LETTER "C"
#define PREFIX c
#define DTYPE WEFT_CF32
#define PART float
#define PART_PREFIX s
#include "bindings/cblas/all_names.inc"

#define LETTER "Z"
#define PREFIX z
#define DTYPE WEFT_CF64
#define PART double
#define PART_PREFIX d
#include "bindings/cblas/all_names.inc"
