/* The encoder for 64-bit Arm. The formats and opcodes are those of the Arm Architecture Reference
   Manual for A-profile. An integer register keeps its number from encoder.h. */
#include "backends/host/gemm/generator/encoder.h"

enum { SCRATCH = 16, STACK = 31, ZERO = 31, SCRATCH_VECTOR = 31 };

/* Most instructions have their registers in these three fields. */
static int64_t put(weft_machine_code *out, int64_t opcode, int to, int x, int y) {
  return weft_append(out, opcode | y << 16 | x << 5 | to, 4);
}

static int64_t set(weft_machine_code *out, int to, int64_t number) {
  const int64_t low = (number < 0 ? ~number : number) & 0xFFFF;
  put(out, (number < 0 ? 0x92800000 : 0xD2800000) | low << 5, to, 0, 0); /* movn, movz */
  if (number >= -0x10000 && number <= 0xFFFF) return out->size;
  return put(out, 0xF2A00000 | (number >> 16 & 0xFFFF) << 5, to, 0, 0); /* movk */
}

static int64_t offset(weft_machine_code *out, int to, int base, int64_t bytes) {
  if (base == R_CONSTANTS) /* adr */
    return put(out, 0x10000000 | ((bytes - out->size) >> 2 & 0x7FFFF) << 5, to, 0, 0);
  if (abs_i64(bytes) < 4096) /* sub, add */
    return put(out, (bytes < 0 ? 0xD1000000 : 0x91000000) | abs_i64(bytes) << 10, to, base, 0);
  set(out, SCRATCH, bytes);
  return put(out, 0x8B000000, to, base, SCRATCH); /* add */
}

/* A register that holds the instruction's whole address. */
static int pointer(weft_machine_code *out, const weft_instruction *in) {
  if (in->offset == 0 && in->base != R_CONSTANTS) return in->base;
  offset(out, SCRATCH, in->base, in->offset);
  return SCRATCH;
}

/* `opcode` is that of the form with a signed offset of 9 bits. */
static int64_t transfer(weft_machine_code *out, int64_t opcode, int reg, int bytes,
                        const weft_instruction *in) {
  const int64_t scaled = opcode | 1 << 24, units = in->offset / bytes;
  const bool has_base = in->base != R_CONSTANTS;
  if (has_base && units * bytes == in->offset && units >= 0 && units < 4096)
    return put(out, scaled | units << 10, reg, in->base, 0);
  if (has_base && abs_i64(in->offset) < 256)
    return put(out, opcode | (in->offset & 0x1FF) << 12, reg, in->base, 0);
  return put(out, scaled, reg, pointer(out, in), 0);
}

/* The opcode of stur for the first `bytes` of a vector register. */
static int64_t store_of(int bytes) {
  return 0x3C000000 | (bytes == 16 ? 1 << 23 : (int64_t)__builtin_ctz(bytes) << 30);
}

static int64_t store(weft_machine_code *out, const weft_instruction *in) {
  if (in->number == 0) return transfer(out, store_of(in->bytes), in->x, in->bytes, in);
  const int64_t byte = in->number * in->bytes;
  const int size = in->bytes == 2 ? 0x4000 : in->bytes == 4 ? 0x8000 : 0x8400;
  const int64_t st1 = 0x0D000000 | size | byte / 8 << 30 | byte % 8 << 10;
  return put(out, st1, in->x, pointer(out, in), 0);
}

static int64_t shuffle(weft_machine_code *out, const weft_instruction *in) {
  static const struct {
    uint32_t words, opcode;
    bool has_one_source, reads_y;
  } forms[] = {{0x44, 0x4EC03800, false, true}, {0xEE, 0x4EC07800, false, true}, /* zip */
               {0x88, 0x4E801800, false, true}, {0xDD, 0x4E805800, false, true}, /* uzp */
               {0xA0, 0x4E802800, true, true},  {0xF5, 0x4E806800, true, true},  /* trn */
               {0x4E, 0x6E004000, false, true}, {0xB1, 0x4EA00800, true, false}, /* ext, rev64 */
               {0x00, 0x4E040400, true, false}, {0x55, 0x4E0C0400, true, false}, /* dup */
               {0xAA, 0x4E140400, true, false}, {0xFF, 0x4E1C0400, true, false}};
  for (int f = 0; f < WEFT_COUNT_OF(forms); f++) {
    if (forms[f].words == in->number && (!forms[f].has_one_source || in->x == in->y))
      return put(out, forms[f].opcode, in->to, in->x, forms[f].reads_y ? in->y : 0);
  }
  for (int word = 0; word < 4; word++) { /* ins */
    put(out, 0x6E040400 | word << 19 | (in->number >> 2 * word & 3) << 13, SCRATCH_VECTOR,
        word < 2 ? in->x : in->y, 0);
  }
  return put(out, 0x4EA01C00, in->to, SCRATCH_VECTOR, SCRATCH_VECTOR); /* mov */
}

