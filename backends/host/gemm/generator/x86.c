/* The encoders for AVX2 and AVX-512, for the System V calling convention. The formats and opcodes
   are those of Intel's Software Developer's Manual, volume 2. */
#include "backends/host/gemm/generator/encoder.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
static const uint8_t integers[R_CONSTANTS + 1] = {RDI, RSI, RDX, RCX, R8,  R11, RAX, R9,
                                                  R10, RBX, RBP, R12, R13, R14, R15};

/* An opcode's byte, and these. */
enum {
  MAP_0F = 1 << 8,
  MAP_0F38 = 2 << 8,
  MAP_0F3A = 3 << 8,
  P66 = 1 << 10,
  PF3 = 2 << 10,
  PF2 = 3 << 10,
  W1 = 1 << 12,
  W1_IF_EVEX = 1 << 13,
  ONLY_EVEX = 1 << 14,
  BROADCAST = 1 << 15,
  MASK_SHIFT = 16 /* of a mask register's number */
};

/* What the ModRM byte's last field names: a register, or `bytes` of an instruction's memory. */
typedef struct {
  int number, bytes;
  const weft_instruction *memory;
} place;

static place in_register(int number) { return (place){.number = number}; }
static place in_memory(const weft_instruction *in, int bytes) {
  return (place){integers[in->base], bytes, in};
}

/* A one-byte displacement counts in units of `scale`. No immediate follows a constant's address. */
static int64_t address(weft_machine_code *out, int reg, place at, int scale) {
  const int fields = (reg & 7) << 3 | (at.number & 7);
  if (!at.memory) return weft_append(out, 0xC0 | fields, 1);
  const int64_t offset = at.memory->offset, units = offset / scale;
  if (at.memory->base == R_CONSTANTS) {
    weft_append(out, fields | RBP, 1);
    return weft_append(out, offset - out->size - 4, 4);
  }
  const bool is_short = units * scale == offset && units == (int8_t)units;
  const int mode = offset == 0 && (at.number & 7) != RBP ? 0 : is_short ? 1 : 2;
  weft_append(out, mode << 6 | fields, 1);
  if ((at.number & 7) == RSP) weft_append(out, 0x24, 1);
  return weft_append(out, is_short ? units : offset, mode * mode);
}

static int64_t integer(weft_machine_code *out, int opcode, int reg, place at) {
  weft_append(out, 0x48 | reg >> 3 << 2 | at.number >> 3, 1);
  weft_append(out, opcode, 1);
  return address(out, reg, at, 1);
}

/* In the shortest of the three formats that can hold it. `other` is 0 where there is none. */
static int64_t vector(weft_machine_code *out, int opcode, int width, int reg, int other, place at) {
  const int map = opcode >> 8 & 3, mask = opcode >> MASK_SHIFT;
  const int high_bits = (~reg & 8) << 4 | (~at.number & 24) << 2;
  const int sources = (~other & 15) << 3 | (opcode >> 10 & 3);
  const bool is_evex =
      width == 64 || (reg | other | at.number) >= 16 || opcode & (ONLY_EVEX | BROADCAST) || mask;
  if (is_evex) {
    weft_append(out, 0x62 | (high_bits | (~reg & 16) | map) << 8, 2);
    weft_append(out, (opcode & (W1 | W1_IF_EVEX) ? 0x80 : 0) | sources | 4, 1);
    weft_append(out, width / 32 << 5 | (opcode & BROADCAST ? 16 : 0) | (~other & 16) >> 1 | mask,
                1);
  } else if (map == 1 && at.number < 8) {
    weft_append(out, 0xC5 | ((high_bits & 0x80) | sources | width / 32 << 2) << 8, 2);
  } else {
    weft_append(out, 0xC4 | (high_bits | map) << 8, 2);
    weft_append(out, (opcode & W1 ? 0x80 : 0) | sources | width / 32 << 2, 1);
  }
  weft_append(out, opcode, 1);
  return address(out, reg, at, is_evex && at.memory ? at.bytes : 1);
}

