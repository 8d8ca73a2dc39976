/* The products to tune for, from the command line or a log. */
#ifndef WEFT_TOOLS_TUNE_SHAPES_H
#define WEFT_TOOLS_TUNE_SHAPES_H

#include <stdbool.h>
#include <stdio.h>
#include <weft/weft.h>

/* Two are the same shape if their bytes are. */
typedef struct {
  int64_t types[3];       /* A's, B's and C's weft_dtype */
  int64_t m, n, k, count; /* of matrices that are evenly spaced */
  int64_t runs;           /* of `count` matrices, in one call */
  int64_t by_pointers;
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

/* What the readers of arguments and of logs share. add_workload() may shorten the batch. */
void add_workload(workloads *all, shape *s, double calls, double seconds);
bool has_sizes(const shape *s);

/* The elements from one run of operand o to the next. The log says only that the runs did not
   continue each other, so each is followed by a gap. */
double run_stride(const shape *s, int o);

/* 0 if it is none. */
int64_t type_named(const char *text, size_t length);

/* Reads up to `most` numbers with one of `between` after each but the last, and moves past them. */
int read_numbers(const char **text, const char *between, int most, int64_t *numbers);

/* Keeps those that took longest, and returns their share of all the time. */
double keep_heaviest(workloads *all, size_t most);

#endif