/* The lower halves of v8 to v15 are the caller's. `opcode` is that of stp or ldp. */
static int64_t move_callers_vectors(weft_machine_code *out, int64_t opcode) {
  for (int v = 8; v < 16; v += 2) put(out, opcode | (v - 8) << 15 | (v + 1) << 10, v, STACK, 0);
  return out->size;
}

/* b.lt or b.ge */
static int64_t branch(weft_machine_code *out, const weft_instruction *in) {
  const bool if_less = in->operation == OP_SKIP || in->operation == OP_GO_IF_LESS;
  return put(out, 0x54000000 | ((in->target - out->size) >> 2 & 0x7FFFF) << 5, if_less ? 11 : 10, 0,
             0);
}

static int64_t encode(weft_machine_code *out, const weft_instruction *in) {
  const int to = in->to, x = in->x, y = in->y, doubles = (in->bytes == 8) << 22;
  switch (in->operation) {
    case OP_ENTER:
      weft_append(out, 0xD503245F, 4); /* bti c */
      offset(out, STACK, STACK, -64);
      return move_callers_vectors(out, 0x6D000000);
    case OP_LEAVE:
      move_callers_vectors(out, 0x6D400000);
      offset(out, STACK, STACK, 64);
      set(out, 0, 0);
      return weft_append(out, 0xD65F03C0, 4); /* ret */
    case OP_SET:
      return set(out, to, in->number);
    case OP_OFFSET:
      return offset(out, to, in->base, in->offset);
    case OP_FETCH: /* ldur, ldursw */
      return transfer(out, in->bytes == 8 ? 0xF8400000 : 0xB8800000, to, in->bytes, in);
    case OP_PUT: /* stur */
      return transfer(out, 0xF8000000, to, 8, in);
    case OP_LOOK_UP: /* ldrsw */
      return put(out, 0xB8A07800, to, pointer(out, in), y);
    case OP_INDEX:
      set(out, SCRATCH, in->number);
      return put(out, 0x9B000000 | x << 10, to, y, SCRATCH); /* madd */
    case OP_GO:                                              /* b */
      return put(out, 0x14000000 | ((in->target - out->size) >> 2 & 0x3FFFFFF), 0, 0, 0);
    case OP_COUNT_DOWN:
    case OP_SKIP: /* subs */
      put(out, 0xF1000000 | in->number << 10, to, to, 0);
      return branch(out, in);
    case OP_GO_IF_LESS:
    case OP_GO_UNLESS_LESS: /* ldursw; subs */
      transfer(out, 0xB8800000, SCRATCH, 4, in);
      put(out, 0x6B000000, ZERO, to, SCRATCH);
      return branch(out, in);
    case OP_PREFETCH: /* prfum, with pldl1keep, pldl1strm and pldl2keep numbered from 0 */
      return transfer(out, 0xF8800000, in->number == WEFT_LEVEL2 ? 2 : !in->number, 8, in);
    case OP_ZERO: /* movi */
      return put(out, 0x6F00E400, to, 0, 0);
    case OP_LOAD: /* ldur, ld1r */
      if (in->bytes == in->width)
        return transfer(out, store_of(in->bytes) | 1 << 22, to, in->bytes, in);
      return put(out, 0x4D40C000 | __builtin_ctz(in->bytes) << 10, to, pointer(out, in), 0);
    case OP_INSERT: /* ld1 */
      return put(out, 0x4D408400, to, pointer(out, in), 0);
    case OP_STORE:
      return store(out, in);
    case OP_MERGE: /* trn1 */
      return put(out, 0x4E802800 | doubles, to, x, y);
    case OP_SHUFFLE:
      return shuffle(out, in);
    case OP_ADD:
      return put(out, 0x4E20D400 | doubles, to, x, y);
    case OP_MULTIPLY:
      return put(out, 0x6E20DC00 | doubles, to, x, y);
    case OP_FMA:
      return put(out, (in->number ? 0x4F801000 : 0x4E20CC00) | doubles, to, x, y);
    case OP_WIDEN_F16: /* fcvtl */
      return put(out, 0x0E217800, to, x, 0);
    case OP_WIDEN_BF16: /* shll */
      return put(out, 0x2E613800, to, x, 0);
    case OP_ROUND_F16: /* fcvtn */
      return put(out, 0x0E216800, to, x, 0);
    case OP_PACK: /* xtn */
      return put(out, 0x0E612800, to, x, 0);
    case OP_SHIFT_LEFT: /* shl */
      return put(out, 0x4F205400, to, x, (int)in->number);
    case OP_SHIFT_RIGHT: /* ushr */
      return put(out, 0x6F200400, to, x, 32 - (int)in->number);
    case OP_ADD_WORDS:
      return put(out, 0x4EA08400, to, x, y);
    case OP_XOR: /* eor */
      return put(out, 0x6E201C00, to, x, y);
    default: /* never asked for, of an encoder with these properties and vectors of one piece */
      return INT64_MAX;
  }
}

const weft_encoder weft_encoder_neon = {16, SCRATCH_VECTOR, .broadcasts_lanes = true,
                                        .encode = encode};