static int64_t with_byte(weft_machine_code *out, int opcode, int width, int reg, int other,
                         place at, int64_t byte) {
  vector(out, opcode, width, reg, other, at);
  return weft_append(out, byte, 1);
}

/* For an opcode that has a register's number in it. */
static void one_register(weft_machine_code *out, int opcode, int reg) {
  if (reg >= R8) weft_append(out, 0x41, 1);
  weft_append(out, opcode | (reg & 7), 1);
}

/* The words that a merge of 4, 8, 16 or 32 bytes takes from y. AVX-512 holds them in k1 to k4. */
static const int merged_words[] = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};

static int64_t enter(weft_machine_code *out, int64_t uses) {
  weft_append(out, 0xFA1E0FF3, 4); /* endbr64 */
  for (int r = R_SPARE; uses & USES_SPARES && r < R_CONSTANTS; r++)
    one_register(out, 0x50, integers[r]); /* push */
  for (int k = 1; uses & USES_MERGES && k <= 4; k++) {
    one_register(out, 0xB8, RAX); /* mov */
    weft_append(out, merged_words[k - 1], 4);
    vector(out, MAP_0F | 0x92, 16, k, 0, in_register(RAX)); /* kmovw */
  }
  return out->size;
}

static int64_t leave(weft_machine_code *out, int64_t uses) {
  if (uses & USES_STREAMS) weft_append(out, 0xF8AE0F, 3); /* sfence */
  for (int r = R_CONSTANTS - 1; uses & USES_SPARES && r >= R_SPARE; r--)
    one_register(out, 0x58, integers[r]);     /* pop */
  return weft_append(out, 0xC3C03177F8C5, 6); /* vzeroupper; xor eax, eax; ret */
}

/* movsxd, with a SIB byte that scales the index by 4. */
static int64_t look_up(weft_machine_code *out, const weft_instruction *in) {
  const int to = integers[in->to], index = integers[in->y], base = integers[in->base];
  const int mode = in->offset == 0 && (base & 7) != RBP ? 0
                   : in->offset == (int8_t)in->offset   ? 1
                                                        : 2;
  weft_append(out, 0x6348 | to >> 3 << 2 | index >> 3 << 1 | base >> 3, 2);
  weft_append(out, mode << 6 | (to & 7) << 3 | RSP, 1);
  weft_append(out, 0x80 | (index & 7) << 3 | (base & 7), 1);
  return weft_append(out, in->offset, mode * mode);
}

/* jmp, jl or jge. Each is as long wherever it goes. */
static int64_t jump(weft_machine_code *out, const weft_instruction *in) {
  const bool if_less = in->operation == OP_SKIP || in->operation == OP_GO_IF_LESS;
  if (in->operation == OP_GO) weft_append(out, 0xE9, 1);
  if (in->operation != OP_GO) weft_append(out, if_less ? 0x8C0F : 0x8D0F, 2);
  return weft_append(out, in->target - out->size - 4, 4);
}

static int64_t encode_integer(weft_machine_code *out, const weft_instruction *in) {
  const int to = integers[in->to];
  switch (in->operation) {
    case OP_SET:
      one_register(out, 0xB8, to);
      return weft_append(out, in->number, 4);
    case OP_OFFSET: /* lea */
      return integer(out, 0x8D, to, in_memory(in, 8));
    case OP_FETCH: /* mov, movsxd */
      return integer(out, in->bytes == 8 ? 0x8B : 0x63, to, in_memory(in, in->bytes));
    case OP_PUT: /* mov */
      return integer(out, 0x89, to, in_memory(in, 8));
    case OP_LOOK_UP:
      return look_up(out, in);
    case OP_GO:
      return jump(out, in);
    case OP_GO_IF_LESS: /* cmp */
    case OP_GO_UNLESS_LESS:
      if (to >= R8 || integers[in->base] >= R8)
        weft_append(out, 0x40 | to >> 3 << 2 | integers[in->base] >> 3, 1);
      weft_append(out, 0x3B, 1);
      address(out, to, in_memory(in, 4), 1);
      return jump(out, in);
    case OP_INDEX: /* imul; add */
      integer(out, 0x69, to, in_register(integers[in->y]));
      weft_append(out, in->number, 4);
      return integer(out, 0x03, to, in_register(integers[in->x]));
    case OP_PREFETCH:
      if (integers[in->base] >= R8) weft_append(out, 0x41, 1);
      weft_append(out, 0x180F, 2);
      return address(out, (int)in->number, in_memory(in, 1), 1);
    default: /* sub */
      integer(out, in->number < 128 ? 0x83 : 0x81, 5, in_register(to));
      weft_append(out, in->number, in->number < 128 ? 1 : 4);
      return jump(out, in);
  }
}

