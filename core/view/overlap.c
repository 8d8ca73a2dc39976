#include "core/view/overlap.h"

/* Every overlap test comes down to one question: are there integers 0 <= x[i] <= most[i] for which
   the sum of stride[i] * x[i] lies in [low, high]? */
typedef struct {
  int64_t stride, most;
} term;

enum {
  MOST_TERMS = 2 * WEFT_MAX_RANK,
  SEARCH_STEPS = 1 << 22 /* some tens of milliseconds; slices of one array take a few steps */
};

typedef struct {
  int count;
  term terms[MOST_TERMS];          /* by falling stride */
  int64_t reach[MOST_TERMS + 1];   /* the largest sum of terms i and later */
  int64_t divisor[MOST_TERMS + 1]; /* divides every such sum */
  int64_t steps_left;
} sum;

static void add_term(sum *s, int64_t stride, int64_t most) {
  if (stride == 0 || most == 0) return;
  int i = 0;
  while (i < s->count && s->terms[i].stride > stride) i++;
  if (i < s->count && s->terms[i].stride == stride) {
    s->terms[i].most += most;
    return;
  }
  for (int j = s->count++; j > i; j--) s->terms[j] = s->terms[j - 1];
  s->terms[i] = (term){stride, most};
}

/* Returns how far [low, high] must move up to hold a sum of terms i and later, or `limit` if that
   is less. Once the search has used up its steps, it returns 0. */
/* NOLINTNEXTLINE(misc-no-recursion): one level a term */
static int64_t search(sum *s, int i, int64_t low, int64_t high, int64_t limit) {
  if (low > s->reach[i]) return limit;
  if (high < 0) return min_i64(-high, limit);
  if (low <= 0 || high >= s->reach[i]) return 0;
  const int64_t past_multiple = high % s->divisor[i];
  const int64_t least = high - past_multiple < low ? s->divisor[i] - past_multiple : 0;
  if (i + 1 == s->count) return min_i64(least, limit);
  const term t = s->terms[i];
  for (int64_t x = divide_up(max_i64(low - s->reach[i + 1], 0), t.stride);
       limit > least && x <= t.most && x * t.stride - high < limit; x++) {
    if (--s->steps_left < 0) return 0;
    limit = search(s, i + 1, low - x * t.stride, high - x * t.stride, limit);
  }
  return limit;
}

static int64_t distance_to_sum(sum *s, int64_t low, int64_t high, int64_t limit) {
  /* A term whose steps are no wider than the target leaves no gaps: it only widens the target. */
  while (s->count > 0 && s->terms[s->count - 1].stride <= high - low + 1) {
    s->count--;
    low -= s->terms[s->count].stride * s->terms[s->count].most;
  }
  s->reach[s->count] = s->divisor[s->count] = 0;
  for (int i = s->count - 1; i >= 0; i--) {
    s->reach[i] = s->reach[i + 1] + s->terms[i].stride * s->terms[i].most;
    s->divisor[i] = gcd_i64(s->terms[i].stride, s->divisor[i + 1]);
  }
  s->steps_left = SEARCH_STEPS;
  return search(s, 0, low, high, limit);
}

static weft_overlap solve(sum *s, int64_t low, int64_t high) {
  if (distance_to_sum(s, low, high, 1) > 0) return WEFT_DISJOINT;
  return s->steps_left < 0 ? WEFT_UNDECIDED : WEFT_OVERLAPPING;
}

static weft_span span_of(const weft_view *v) {
  const int64_t size = dtype_size(v->dtype);
  int64_t low = 0, high = 1;
  for (int d = 0; d < v->rank; d++) {
    if (v->extents[d] == 0) return (weft_span){0, 0};
    const int64_t reach = v->strides[d] * (v->extents[d] - 1);
    low += min_i64(reach, 0), high += max_i64(reach, 0);
  }
  return (weft_span){low * size, high * size};
}

static void add_view(sum *s, const weft_view *v) {
  for (int d = 0; d < v->rank; d++) add_term(s, abs_i64(weft_byte_stride(v, d)), v->extents[d] - 1);
}

