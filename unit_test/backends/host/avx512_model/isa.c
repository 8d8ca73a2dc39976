/* The library's own choice of instruction set, told that the CPU has them all. */
#define __builtin_cpu_supports(feature) ((feature)[0] != '\0') /* NOLINT(*reserved*) */
#include "backends/host/isa/isa.c"                                 /* NOLINT(*suspicious-include) */

_Atomic long bf16_dots_modelled;