static int load_opcode(int bytes, int width) {
  if (bytes == width) return MAP_0F | 0x10;                                 /* vmovups */
  if (bytes == 8 && width == 16) return P66 | MAP_0F38 | W1_IF_EVEX | 0x59; /* vpbroadcastq */
  if (bytes == 2) return P66 | MAP_0F38 | 0x79;                             /* vpbroadcastw */
  /* vbroadcastss, sd, f128 or f32x4, and f32x8 */
  return P66 | MAP_0F38 | (bytes == 8 ? W1_IF_EVEX : 0) | (0x18 + __builtin_ctz(bytes / 4));
}

static int64_t store(weft_machine_code *out, const weft_instruction *in) {
  const place at = in_memory(in, in->bytes);
  const int part = (int)in->number;
  if (in->bytes == 8) /* vmovhps, vmovlps */
    return vector(out, MAP_0F | (part ? 0x17 : 0x13), 16, in->x, 0, at);
  if (part == 0 && in->bytes > 2) /* vmovss, vmovups */
    return vector(out, (in->bytes == 4 ? PF3 : 0) | MAP_0F | 0x11, in->bytes, in->x, 0, at);
  /* vpextrw, vextractps, vextractf128 or f32x4, and vextractf32x8 */
  const int opcode = in->bytes == 2 ? 0x15 : 0x17 + in->bytes / 16 * 2;
  const int width = in->bytes < 16 ? 16 : in->bytes * part < 32 ? 32 : 64;
  return with_byte(out, P66 | MAP_0F3A | opcode, width, in->x, 0, at, part);
}

static int64_t compute(weft_machine_code *out, const weft_instruction *in) {
  int opcode = MAP_0F | (in->operation == OP_ADD ? 0x58 : 0x59);
  if (in->bytes == 8) opcode |= P66 | W1_IF_EVEX;
  if (in->operation == OP_FMA) opcode = P66 | MAP_0F38 | (in->bytes == 8 ? W1 : 0) | 0xB8;
  const place y =
      in->y == IN_MEMORY ? in_memory(in, in->number ? in->bytes : in->width) : in_register(in->y);
  return vector(out, opcode | (in->number ? BROADCAST : 0), in->width, in->to, in->x, y);
}

