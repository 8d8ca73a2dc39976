#include "support/order.h"

#include "support/spaces.h"

enum { LANES = 32, CHUNK = 4096 };

static int64_t at_most(int64_t x, int64_t most) { return x < most ? x : most; }

static double chunk_sum(const double *x, int64_t count) {
  double lanes[LANES] = {0};
  for (int64_t i = 0; i < count; i++) lanes[i % LANES] += x[i];
  for (int d = LANES / 2; d > 0; d /= 2) {
    for (int l = 0; l < d; l++) lanes[l] += lanes[l + d];
  }
  return lanes[0];
}

double tree_sum(const double *x, int64_t count) {
  while (count > CHUNK) {
    double *sums = host_zeros(BYTES(double, count / CHUNK + 1));
    int64_t chunks = 0;
    for (int64_t i = 0; i < count; i += CHUNK) {
      sums[chunks++] = chunk_sum(x + i, at_most(count - i, CHUNK));
    }
    x = sums;
    count = chunks;
  }
  return chunk_sum(x, count);
}

double team_sum(const double *x, int count) {
  double warps[LANES] = {0};
  for (int i = 0; i < count; i += LANES)
    warps[i / LANES] = chunk_sum(x + i, at_most(count - i, LANES));
  return chunk_sum(warps, LANES);
}

double row_scan(double carry, const double *x, int64_t count, double *inclusive,
                double *exclusive) {
  for (int64_t first = 0; first < count; first += LANES) {
    const int64_t length = at_most(count - first, LANES);
    double row[LANES];
    memcpy(row, x + first, (size_t)BYTES(double, length));
    for (int d = 1; d < LANES; d *= 2) {
      for (int l = 0; l < length; l++) {
        if (l / d % 2) row[l] += row[l / d * d - 1];
      }
    }
    const double start = carry;
    for (int64_t l = 0; l < length; l++) {
      exclusive[first + l] = carry;
      inclusive[first + l] = carry = start + row[l];
    }
  }
  return carry;
}

/* NOLINTNEXTLINE(misc-no-recursion): as the rule is */
double chunked_scan(const double *x, int64_t count, double *inclusive, double *exclusive) {
  if (count <= CHUNK) return row_scan(0, x, count, inclusive, exclusive);
  const int64_t chunks = (count + CHUNK - 1) / CHUNK;
  double *totals = host_zeros(BYTES(double, 3 * chunks)), *starts = totals + chunks, last = 0;
  for (int64_t c = 0; c < chunks; c++) {
    totals[c] = row_scan(0, x + c * CHUNK, at_most(count - c * CHUNK, CHUNK), inclusive, exclusive);
  }
  chunked_scan(totals, chunks, starts + chunks, starts);
  for (int64_t i = 0; i < count; i += CHUNK) {
    last =
        row_scan(starts[i / CHUNK], x + i, at_most(count - i, CHUNK), inclusive + i, exclusive + i);
  }
  return last;
}
