// A strip on a GPU, which is a few elements in one thread's registers: see
// blas/elementwise/kernels/strip.h.
#ifndef WEFT_BACKENDS_CUDA_BLAS_STRIP_HPP
#define WEFT_BACKENDS_CUDA_BLAS_STRIP_HPP

#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/raw.hpp"
#include "blas/elementwise/backend.h"
#include "blas/operands/access.h"

#define WEFT_ROOM(family, type) WEFT_CUDA_STRIP_LENGTH(family, sizeof(type))
#define WEFT_ROOM_ALIGNMENT 16
#define WEFT_STRIP_COUNT(strip, room) (room)
#define WEFT_MAY_BE_UNIFORM false
#define WEFT_STRIP_LOOP WEFT_EVERY_TERM
#define WEFT_SIDE_LOOP WEFT_EVERY_TERM
#define WEFT_REAL_RESULT_GAP T_PARTS /* real results of complex inputs are held as real parts */

namespace weft {

template <class T, int Lanes>
WEFT_FN bool is_one_access(const weft_slot &slot, const char *start, int length) {
  return slot.access == WEFT_IN_PLACE && length == Lanes &&
         reinterpret_cast<uintptr_t>(start) % (Lanes * sizeof(T)) == 0;
}

/* Loads a strip. Places past its end repeat the last element, so that they take the same
   branches. */
template <class T, int Lanes>
WEFT_FN void bring(const weft_slot &slot, const char *start, int length, T (&array)[Lanes]) {
  if (is_one_access<T, Lanes>(slot, start, length)) {
    const auto whole = *reinterpret_cast<const raw<sizeof array> *>(start);
    memcpy(array, &whole, sizeof array);
    return;
  }
  WEFT_EVERY_TERM
  for (int i = 0; i < Lanes; i++) {
    const char *at = start + weft_min(i, length - 1) * slot.steps[0];
    if (slot.access <= WEFT_STRIDED) {
      array[i] = *reinterpret_cast<const T *>(at);
    } else {
      const weft_element x =
          slot.access == WEFT_GIVEN ? slot.given : weft_load_converted(&slot, at);
      memcpy(&array[i], &x, sizeof(T));
    }
  }
}

template <class T, int Lanes>
WEFT_FN void take(const weft_slot &slot, char *start, int length, const T (&array)[Lanes]) {
  if (is_one_access<T, Lanes>(slot, start, length)) {
    raw<sizeof array> whole;
    memcpy(&whole, array, sizeof array);
    *reinterpret_cast<decltype(whole) *>(start) = whole;
    return;
  }
  WEFT_EVERY_TERM
  for (int i = 0; i < Lanes; i++) {
    if (i >= length) break;
    weft_element x = {0, 0};
    memcpy(&x, &array[i], sizeof(T));
    if (slot.access <= WEFT_STRIDED) {
      *reinterpret_cast<T *>(start + i * slot.steps[0]) = array[i];
    } else {
      weft_store_converted(&slot, start + i * slot.steps[0], x);
    }
  }
}

}  // namespace weft

template <class T, int Lanes>
WEFT_FN void weft_open_strip(const weft_map *m, int64_t i, int64_t j, int64_t k,
                             T (&room)[WEFT_SLOTS][Lanes], weft_strip *s) {
  weft_find_strip(m, i, j, k, s);
  memset(room, 0, sizeof room);
  WEFT_EVERY_TERM
  for (int o = 0; o < WEFT_SLOTS; o++) {
    s->arrays[o] = room[o];
    if (o < WEFT_OUT && m->loops.slots[o].access)
      weft::bring(m->loops.slots[o], s->starts[o], s->length, room[o]);
  }
}

template <class T, int Lanes>
WEFT_FN void weft_close_strip(const weft_map *m, T (&room)[WEFT_SLOTS][Lanes],
                              const weft_strip *s) {
  WEFT_EVERY_TERM
  for (int o = WEFT_OUT; o < WEFT_SLOTS; o++) {
    if (m->loops.slots[o].access) weft::take(m->loops.slots[o], s->starts[o], s->length, room[o]);
  }
}

#endif
