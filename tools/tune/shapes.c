#include "shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_BATCH_BYTES = 384 << 10, MOST_SHAPES = 4096, GAP = 16 };
static const int64_t largest_number = INT64_C(1) << 40, largest_side = 1 << 20;

double run_stride(const shape *s, int o) {
  const int64_t extents[] = {s->count, o == 1 ? s->k : s->m, o == 0 ? s->k : s->n};
  double length = 1;
  for (int d = 0; d < 3; d++) length += (double)(extents[d] - 1) * (double)llabs(s->strides[o][d]);
  return fmax(length, (double)s->count * (double)llabs(s->strides[o][0])) + GAP;
}

/* A batch this far past the caches is as quick, for each matrix, as a longer one. */
static double shorten_batch(shape *s) {
  const double matrices = (double)s->count * (double)s->runs;
  const int64_t most_bytes = 1 << 30;
  for (int o = 0; o < 3; o++) {
    const int64_t step =
        llabs(s->strides[o][0]) * (int64_t)weft_dtype_size((weft_dtype)s->types[o]);
    if (step > most_bytes / s->count) s->count = step < most_bytes ? most_bytes / step : 1;
    const double most_runs =
        (double)most_bytes / (double)weft_dtype_size((weft_dtype)s->types[o]) / run_stride(s, o);
    if (most_runs < (double)s->runs) s->runs = most_runs < 1 ? 1 : (int64_t)most_runs;
  }
  return matrices / (double)s->count / (double)s->runs;
}

void add_workload(workloads *all, shape *s, double calls, double seconds) {
  static workload room[MOST_SHAPES];
  all->items = room;
  calls *= shorten_batch(s);
  size_t i = 0, lightest = 0;
  for (; i < all->count && memcmp(&room[i].of, s, sizeof *s) != 0; i++) {
    if (room[i].seconds < room[lightest].seconds) lightest = i;
  }
  if (i == all->count) {
    i = all->count < MOST_SHAPES ? all->count++ : lightest;
    room[i] = (workload){.of = *s};
  }
  room[i].calls += calls, room[i].seconds += seconds;
}

int64_t type_named(const char *text, size_t length) {
  for (weft_dtype dtype = 1; weft_dtype_size(dtype); dtype++) {
    if (strlen(weft_dtype_name(dtype)) == length &&
        strncasecmp(text, weft_dtype_name(dtype), length) == 0)
      return dtype;
  }
  return 0;
}

int read_numbers(const char **text, const char *between, int most, int64_t *numbers) {
  int count = 0;
  for (char *end = NULL; count < most; *text = end + (count < most)) {
    numbers[count] = strtoll(*text, &end, 10);
    if (end == *text || numbers[count] > largest_number || numbers[count] < -largest_number)
      return 0;
    if (++count < most && (!*end || !strchr(between, *end))) most = count;
  }
  return count;
}

bool has_sizes(const shape *s) {
  return s->m > 0 && s->n > 0 && s->k > 0 && s->m <= largest_side && s->n <= largest_side &&
         s->k <= largest_side;
}

static bool refuse(const char *word, const char *reason) {
  fprintf(stderr, "weft-tune: \"%s\": %s; see --help\n", word, reason);
  return false;
}

bool add_argument(workloads *all, const char *word) {
  const char *at = word + strspn(word, " ");
  const int64_t type = type_named(at, strcspn(at, ":"));
  static const weft_dtype type_of_c[] = {
      [WEFT_F16] = WEFT_F16, [WEFT_BF16] = WEFT_BF16, [WEFT_F32] = WEFT_F32,
      [WEFT_F64] = WEFT_F64, [WEFT_CF32] = WEFT_CF32, [WEFT_CF64] = WEFT_CF64,
      [WEFT_I8] = WEFT_I32,  [WEFT_U8] = WEFT_I32};
  if ((size_t)type >= sizeof type_of_c / sizeof *type_of_c || !type_of_c[type])
    return refuse(word, "the type is not f16, bf16, f32, f64, cf32, cf64, i8 or u8");
  at += strcspn(at, ":");
  int64_t sizes[3] = {0};
  const int given = *at++ ? read_numbers(&at, "xX", 3, sizes) : 0;
  shape s = {{type, type, type_of_c[type]},
             sizes[0],
             sizes[given / 2],
             sizes[given == 3 ? 2 : 0],
             .runs = 1};
  if (given % 2 == 0 || !has_sizes(&s))
    return refuse(word, "the size is not n or MxNxK, from 1 to 1048576");
  bool transposed[3] = {false};
  while (*at == ':') {
    if (strspn(++at, "ntNT") == 2) {
      for (int o = 0; o < 2; o++, at++) transposed[o] = *at == 't' || *at == 'T';
    } else if (strncasecmp(at, "batch=", 6) != 0 ||
               (at += 6, !read_numbers(&at, "", 1, &s.count)) || s.count < 1) {
      return refuse(word, "an option is not NN, NT, TN, TT or batch=N");
    }
  }
  if (at[strspn(at, " \r")]) return refuse(word, "something follows that is no option");
  const int64_t rows[] = {s.m, s.k, s.m}, columns[] = {s.k, s.n, s.n};
  int64_t bytes = 0;
  for (int o = 0; o < 3; o++) {
    memcpy(s.strides[o],
           (int64_t[]){rows[o] * columns[o], transposed[o] ? columns[o] : 1,
                       transposed[o] ? 1 : rows[o]},
           sizeof *s.strides);
    bytes += rows[o] * columns[o] * (int64_t)weft_dtype_size((weft_dtype)s.types[o]);
  }
  if (s.count == 0) s.count = bytes < USUAL_BATCH_BYTES ? USUAL_BATCH_BYTES / bytes : 1;
  add_workload(all, &s, 1, 1);
  return true;
}

static int by_falling_time(const void *x, const void *y) {
  const double p = ((const workload *)x)->seconds, q = ((const workload *)y)->seconds;
  return (p < q) - (p > q);
}

double keep_heaviest(workloads *all, size_t most) {
  qsort(all->items, all->count, sizeof *all->items, by_falling_time);
  double kept = 0, total = 0;
  for (size_t i = 0; i < all->count; i++)
    total += all->items[i].seconds, kept += i < most ? all->items[i].seconds : 0;
  if (all->count > most) all->count = most;
  return kept / total;
}
