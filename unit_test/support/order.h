/* The orders of addition that docs/kernels.md promises, written out plainly. */
#ifndef WEFT_UNIT_TEST_SUPPORT_ORDER_H
#define WEFT_UNIT_TEST_SUPPORT_ORDER_H

#include <stdint.h>

double tree_sum(const double *x, int64_t count);

/* Of one value from each member. */
double team_sum(const double *x, int count);

/* Each fills both kinds of prefix. The first is a nested scan, and the second a launch's. */
double row_scan(double carry, const double *x, int64_t count, double *inclusive, double *exclusive);
double chunked_scan(const double *x, int64_t count, double *inclusive, double *exclusive);

#endif
