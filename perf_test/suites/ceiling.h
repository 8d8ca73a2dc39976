/* The most arithmetic that one core can do, measured. */
#ifndef WEFT_PERF_TEST_SUITES_CEILING_H
#define WEFT_PERF_TEST_SUITES_CEILING_H

/* Seconds on a steady clock. */
double seconds_now(void);

/* f64 FLOP/s of independent multiply-adds in registers, on the vectors of the named instruction
   set, which the CPU must have. f32 has twice the lanes, and so twice the ceiling. */
double measure_ceiling(const char *isa);

#endif
