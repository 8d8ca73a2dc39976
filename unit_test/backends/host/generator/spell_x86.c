/* In AT&T's syntax, whose destination comes last. */
#include "backends/host/generator/spelling.h"

static const char *const integers[] = {"rdi", "rsi", "rdx", "rcx", "r8",  "r11", "rax", "r9",
                                       "r10", "rbx", "rbp", "r12", "r13", "r14", "r15"};

static words vector(int width, int number) {
  return printed("%%%cmm%d", width <= 16 ? 'x' : width == 32 ? 'y' : 'z', number);
}

static words memory(const weft_instruction *in, long start) {
  const char *base = in->base == R_CONSTANTS ? "" : integers[in->base];
  if (in->base == R_CONSTANTS) return printed("@0x%lx", start + in->offset);
  if (in->offset == 0 && strcmp(base, "rbp") != 0 && strcmp(base, "r13") != 0)
    return printed("(%%%s)", base);
  return printed("%s0x%lx(%%%s)", in->offset < 0 ? "-" : "", abs_i64(in->offset), base);
}

static words low_word(const char *integer) {
  return integer[1] > '9' ? printed("%%e%s", integer + 1) : printed("%%%sd", integer);
}

static words spell_integer(const weft_instruction *in, long start) {
  static const char *const levels[] = {
      [WEFT_ONCE_ONLY] = "nta", [WEFT_LEVEL1] = "t0", [WEFT_LEVEL2] = "t1"};
  const char *to = integers[in->to];
  const words at = memory(in, start);
  const long n = in->number;
  switch (in->operation) {
    case OP_ENTER:
      return printed(
          "endbr64%s%s",
          n & USES_SPARES ? "; push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15"
                          : "",
          n & USES_MERGES ? "; mov $0xaaaa,%eax; kmovw %eax,%k1; mov $0xcccc,%eax; kmovw %eax,%k2; "
                            "mov $0xf0f0,%eax; kmovw %eax,%k3; mov $0xff00,%eax; kmovw %eax,%k4"
                          : "");
    case OP_LEAVE:
      return printed(
          "%s%svzeroupper; xor %%eax,%%eax; ret", n & USES_STREAMS ? "sfence; " : "",
          n & USES_SPARES ? "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; " : "");
    case OP_SET:
      return printed("mov $0x%lx,%s", n, low_word(to).text);
    case OP_OFFSET:
      return printed("lea %s,%%%s", at.text, to);
    case OP_FETCH:
      return printed("%s %s,%%%s", in->bytes == 8 ? "mov" : "movslq", at.text, to);
    case OP_PUT:
      return printed("mov %%%s,%s", to, at.text);
    case OP_INDEX:
      return printed("imul $0x%lx,%%%s,%%%s; add %%%s,%%%s", n, integers[in->y], to,
                     integers[in->x], to);
    case OP_LOOK_UP:
      return printed("movslq %.*s,%%%s,4),%%%s", (int)strlen(at.text) - 1, at.text, integers[in->y],
                     to);
    case OP_GO:
      return printed("jmp 0x%lx", start + in->target);
    case OP_GO_IF_LESS:
    case OP_GO_UNLESS_LESS:
      return printed("cmp %s,%s; %s 0x%lx", at.text, low_word(to).text,
                     in->operation == OP_GO_IF_LESS ? "jl" : "jge", start + in->target);
    case OP_PREFETCH:
      return printed("prefetch%s %s", levels[n], at.text);
    default:
      return printed("sub $0x%lx,%%%s; %s 0x%lx", n, to, in->operation == OP_SKIP ? "jl" : "jge",
                     start + in->target);
  }
}

/* The name of an instruction that moves 16 or 32 bytes of a longer register. */
static const char *part(int bytes, int width, int reg) {
  return bytes == 32 ? "f32x8" : width == 64 || reg >= 16 ? "f32x4" : "f128";
}

static words spell_load(const weft_instruction *in, const char *at, const char *to) {
  if (in->bytes == in->width) return printed("vmovups %s,%s", at, to);
  if (in->bytes >= 16)
    return printed("vbroadcast%s %s,%s", part(in->bytes, in->width, in->to), at, to);
  const char *of_8 = in->width == 16 ? "vpbroadcastq" : "vbroadcastsd";
  return printed("%s %s,%s",
                 in->bytes == 2   ? "vpbroadcastw"
                 : in->bytes == 4 ? "vbroadcastss"
                                  : of_8,
                 at, to);
}

