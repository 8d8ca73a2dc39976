/* Without objdump's aliases. An address is written as [register+offset] however it was made, and
   a rearrangement as the words that it leaves in its destination. */
#include <stdlib.h>

#include "backends/host/generator/spelling.h"

enum { SCRATCH = 16, SCRATCH_VECTOR = 31, NO_REGISTER = -1 };

static words address(int base, long offset) { return printed("[x%d%+ld]", base, offset); }

static words rearranged(int to, const int *from) {
  return printed("v%d = %d.%d %d.%d %d.%d %d.%d", to, from[0] / 4, from[0] % 4, from[1] / 4,
                 from[1] % 4, from[2] / 4, from[2] % 4, from[3] / 4, from[3] % 4);
}

static words callers_vectors(const char *op) {
  return printed(
      "%s d8, d9, [sp]; %s d10, d11, [sp, #16]; %s d12, d13, [sp, #32]; %s d14, d15, [sp, #48]", op,
      op, op, op);
}

words spell_neon(const weft_encoder *encoder, const weft_instruction *in, long start) {
  static const char *const levels[] = {
      [WEFT_ONCE_ONLY] = "l1strm", [WEFT_LEVEL1] = "l1keep", [WEFT_LEVEL2] = "l2keep"};
  const int to = in->to, x = in->x, y = in->y, n = (int)in->number, bytes = in->bytes;
  const char size = "??h?s???d???????q"[bytes], *lanes = bytes == 2   ? "8h"
                                                         : bytes == 4 ? "4s"
                                                                      : "2d";
  const words at = in->base == R_CONSTANTS ? address(NO_REGISTER, start + in->offset)
                                           : address(in->base, in->offset);
  const words reals = printed("v%d.%s, v%d.%s, v%d.%s", to, lanes, x, lanes, y,
                              n ? printed("%c[0]", size).text : lanes);
  if (in->width > encoder->vector_bytes) return printed("a vector that is too long");
  switch (in->operation) {
    case OP_ENTER:
      return printed("hint #0x22; sub sp, sp, #0x40; %s", callers_vectors("stp").text);
    case OP_LEAVE:
      return printed("%s; add sp, sp, #0x40; x0 = [x-1+0]; ret", callers_vectors("ldp").text);
    case OP_SET:
      return printed("x%d = %s", to, address(NO_REGISTER, n).text);
    case OP_OFFSET:
      return printed("x%d = %s", to, at.text);
    case OP_FETCH:
      return printed("%s x%d, %s", bytes == 8 ? "ldr" : "ldrsw", to, at.text);
    case OP_PUT:
      return printed("str x%d, %s", to, at.text);
    case OP_INDEX:
      return printed("madd x%d, x%d, %d, x%d", to, y, n, x);
    case OP_LOOK_UP:
      return printed("ldrsw x%d, %s + 4 x%d", to, at.text, y);
    case OP_GO:
      return printed("b 0x%lx", start + in->target);
    case OP_GO_IF_LESS:
    case OP_GO_UNLESS_LESS:
      return printed("ldrsw x%d, %s; subs wzr, w%d, w%d; b.%s 0x%lx", SCRATCH, at.text, to, SCRATCH,
                     in->operation == OP_GO_IF_LESS ? "lt" : "ge", start + in->target);
    case OP_COUNT_DOWN:
    case OP_SKIP:
      return printed("subs x%d, x%d, #0x%x; b.%s 0x%lx", to, to, n,
                     in->operation == OP_SKIP ? "lt" : "ge", start + in->target);
    case OP_PREFETCH:
      return printed("prfm pld%s, %s", levels[n], at.text);
    case OP_ZERO:
      return printed("movi v%d.2d, #0x0", to);
    case OP_LOAD:
      return bytes == in->width ? printed("ldr %c%d, %s", size, to, at.text)
                                : printed("ld1r {v%d.%s}, %s", to, lanes, at.text);
    case OP_INSERT:
      return printed("ld1 {v%d.d}[1], %s", to, at.text);
    case OP_STORE:
      return n == 0 ? printed("str %c%d, %s", size, x, at.text)
                    : printed("st1 {v%d.%c}[%d], %s", x, size, n, at.text);
    case OP_MERGE:
      return rearranged(to, bytes == 4 ? (int[]){4 * x, 4 * y, 4 * x + 2, 4 * y + 2}
                                       : (int[]){4 * x, 4 * x + 1, 4 * y, 4 * y + 1});
    case OP_SHUFFLE:
      return rearranged(to, (int[]){4 * x + (n & 3), 4 * x + (n >> 2 & 3), 4 * y + (n >> 4 & 3),
                                    4 * y + (n >> 6)});
    case OP_ADD:
    case OP_MULTIPLY:
    case OP_FMA:
      return printed("%s %s",
                     in->operation == OP_ADD   ? "fadd"
                     : in->operation == OP_FMA ? "fmla"
                                               : "fmul",
                     reals.text);
    case OP_WIDEN_F16:
      return printed("fcvtl v%d.4s, v%d.4h", to, x);
    case OP_WIDEN_BF16:
      return printed("shll v%d.4s, v%d.4h, #16", to, x);
    case OP_ROUND_F16:
    case OP_PACK:
      return printed("%s v%d.4h, v%d.4s", in->operation == OP_PACK ? "xtn" : "fcvtn", to, x);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
      return printed("%s v%d.4s, v%d.4s, #%d", in->operation == OP_SHIFT_LEFT ? "shl" : "ushr", to,
                     x, n);
    case OP_ADD_WORDS:
      return printed("add v%d.4s, v%d.4s, v%d.4s", to, x, y);
    case OP_XOR:
      return printed("eor v%d.16b, v%d.16b, v%d.16b", to, x, y);
    default:
      return printed("an operation that NEON lacks");
  }
}

