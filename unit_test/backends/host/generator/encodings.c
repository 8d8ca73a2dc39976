/* Every operation of many kernels, as objdump reads it. This needs no CPU that can run them. */
#include <stdio.h>
#include <unistd.h>

#include "backends/host/generator/cases.h"
#include "backends/host/generator/spelling.h"

enum { CASES = 500, MOST_OPERATIONS = 1 << 20, MOST_LINES = 16 /* of one operation */ };

words printed(const char *format, ...) {
  words made;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(made.text, sizeof made.text, format, arguments);
  va_end(arguments);
  return made;
}

typedef struct {
  weft_instruction in;
  long start, begin, end; /* its kernel's address, and its own */
} operation;

static const weft_encoder *real;
static operation operations[MOST_OPERATIONS];
static int count, kernels_first;
static long start = WEFT_CONSTANT_BYTES;

/* A kernel may be begun again, and a forward branch is written again once its target is known. */
static int64_t encode_and_note(weft_machine_code *out, const weft_instruction *in) {
  const long begin = start + out->size;
  if (out->size == 0) count = kernels_first;
  int i = count;
  while (i > kernels_first && operations[i - 1].begin >= begin) i--;
  assert_true(i < MOST_OPERATIONS);
  operations[i] = (operation){*in, start, begin, start + real->encode(out, in)};
  assert_in_range(operations[i].end - begin, 1, WEFT_LONGEST_OPERATION);
  count += i == count;
  return out->size;
}

static void write_kernels(FILE *file) {
  static weft_generated kernel;
  weft_encoder noting = *real;
  noting.encode = encode_and_note;
  count = kernels_first = 0, start = WEFT_CONSTANT_BYTES;
  for (int c = 0; c < CASES; c++) {
    const random_case x = make_random_case();
    weft_variant variants[2 * WEFT_MOST_VARIANTS];
    const int listed = list_variants(real, &x.of, variants);
    const weft_variant *v = &variants[c % 4 ? random_between(0, listed - 1) : listed - 1];
    if (!weft_generate(&noting, &x.of, v, &kernel)) continue;
    assert_int_equal(fwrite(kernel.code, (size_t)kernel.code_bytes, 1, file), 1);
    start += kernel.code_bytes, kernels_first = count;
  }
  count = kernels_first;
}

/* Returns the next instruction's address, or -1. Its text gets single spaces. */
static long read_instruction(FILE *listing, words *line) {
  for (char text[sizeof *line], *rest; fgets(text, sizeof text, listing);) {
    const long address = strtol(text, &rest, 16);
    if (rest[0] != ':' || rest[1] != '\t') continue;
    *line = (words){""};
    for (char *word = strtok(rest + 1, " \t\n"); word; word = strtok(NULL, " \t\n"))
      *line = printed("%s%s%s", line->text, line->text[0] ? " " : "", word);
    return address;
  }
  return -1;
}

/* `lacking` has a bit for each operation that the encoder is never given. */
static void check_encoder(const weft_encoder *encoder, const char *objdump,
                          __typeof__(spell_x86) *spell, __typeof__(read_x86) *read_lines,
                          unsigned lacking) {
  char path[] = "/tmp/weft-code-XXXXXX";
  FILE *file = fdopen(mkstemp(path), "w");
  assert_non_null(file);
  real = encoder;
  write_kernels(file);
  assert_int_equal(fclose(file), 0);
  const words command = printed("%s -D -z -b binary --no-show-raw-insn --adjust-vma=%d %s", objdump,
                                WEFT_CONSTANT_BYTES, path);
  FILE *listing = popen(command.text, "r"); /* NOLINT(cert-env33-c) */
  assert_non_null(listing);
  words lines[MOST_LINES + 1];
  long address = read_instruction(listing, lines);
  unlink(path);
  uint64_t seen = 0;
  for (const operation *op = operations; op < operations + count; op++) {
    int taken = 0;
    assert_int_equal(address, op->begin);
    while (taken < MOST_LINES && address >= 0 && address < op->end)
      address = read_instruction(listing, &lines[++taken]);
    const words found = read_lines(lines, taken), expected = spell(encoder, &op->in, op->start);
    if (strcmp(found.text, expected.text) != 0)
      FAIL("\"%s\" should be \"%s\"", found.text, expected.text);
    lines[0] = lines[taken];
    seen |= UINT64_C(1) << op->in.operation;
  }
  assert_int_equal(address, -1);
  assert_int_equal(pclose(listing), 0);
  assert_int_equal(seen ^ lacking, (UINT64_C(2) << OP_XOR) - 1);
}

#define X86 X86_OBJDUMP " -m i386:x86-64", spell_x86, read_x86

TEST(avx2_is_what_was_meant) { check_encoder(&weft_encoder_avx2, X86, 0); }
TEST(avx512_is_what_was_meant) { check_encoder(&weft_encoder_avx512, X86, 1U << OP_SUBTRACT_ADD); }

TEST(neon_is_what_was_meant) {
  check_encoder(&weft_encoder_neon, ARM_OBJDUMP " -m aarch64 -M no-aliases", spell_neon, read_neon,
                1U << OP_SUBTRACT_ADD | 1U << OP_STREAM | 1U << OP_EXTRACT | 1U << OP_PERMUTE);
}

RUN_TESTS(cmocka_unit_test(avx2_is_what_was_meant), cmocka_unit_test(avx512_is_what_was_meant),
          cmocka_unit_test(neon_is_what_was_meant))