weft_overlap weft_find_overlap(const weft_view *x, const void *x_data, const weft_view *y,
                               const void *y_data) {
  const weft_span x_span = span_of(x), y_span = span_of(y);
  if (weft_span_is_empty(x_span) || weft_span_is_empty(y_span) ||
      !weft_ranges_meet(x_data, x_span, y_data, y_span)) {
    return WEFT_DISJOINT;
  }
  sum s;
  s.count = 0;
  add_view(&s, x), add_view(&s, y);
  /* The views share a byte if an offset up from x's first byte and an offset down from y's last
     byte can add up to the distance between those two bytes. */
  const int64_t distance =
      (int64_t)((uintptr_t)y_data - (uintptr_t)x_data) + y_span.high - 1 - x_span.low;
  return solve(&s, distance - (dtype_size(x->dtype) - 1) - (dtype_size(y->dtype) - 1), distance);
}

weft_overlap weft_find_self_overlap(const weft_view *v) {
  if (v->rank == 0 || (v->rank == 1 && v->strides[0] != 0)) return WEFT_DISJOINT;
  int order[WEFT_MAX_RANK];
  weft_view_speed_order(v, order);
  int64_t reach = 0; /* of the faster dimensions */
  for (int i = 0; i < v->rank; i++) {
    const int64_t stride = abs_i64(weft_byte_stride(v, order[i]));
    const int64_t most = v->extents[order[i]] - 1;
    if (most > 0 && stride == 0) return WEFT_OVERLAPPING;
    if (most > 0 && stride <= reach) {
      /* Can 1 to `most` steps here be undone by steps either way in the faster dimensions? */
      sum s = {0};
      add_term(&s, stride, most - 1);
      for (int j = 0; j < i; j++) {
        add_term(&s, abs_i64(weft_byte_stride(v, order[j])), 2 * (v->extents[order[j]] - 1));
      }
      const weft_overlap found = solve(&s, reach - stride, reach - stride);
      if (found != WEFT_DISJOINT) return found;
    }
    reach += stride * most;
  }
  return WEFT_DISJOINT;
}

weft_footprint weft_footprint_of(const weft_view *matrix) {
  term near = {abs_i64(weft_byte_stride(matrix, 0)), matrix->extents[0] - 1};
  term far = {abs_i64(weft_byte_stride(matrix, 1)), matrix->extents[1] - 1};
  if (far.stride < near.stride) {
    const term other = near;
    near = far, far = other;
  }
  if (far.stride == near.stride * (near.most + 1)) {
    far = (term){near.stride, (near.most + 1) * (far.most + 1) - 1};
    near = (term){0, 0};
  }
  int64_t run = dtype_size(matrix->dtype);
  if (near.stride <= run) run += near.stride * near.most, near = (term){0, 0};
  if (far.stride <= run) run += far.stride * far.most, far = (term){0, 0};
  return (weft_footprint){run, {near.stride, far.stride}, {near.most, far.most}};
}

int64_t weft_clearance(const weft_footprint *x, const weft_footprint *y, int64_t offset) {
  const int64_t high = offset + weft_footprint_width(y) - 1,
                low = high - (x->run - 1) - (y->run - 1);
  const int64_t past_x = weft_footprint_width(x) - offset, pitch = x->strides[1];
  if (!x->strides[0] && !y->strides[0] && pitch && pitch == y->strides[1]) {
    /* Most calls are for blocks of one array. Their sum has a single term, and needs no search. */
    const int64_t steps = divide_up(max_i64(low, 0), pitch);
    return steps > x->most[1] + y->most[1] ? past_x : max_i64(steps * pitch - high, 0);
  }
  sum s;
  s.count = 0;
  for (int d = 1; d >= 0; d--) {
    add_term(&s, x->strides[d], x->most[d]);
    add_term(&s, y->strides[d], y->most[d]);
  }
  return distance_to_sum(&s, low, high, past_x);
}

weft_status weft_refuse_overlap(const char *operation, weft_overlap found, const char *output,
                                const char *other) {
  if (found == WEFT_DISJOINT) return WEFT_OK;
  if (found == WEFT_OVERLAPPING) {
    return WEFT_REFUSE(operation, "%s overlaps %s; give each output element memory of its own",
                       output, other);
  }
  return WEFT_REFUSE(operation,
                     "%s may overlap %s: the strides are too irregular to tell; separate them, or "
                     "set check_overlap=0",
                     output, other);
}
