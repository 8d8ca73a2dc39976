/* Bringing operands to a strip's room and taking results from it, on a CPU. */
#include "backends/host/elementwise/strip.h"

#include "blas/operands/access.h"
#include "core/support.h"

/* One side of a move. */
typedef struct {
  char *at;
  int64_t step, row_step;
  int dtype, size;
} side;

WEFT_INLINE void move_as(side to, side from, int length, int rows, int conjugated) {
  for (int r = 0; r < rows; r++, to.at += to.row_step, from.at += from.row_step) {
    for (int64_t i = 0; i < length; i++) {
      weft_element x = {0, 0};
      memcpy(&x, from.at + i * from.step, (size_t)from.size);
      x = weft_recast(x, from.dtype, to.dtype, conjugated);
      memcpy(to.at + i * to.step, &x, (size_t)to.size);
    }
  }
}

WEFT_INLINE side known(side s, int dtype, int size) {
  return (side){s.at, s.step, s.row_step, dtype, size};
}

/* The usual pairs of types get a loop in which they are constants. */
#define IF_PAIR(from_dtype, from_size, to_dtype, to_size, is_conjugated)                       \
  if (from.dtype == (from_dtype) && to.dtype == (to_dtype) && conjugated == (is_conjugated)) { \
    move_as(known(to, to_dtype, to_size), known(from, from_dtype, from_size), length, rows,    \
            is_conjugated);                                                                    \
    return;                                                                                    \
  }

/* With constant steps, this is vectorised. */
static void widen_dense_f16(side to, side from, int length, int rows) {
  for (int r = 0; r < rows; r++, to.at += to.row_step, from.at += from.row_step) {
    for (int64_t i = 0; i < length; i++) {
      weft_f16 x;
      memcpy(&x, from.at + i * 2, sizeof x);
      ((float *)to.at)[i] = weft_f32_from_f16(x); /* `to` is a room */
    }
  }
}

static void convert(side to, side from, int length, int rows, int conjugated) {
  if (from.dtype == WEFT_F16 && to.dtype == WEFT_F32 && from.step == 2) {
    widen_dense_f16(to, from, length, rows);
    return;
  }
  IF_PAIR(WEFT_CF64, 16, WEFT_CF64, 16, 1)
  IF_PAIR(WEFT_CF32, 8, WEFT_CF32, 8, 1)
  IF_PAIR(WEFT_F16, 2, WEFT_F32, 4, 0)
  IF_PAIR(WEFT_F32, 4, WEFT_F16, 2, 0)
  IF_PAIR(WEFT_BF16, 2, WEFT_F32, 4, 0)
  IF_PAIR(WEFT_F32, 4, WEFT_BF16, 2, 0)
  IF_PAIR(WEFT_F32, 4, WEFT_F64, 8, 0)
  IF_PAIR(WEFT_F64, 8, WEFT_F32, 4, 0)
  IF_PAIR(WEFT_F32, 4, WEFT_CF32, 8, 0)
  IF_PAIR(WEFT_F64, 8, WEFT_CF64, 16, 0)
  move_as(to, from, length, rows, conjugated);
}

WEFT_INLINE void copy_sized(side to, side from, int length, int rows, int64_t size) {
  enum { LONG_ROW_BYTES = 64 /* from which memcpy repays its call */ };
  const bool is_long = to.step == size && from.step == size && length * size >= LONG_ROW_BYTES;
  for (int r = 0; r < rows; r++, to.at += to.row_step, from.at += from.row_step) {
    if (is_long) {
      memcpy(to.at, from.at, (size_t)(length * size));
    } else if (from.step == 0) { /* so `to` is a room, which is dense */
      weft_element x;
      memcpy(&x, from.at, (size_t)size);
      for (int64_t i = 0; i < length; i++) memcpy(to.at + i * size, &x, (size_t)size);
    } else {
      for (int64_t i = 0; i < length; i++)
        memcpy(to.at + i * to.step, from.at + i * from.step, (size_t)size);
    }
  }
}

static void move(side to, side from, int length, int rows, int conjugated) {
  if (conjugated || to.dtype != from.dtype) {
    convert(to, from, length, rows, conjugated);
    return;
  }
  if (to.size == 1) copy_sized(to, from, length, rows, 1);
  if (to.size == 2) copy_sized(to, from, length, rows, 2);
  if (to.size == 4) copy_sized(to, from, length, rows, 4);
  if (to.size == 8) copy_sized(to, from, length, rows, 8);
  if (to.size == 16) copy_sized(to, from, length, rows, 16);
}

static side in_room(const weft_slot *slot, void *array, int length) {
  return (side){array, slot->held_size, (int64_t)length * slot->held_size, slot->held,
                slot->held_size};
}

static side in_operand(const weft_slot *slot, char *start) {
  if (slot->access == WEFT_GIVEN)
    return (side){(char *)&slot->given, 0, 0, slot->held, slot->held_size};
  return (side){start, slot->steps[0], slot->steps[1], slot->stored, slot->size};
}

void weft_open_strip(const weft_map *m, int64_t i, int64_t j, int64_t k, void *room,
                     weft_strip *s) {
  weft_find_strip(m, i, j, k, s);
  for (int64_t o = 0; o < WEFT_SLOTS; o++) {
    const weft_slot *slot = &m->loops.slots[o];
    s->arrays[o] =
        slot->access == WEFT_IN_PLACE ? s->starts[o] : (char *)room + o * WEFT_HOST_STRIP_BYTES;
    if (slot->access <= WEFT_IN_PLACE || o >= WEFT_OUT) continue;
    const bool is_one = m->is_uniform && o >= WEFT_P;
    move(in_room(slot, s->arrays[o], s->length), in_operand(slot, s->starts[o]),
         is_one ? 1 : s->length, is_one ? 1 : s->rows, slot->conjugated);
  }
}

void weft_close_strip(const weft_map *m, void *room, const weft_strip *s) {
  (void)room;
  for (int o = WEFT_OUT; o < WEFT_SLOTS; o++) {
    const weft_slot *slot = &m->loops.slots[o];
    if (slot->access <= WEFT_IN_PLACE) continue;
    move(in_operand(slot, s->starts[o]), in_room(slot, s->arrays[o], s->length), s->length, s->rows,
         slot->conjugated);
  }
}