/* What the scratch registers hold. */
typedef struct {
  int base;
  long offset;
  int words[4];
} scratch;

/* The numbers in an instruction's operands: registers, lanes and constants, but no arrangement. */
static void read_numbers(const char *text, long numbers[5]) {
  char *at = strchr(text, ' ');
  for (int i = 0; i < 5; i++) {
    while (at && *at &&
           (!strchr("-0123456789", *at) || at[-1] == '.' || (at[-2] == '.' && at[-1] == '1')))
      at++;
    numbers[i] = at && *at ? strtol(at, &at, 0) : 0;
  }
}

static bool is(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool read_rearrangement(const char *text, const long *n, scratch *held, words *result) {
  static const struct {
    const char *name, *arrangement;
    int words[4]; /* from 4 on, the second source's */
  } meanings[] = {{"zip1", ".2d", {0, 1, 4, 5}},  {"zip2", ".2d", {2, 3, 6, 7}},
                  {"uzp1", ".4s", {0, 2, 4, 6}},  {"uzp2", ".4s", {1, 3, 5, 7}},
                  {"trn1", ".4s", {0, 4, 2, 6}},  {"trn2", ".4s", {1, 5, 3, 7}},
                  {"trn1", ".2d", {0, 1, 4, 5}},  {"ext", "#8", {2, 3, 4, 5}},
                  {"rev64", ".4s", {1, 0, 3, 2}}, {"dup", ".4s", {0, 0, 0, 0}}};
  for (int m = 0; m < WEFT_COUNT_OF(meanings); m++) {
    if (!is(text, meanings[m].name) || !strstr(text, meanings[m].arrangement)) continue;
    int from[4];
    for (int i = 0; i < 4; i++)
      from[i] = (int)(4 * n[1 + meanings[m].words[i] / 4] +
                      (is(text, "dup") ? n[2] : meanings[m].words[i] % 4));
    return *result = rearranged((int)n[0], from), true;
  }
  if (is(text, "ins v31.s"))
    return held->words[n[1]] = (int)(4 * n[2] + n[3]), *result = (words){""}, true;
  if (!is(text, "orr") || n[1] != SCRATCH_VECTOR || n[2] != SCRATCH_VECTOR) return false;
  return *result = rearranged((int)n[0], held->words), true;
}

static words read_line(const char *text, scratch *held) {
  long n[5];
  words result;
  read_numbers(text, n);
  if (read_rearrangement(text, n, held, &result)) return result;
  if (strcmp(text, "ret x30") == 0) return printed("ret"); /* as some versions put it */
  if (is(text, "mov") && !is(text, "movi")) {
    held->base = NO_REGISTER;
    held->offset = text[3] == 'z'   ? n[1]
                   : text[3] == 'n' ? ~n[1]
                                    : (held->offset & ~(0xFFFFL << n[2])) | n[1] << n[2];
  } else if (is(text, "adr")) {
    held->base = NO_REGISTER, held->offset = n[1];
  } else if (is(text, "add x") || is(text, "sub x")) {
    held->base = (int)n[1];
    if (strchr(text, '#') || n[2] != SCRATCH) held->offset = text[0] == 'a' ? n[2] : -n[2];
  } else if (is(text, "madd") && n[2] == SCRATCH) {
    return printed("madd x%ld, x%ld, %ld, x%ld", n[0], n[1], held->offset, n[3]);
  } else if (is(text, "ldrsw") && strstr(text, ", lsl #2]")) {
    return printed(
        "ldrsw x%ld, %s + 4 x%ld", n[0],
        (n[1] == SCRATCH ? address(held->base, held->offset) : address((int)n[1], 0)).text, n[2]);
  } else if (strstr(text, "[x")) {
    const char *at = strstr(text, "[x"), *unscaled = memchr(text, 'u', strcspn(text, " "));
    const int before = (int)((unscaled ? unscaled : at) - text),
              after = unscaled ? (int)(at - unscaled) - 1 : 0;
    read_numbers(at - 1, n);
    const words reached =
        n[0] == SCRATCH ? address(held->base, held->offset + n[1]) : address((int)n[0], n[1]);
    return printed("%.*s%.*s%s", before, text, after, text + before + 1, reached.text);
  } else {
    return printed("%.*s", (int)(strstr(text, " //") ? strstr(text, " //") - text : 99), text);
  }
  return n[0] == SCRATCH ? (words){""}
                         : printed("x%ld = %s", n[0], address(held->base, held->offset).text);
}

words read_neon(const words *lines, int count) {
  words all = {""};
  scratch held = {0};
  for (int i = 0; i < count; i++) {
    const words line = read_line(lines[i].text, &held);
    all = printed("%s%s%s", all.text, all.text[0] && line.text[0] ? "; " : "", line.text);
  }
  return all;
}
