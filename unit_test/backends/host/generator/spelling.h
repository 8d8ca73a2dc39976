/* What objdump must say of each operation. Instructions are joined by "; ", with single spaces. */
#ifndef WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_SPELLING_H
#define WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_SPELLING_H

#include "backends/host/gemm/generator/encoder.h"

typedef struct {
  char text[400];
} words;

__attribute__((format(printf, 1, 2))) words printed(const char *format, ...);

/* `start` is the address of the kernel that the operation is in. */
words spell_x86(const weft_encoder *encoder, const weft_instruction *in, long start);
words spell_neon(const weft_encoder *encoder, const weft_instruction *in, long start);

/* Each takes the instructions of one operation as objdump has them, and leaves out what an encoder
   is free to choose, such as how it reaches an address. */
words read_x86(const words *lines, int count);
words read_neon(const words *lines, int count);

#endif