static int64_t encode(weft_machine_code *out, const weft_instruction *in, bool has_masks) {
  const int width = in->width, to = in->to, x = in->x;
  const place from_x = in_register(x), from_y = in_register(in->y), into = in_register(to);
  switch (in->operation) {
    case OP_ENTER:
      return enter(out, in->number);
    case OP_LEAVE:
      return leave(out, in->number);
    case OP_ZERO: /* vxorps */
      return vector(out, MAP_0F | 0x57, 16, to, to, into);
    case OP_LOAD:
      return vector(out, load_opcode(in->bytes, width), width, to, 0, in_memory(in, in->bytes));
    case OP_INSERT: /* vmovhps, vinsertf128 or f32x4, and vinsertf32x8 */
      if (width == 16) return vector(out, MAP_0F | 0x16, 16, to, to, in_memory(in, 8));
      return with_byte(out, P66 | MAP_0F3A | (width == 32 ? 0x18 : 0x1A), width, to, to,
                       in_memory(in, width / 2), 1);
    case OP_STORE:
      return store(out, in);
    case OP_STREAM: /* vmovntps */
      return vector(out, MAP_0F | 0x2B, width, x, 0, in_memory(in, width));
    case OP_EXTRACT: /* vextractf128 or f32x4 */
      return with_byte(out, P66 | MAP_0F3A | 0x19, width, x, 0, into, in->number);
    case OP_MERGE: { /* vblendmps, vblendps */
      const int size = __builtin_ctz(in->bytes / 4), mask = (size + 1) << MASK_SHIFT;
      if (has_masks) return vector(out, P66 | MAP_0F38 | mask | 0x65, width, to, x, from_y);
      return with_byte(out, P66 | MAP_0F3A | 0x0C, width, to, x, from_y, merged_words[size]);
    }
    case OP_SHUFFLE: /* vshufps */
      return with_byte(out, MAP_0F | 0xC6, width, to, x, from_y, in->number);
    case OP_PERMUTE: /* vpermps */
      return vector(out, P66 | MAP_0F38 | 0x16, width, to, x, from_y);
    case OP_ADD:
    case OP_MULTIPLY:
    case OP_FMA:
      return compute(out, in);
    case OP_SUBTRACT_ADD: /* vaddsubpd, vaddsubps */
      return vector(out, (in->bytes == 8 ? P66 : PF2) | MAP_0F | 0xD0, width, to, x, from_y);
    case OP_XOR: /* vxorps */
      return vector(out, MAP_0F | 0x57, width, to, x, from_y);
    case OP_WIDEN_F16: /* vcvtph2ps */
      return vector(out, P66 | MAP_0F38 | 0x13, width, to, 0, from_x);
    case OP_WIDEN_BF16: /* vpmovzxwd; vpslld */
      vector(out, P66 | MAP_0F38 | 0x33, width, to, 0, from_x);
      return with_byte(out, P66 | MAP_0F | 0x72, width, 6, to, into, 16);
    case OP_ROUND_F16: /* vcvtps2ph */
      return with_byte(out, P66 | MAP_0F3A | 0x1D, width, x, 0, into, 0);
    case OP_PACK: /* vpmovdw; or vpackusdw, which works within pieces, and vpermq */
      if (has_masks) return vector(out, PF3 | MAP_0F38 | ONLY_EVEX | 0x33, width, x, 0, into);
      vector(out, P66 | MAP_0F38 | 0x2B, width, to, x, from_x);
      return width == 16 ? out->size : with_byte(out, P66 | MAP_0F3A | W1, width, to, 0, into, 8);
    case OP_SHIFT_LEFT: /* vpslld, vpsrld */
    case OP_SHIFT_RIGHT:
      return with_byte(out, P66 | MAP_0F | 0x72, width, in->operation == OP_SHIFT_LEFT ? 6 : 2, to,
                       from_x, in->number);
    case OP_ADD_WORDS: /* vpaddd */
      return vector(out, P66 | MAP_0F | 0xFE, width, to, x, from_y);
    default:
      return encode_integer(out, in);
  }
}

static int64_t encode_avx2(weft_machine_code *out, const weft_instruction *in) {
  return encode(out, in, false);
}

static int64_t encode_avx512(weft_machine_code *out, const weft_instruction *in) {
  return encode(out, in, true);
}

const weft_encoder weft_encoder_avx2 = {32,
                                        16,
                                        .reads_memory = true,
                                        .has_streams = true,
                                        .subtracts_and_adds = true,
                                        .encode = encode_avx2};
const weft_encoder weft_encoder_avx512 = {64,
                                          32,
                                          .reads_memory = true,
                                          .broadcasts_memory = true,
                                          .prepares_merges = true,
                                          .has_streams = true,
                                          .encode = encode_avx512};
