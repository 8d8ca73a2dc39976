/* The products to tune for, from the command line or a log. */
#ifndef WEFT_TOOLS_TUNE_SHAPES_H
#define WEFT_TOOLS_TUNE_SHAPES_H

#include <stdbool.h>
#include <stdio.h>
#include <weft/weft.h>

/* Two are the same shape if their bytes are. */
typedef struct {
  int64_t types[3]; /* A's, B's and C's weft_dtype */
  int64_t m, n, k, count;
  int64_t strides[3][3]; /* of each: between matrices, rows and columns */
} shape;

typedef struct {
  shape of;
  double calls, seconds; /* in the log */
} workload;

typedef struct {
  workload *items;
  size_t count;
} workloads;

/* Each prints why it has failed. */
bool add_argument(workloads *all, const char *word);
bool add_log(workloads *all, const char *path);

/* Keeps those that took longest, and returns their share of all the time. */
double keep_heaviest(workloads *all, size_t most);

#endif
