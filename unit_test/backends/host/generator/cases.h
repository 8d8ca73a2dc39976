/* Random descriptors with operands to match, and every variant that the generator offers them. */
#ifndef WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_CASES_H
#define WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_CASES_H

#include "backends/host/gemm/generator/generator.h"
#include "support/operand.h"

typedef struct {
  weft_descriptor of; /* without its vector_bytes */
  weft_view a, b, c;  /* batches, each against a page that faults */
  int64_t terms;      /* with indices: each row may have up to its share of these */
} random_case;

random_case make_random_case(void);

/* All the tilings, and the prefetches of one of them. */
int list_variants(const weft_encoder *encoder, const weft_descriptor *d,
                  weft_variant list[2 * WEFT_MOST_VARIANTS]);

/* The text stands until the next call. */
const char *case_text(const weft_descriptor *d, const weft_variant *v);

#endif
