#ifndef WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_REFUSAL_H
#define WEFT_UNIT_TEST_BACKENDS_HOST_GENERATOR_REFUSAL_H

#include <stdbool.h>

/* From now on the kernel refuses this process, and the programs that it runs, any mprotect() that
   asks for all of `protections`. With PROT_EXEC, that is what a hardened service meets. Returns
   false if the filter cannot be set. */
bool refuse_protections(unsigned protections);

#endif
