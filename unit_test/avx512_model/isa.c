/* The library's own choice of instruction set, told that the CPU has them all. */
#define __builtin_cpu_supports(feature) 1 /* NOLINT(*reserved-identifier,cert-dcl*) */
#include "backends/host/isa.c"            /* NOLINT(bugprone-suspicious-include) */