static words spell_store(const weft_instruction *in, const char *at) {
  const long n = in->number;
  const int width = in->bytes < 16 ? 16 : n == 0 ? in->bytes : (n + 1) * in->bytes > 32 ? 64 : 32;
  const words x = vector(width, in->x);
  if (in->bytes == 2) return printed("vpextrw $0x%lx,%s,%s", n, x.text, at);
  if (in->bytes == 8)
    return printed("%s %s,%s", n == 0 ? "vmovlps" : n == 1 ? "vmovhps" : "?", x.text, at);
  if (n == 0) return printed("%s %s,%s", in->bytes == 4 ? "vmovss" : "vmovups", x.text, at);
  return printed("vextract%s $0x%lx,%s,%s", in->bytes == 4 ? "ps" : part(in->bytes, width, in->x),
                 n, x.text, at);
}

words spell_x86(const weft_encoder *encoder, const weft_instruction *in, long start) {
  static const char *const names[] = {
      [OP_ADD] = "vadd",      [OP_SUBTRACT_ADD] = "vaddsub", [OP_MULTIPLY] = "vmul",
      [OP_FMA] = "vfmadd231", [OP_PERMUTE] = "vpermps",      [OP_ADD_WORDS] = "vpaddd",
      [OP_XOR] = "vxorps",    [OP_SHIFT_LEFT] = "vpslld",    [OP_SHIFT_RIGHT] = "vpsrld"};
  const int width = in->width;
  const long n = in->number;
  const words at = memory(in, start), to = vector(width, in->to), x = vector(width, in->x),
              y = vector(width, in->y);
  const words half_to = vector(width / 2, in->to), half_x = vector(width / 2, in->x),
              all = printed("%s,%s,%s", y.text, x.text, to.text);
  switch (in->operation) {
    case OP_ZERO:
      return printed("vxorps %s,%s,%s", to.text, to.text, to.text);
    case OP_LOAD:
      return spell_load(in, at.text, to.text);
    case OP_INSERT:
      if (width == 16) return printed("vmovhps %s,%s,%s", at.text, to.text, to.text);
      return printed("vinsert%s $0x1,%s,%s,%s", part(width / 2, width, in->to), at.text, to.text,
                     to.text);
    case OP_STORE:
      return spell_store(in, at.text);
    case OP_STREAM:
      return printed("vmovntps %s,%s", x.text, at.text);
    case OP_EXTRACT:
      return printed("vextract%s $0x%lx,%s,%%xmm%d", part(16, width, in->x | in->to), n, x.text,
                     in->to);
    case OP_MERGE:
      if (encoder->vector_bytes == 64)
        return printed("vblendmps %s{%%k%d}", all.text, __builtin_ctz(in->bytes) - 1);
      return printed("vblendps $0x%s,%s",
                     in->bytes == 4   ? "aa"
                     : in->bytes == 8 ? "cc"
                                      : "f0",
                     all.text);
    case OP_SHUFFLE:
      return printed("vshufps $0x%lx,%s", n, all.text);
    case OP_ADD:
    case OP_SUBTRACT_ADD:
    case OP_MULTIPLY:
    case OP_FMA:
      return printed("%sp%c %s%s,%s,%s", names[in->operation], in->bytes == 4 ? 's' : 'd',
                     in->y == IN_MEMORY ? at.text : y.text,
                     n ? printed("{1to%d}", width / in->bytes).text : "", x.text, to.text);
    case OP_PERMUTE:
    case OP_ADD_WORDS:
    case OP_XOR:
      return printed("%s %s", names[in->operation], all.text);
    case OP_WIDEN_F16:
      return printed("vcvtph2ps %s,%s", half_x.text, to.text);
    case OP_WIDEN_BF16:
      return printed("vpmovzxwd %s,%s; vpslld $0x10,%s,%s", half_x.text, to.text, to.text, to.text);
    case OP_ROUND_F16:
      return printed("vcvtps2ph $0x0,%s,%s", x.text, half_to.text);
    case OP_PACK:
      if (encoder->vector_bytes == 64) return printed("vpmovdw %s,%s", x.text, half_to.text);
      return printed("vpackusdw %s,%s,%s%s", x.text, x.text, to.text,
                     width == 32 ? printed("; vpermq $0x8,%s,%s", to.text, to.text).text : "");
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
      return printed("%s $0x%lx,%s,%s", names[in->operation], n, x.text, to.text);
    default:
      return spell_integer(in, start);
  }
}

/* An address from the instruction's own becomes @ and the address that objdump works out. */
words read_x86(const words *lines, int count) {
  words all = {""};
  for (int i = 0; i < count; i++) {
    words line = lines[i];
    const char *text = lines[i].text, *relative = strstr(text, "(%rip)"),
               *target = strstr(text, " # ");
    if (relative && target) {
      relative += strlen("(%rip)");
      line = printed("%.*s @%s%.*s", (int)strcspn(text, " "), text, target + 3,
                     (int)(target - relative), relative);
    }
    all = printed("%s%s%s", all.text, i ? "; " : "", line.text);
  }
  return all;
}
