/* The operations that kernels are generated from. An encoder turns each into one instruction set's
   machine code. A word is 4 bytes, and a piece is 16. */
#ifndef WEFT_BACKENDS_HOST_GEMM_GENERATOR_ENCODER_H
#define WEFT_BACKENDS_HOST_GEMM_GENERATOR_ENCODER_H

#include <string.h>

#include "core/support.h"

/* Integer registers. The first five hold the arguments of a weft_gemm_code. */
enum {
  R_EPILOGUE,
  R_A,
  R_B,
  R_C,
  R_COUNT,
  R_PACKED,
  R_LOOP,                   /* three, by depth */
  R_SPARE = R_LOOP + 3,     /* six, which need USES_SPARES */
  R_CONSTANTS = R_SPARE + 6 /* not a register: the address of the kernel's first instruction */
};

/* The names below are a weft_instruction's fields. "Memory" is at base + offset. */
typedef enum {
  OP_ENTER,      /* `number` has the USES_ flags */
  OP_LEAVE,      /* likewise; returns WEFT_OK */
  OP_SET,        /* to = number, which is not negative */
  OP_OFFSET,     /* to = base + offset */
  OP_FETCH,      /* to = the signed integer of `bytes` in memory */
  OP_PUT,        /* 8 bytes of memory = to */
  OP_LOOK_UP,    /* to = word y of memory, as a signed integer */
  OP_INDEX,      /* to = x + y * number, where `to` is not x */
  OP_GO,         /* to `target` in the code */
  OP_COUNT_DOWN, /* to -= number; then goes unless `to` is negative */
  OP_SKIP,       /* the same, but it goes if `to` is negative */
  OP_GO_IF_LESS, /* if `to` is less than the word in memory, as signed 32-bit integers */
  OP_GO_UNLESS_LESS,
  OP_PREFETCH, /* `number` is a weft_cache_level */

  /* From here on, to, x and y are vector registers, of which `width` bytes count. */
  OP_ZERO,
  OP_LOAD,    /* `bytes` of memory, repeated */
  OP_INSERT,  /* the upper half of `to` becomes memory */
  OP_STORE,   /* part `number` of x, in parts of `bytes`; small parts lie in the first piece */
  OP_STREAM,  /* all of x, to aligned memory and past the caches */
  OP_EXTRACT, /* to = piece `number` of x */
  OP_MERGE,   /* `bytes` from x and from y in turn; each repeats itself every `bytes` */
  OP_SHUFFLE, /* in each piece, two words of x then two of y; `number` has two bits for each */
  OP_PERMUTE, /* word i is the word of y that word i of x names; not for a single piece */

  /* On reals of `bytes`. y may be IN_MEMORY. If `number` is 1, y is one real for all lanes. */
  OP_ADD,
  OP_SUBTRACT_ADD, /* x - y in the even lanes, and x + y in the odd */
  OP_MULTIPLY,
  OP_FMA, /* to += x * y */

  OP_WIDEN_F16, /* from the lower half of x */
  OP_WIDEN_BF16,
  OP_ROUND_F16,  /* into the lower half of `to`. The rounding mode must be to nearest */
  OP_PACK,       /* likewise, from words under 2^16 */
  OP_SHIFT_LEFT, /* each word of x, by `number` */
  OP_SHIFT_RIGHT,
  OP_ADD_WORDS,
  OP_XOR
} weft_operation;

enum { USES_SPARES = 1, USES_MERGES = 2, USES_STREAMS = 4 };
enum { IN_MEMORY = -1 };
typedef enum { WEFT_ONCE_ONLY, WEFT_LEVEL1, WEFT_LEVEL2 } weft_cache_level;

/* An offset or number is less than 2^31 in size. */
typedef struct {
  weft_operation operation;
  int width, to, x, y, bytes, base;
  int64_t offset, number, target;
} weft_instruction;

enum { WEFT_LONGEST_OPERATION = 64 }; /* bytes */

/* There is always room for one more operation. What writes to it returns its new size. */
typedef struct {
  uint8_t *bytes;
  int64_t size;
} weft_machine_code;

static inline int64_t weft_append(weft_machine_code *out, int64_t value, int bytes) {
  memcpy(out->bytes + out->size, &value, (size_t)bytes);
  return out->size += bytes;
}

typedef struct {
  int vector_bytes, registers;
  bool reads_memory;                    /* arithmetic can take y from memory */
  bool broadcasts_memory;               /* also if y is one real */
  bool broadcasts_lanes;                /* an FMA can take one real from the start of a register */
  bool prepares_merges;                 /* OP_MERGE needs USES_MERGES */
  bool has_streams, subtracts_and_adds; /* whether it has those operations */
  int64_t (*encode)(weft_machine_code *out, const weft_instruction *in);
} weft_encoder;

extern const weft_encoder weft_encoder_avx2, weft_encoder_avx512, weft_encoder_neon;

#endif
