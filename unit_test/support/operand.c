#include "support/operand.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/formats.h"
#include "support/pinning.h"

enum { SLOT_BYTES = 64 << 20, GAP_BYTE = 0xff /* all ones is a NaN in every format */ };

static struct {
  unsigned char *room, *begin;
  int64_t bytes;
} slots[SLOT_COUNT];

weft_memory operand_memory(void) { return testing_cuda() ? WEFT_PINNED : WEFT_HOST; }

int64_t element_count(weft_view v) {
  int64_t count = 1;
  for (int d = 0; d < v.rank; d++) count *= v.extents[d];
  return count;
}

/* Walks a view, last index fastest. */
typedef struct {
  const weft_view *view;
  int64_t index[WEFT_MAX_RANK], offset;
} walker;

static void *next_element(walker *w) {
  const weft_view *v = w->view;
  void *at = (char *)v->data + w->offset * (int64_t)weft_dtype_size(v->dtype);
  for (int d = v->rank - 1; d >= 0; d--) {
    w->offset += v->strides[d];
    if (++w->index[d] < v->extents[d]) break;
    w->offset -= v->extents[d] * v->strides[d];
    w->index[d] = 0;
  }
  return at;
}

static void put_part(weft_dtype dtype, void *at, int p, double x) {
  if (is_half(dtype)) {
    *(uint16_t *)at = bits_of_value(dtype == WEFT_F16 ? f16_format : bf16_format, x);
  } else if (is_integer(dtype)) {
    memcpy(at, &(int64_t){isnan(x) ? 0x5A5A5A5A : (int64_t)x}, weft_dtype_size(dtype));
  } else if (is_single(dtype)) {
    ((float *)at)[p] = (float)x;
  } else {
    ((double *)at)[p] = x;
  }
}

static double get_part(weft_dtype dtype, const void *at, int p) {
  if (is_half(dtype))
    return value_of_bits(dtype == WEFT_F16 ? f16_format : bf16_format, *(const uint16_t *)at);
  if (dtype == WEFT_I64) return (double)*(const int64_t *)at;
  if (dtype == WEFT_I32) return *(const int32_t *)at;
  if (is_integer(dtype)) return dtype == WEFT_I8 ? *(const int8_t *)at : *(const uint8_t *)at;
  return is_single(dtype) ? ((const float *)at)[p] : ((const double *)at)[p];
}

static void put(const weft_view *v, void *at, number x) {
  put_part(v->dtype, at, 0, x.re);
  if (is_complex(v->dtype)) put_part(v->dtype, at, 1, v->conjugated ? -x.im : x.im);
}

number as_stored(weft_dtype dtype, number x) {
  return !is_half(dtype)
             ? x
             : (number){round_to(dtype == WEFT_F16 ? f16_format : bf16_format, x.re), 0};
}

number *read_values(weft_view v) {
  const int64_t count = element_count(v);
  number *values = calloc((size_t)count + 1, sizeof *values);
  walker w = {.view = &v};
  for (int64_t i = 0; i < count; i++) {
    const void *at = next_element(&w);
    double parts[2] = {0, 0};
    for (int p = 0; p <= is_complex(v.dtype); p++) {
      parts[p] = get_part(v.dtype, at, p);
    }
    values[i] = (number){parts[0], v.conjugated ? -parts[1] : parts[1]};
  }
  return values;
}

void write_values(weft_view v, const number *values) {
  walker w = {.view = &v};
  for (int64_t i = 0, count = element_count(v); i < count; i++)
    put(&v, next_element(&w), values[i]);
}

void fill_values(weft_view v, number value) {
  walker w = {.view = &v};
  for (int64_t left = element_count(v); left > 0; left--) put(&v, next_element(&w), value);
}

static double random_fraction(void) {
  return (double)random_between(-(1 << 30), 1 << 30) / ((1 << 30) + 7.0);
}

void fill_fractions(weft_view v) { fill_scaled_fractions(v, 1); }

void fill_scaled_fractions(weft_view v, double scale) {
  walker w = {.view = &v};
  for (int64_t left = element_count(v); left > 0; left--) {
    const double re = random_fraction();
    put(&v, next_element(&w), (number){scale * re, scale * random_fraction()});
  }
}

static unsigned char *place(int slot, int64_t bytes, bool guard_before) {
  if (!slots[slot].room) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *mapped =
        mmap(NULL, SLOT_BYTES + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(mapped != MAP_FAILED);
    slots[slot].room = mapped + page;
    assert_int_equal(mprotect(slots[slot].room, SLOT_BYTES, PROT_READ | PROT_WRITE), 0);
    pin(slots[slot].room, SLOT_BYTES);
  }
  assert_true(bytes <= SLOT_BYTES);
  slots[slot].begin = slots[slot].room + (guard_before ? 0 : SLOT_BYTES - bytes);
  slots[slot].bytes = bytes;
  return memset(slots[slot].begin, GAP_BYTE, (size_t)bytes);
}

weft_view make_operand(int slot, weft_dtype dtype, int rank, const int64_t *extents,
                       const layout *how) {
  weft_view v = {.dtype = dtype,
                 .memory = operand_memory(),
                 .rank = rank,
                 .conjugated = how->conjugated && is_complex(dtype)};
  bool placed[WEFT_MAX_RANK] = {false};
  int64_t stride = 1, first = 0, span = 1;
  for (int i = 0; i < rank; i++) {
    int d = -1;
    for (int e = 0; e < rank; e++) {
      if (!placed[e] && (d < 0 || how->speed[e] >= how->speed[d])) d = e;
    }
    placed[d] = true;
    v.extents[d] = extents[d];
    if (how->repeated[d] || extents[d] == 0) continue;
    stride += how->pad[d];
    v.strides[d] = how->reversed[d] ? -stride : stride;
    span += (extents[d] - 1) * stride;
    if (how->reversed[d]) first += (extents[d] - 1) * stride;
    stride *= extents[d];
  }
  v.data = place(slot, span * (int64_t)weft_dtype_size(dtype), how->guard_before) +
           first * (int64_t)weft_dtype_size(dtype);
  walker w = {.view = &v};
  for (int64_t left = element_count(v); left > 0; left--) {
    const int64_t digits = random_between(0, 80), re = digits % 9 - 4, im = digits / 9 - 4;
    put(&v, next_element(&w), (number){(double)re, (double)im});
  }
  return v;
}

bool gaps_are_untouched(int slot, weft_view v) {
  walker w = {.view = &v};
  for (int64_t left = element_count(v); left > 0; left--) {
    memset(next_element(&w), GAP_BYTE, weft_dtype_size(v.dtype));
  }
  const unsigned char *bytes = slots[slot].begin;
  return bytes[0] == GAP_BYTE && memcmp(bytes, bytes + 1, (size_t)slots[slot].bytes - 1) == 0;
}

layout random_layout(int rank) {
  layout how = {.conjugated = random_between(0, 3) == 0};
  how.guard_before = random_between(0, 1);
  const bool shuffled = random_between(0, 2) == 0;
  for (int d = 0; d < rank; d++) {
    /* Mostly the matrix is fastest, as in most programs. */
    how.speed[d] = (int)random_between(0, 3) + (!shuffled && d >= rank - 2 ? 4 : 0);
    how.pad[d] = random_between(0, 4) == 0 ? (int)random_between(1, 5) : 0;
    how.reversed[d] = random_between(0, 7) == 0;
  }
  return how;
}
