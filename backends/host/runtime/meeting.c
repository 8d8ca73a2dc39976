/* What each member takes away from a collective call. Joins are made in the order that the GPU's
   shuffles make them, in <weft/kernel/detail/cuda_team.h>. */
#include <string.h>

#include "backends/host/runtime/crew.h"
#include "core/support.h"

typedef const weft_meeting *seat;

WEFT_INLINE void fetch_sized(const seat *seats, int count, int first, size_t size) {
  for (int s = 0; s < count; s++) {
    if (seats[s]) memcpy(seats[s]->out, seats[seats[s]->source - first]->in, size);
  }
}

static void fetch(const seat *seats, int count, int first, size_t size) {
  if (size == 4) { /* a constant size makes each copy a load and a store */
    fetch_sized(seats, count, first, 4);
  } else if (size == 8) {
    fetch_sized(seats, count, first, 8);
  } else {
    fetch_sized(seats, count, first, size);
  }
}

static void ballot(const seat *seats, int count) {
  uint32_t lanes = 0;
  for (int s = 0; s < count; s++) {
    if (seats[s] && *(const uint32_t *)seats[s]->in) lanes |= UINT32_C(1) << s;
  }
  for (int s = 0; s < count; s++) {
    if (seats[s]) *(uint32_t *)seats[s]->out = lanes;
  }
}

static void match(const seat *seats, int count) {
  for (int s = 0; s < count; s++) {
    if (!seats[s]) continue;
    uint32_t lanes = 0;
    for (int other = 0; other < count; other++) {
      if (seats[other] && *(const uint64_t *)seats[other]->in == *(const uint64_t *)seats[s]->in) {
        lanes |= UINT32_C(1) << other;
      }
    }
    *(uint32_t *)seats[s]->out = lanes;
  }
}

/* The functions below work in place in the seats' `out`s, which start as copies of the `in`s. No
   seat is NULL for them. */
static void join(seat into, seat left, seat right) { into->join(into->out, left->out, right->out); }

/* Folds up to 32 seats, `step` apart, into the first. */
static void fold(const seat *seats, int64_t count, int64_t step) {
  for (int64_t distance = WEFT_WARP_SIZE / 2; distance > 0; distance /= 2) {
    for (int64_t s = 0; s < distance && s + distance < count; s++) {
      join(seats[s * step], seats[s * step], seats[(s + distance) * step]);
    }
  }
}

static void reduce(const seat *seats, int count, size_t size) {
  for (int s = 0; s < count; s += WEFT_WARP_SIZE) {
    fold(seats + s, min_i64(count - s, WEFT_WARP_SIZE), 1);
  }
  fold(seats, divide_up(count, WEFT_WARP_SIZE), WEFT_WARP_SIZE);
  for (int s = 1; s < count; s++) memcpy(seats[s]->out, seats[0]->out, size);
}

static void scan(const seat *seats, int count) {
  for (int first = 0; first < count; first += WEFT_WARP_SIZE) {
    const int last = (int)min_i64(first + WEFT_WARP_SIZE, count) - 1;
    for (int distance = 1; distance < WEFT_WARP_SIZE; distance *= 2) {
      for (int s = first; s <= last; s++) {
        if (s & distance) join(seats[s], seats[(s & -distance) - 1], seats[s]);
      }
    }
    for (int s = first; first > 0 && s <= last; s++) join(seats[s], seats[first - 1], seats[s]);
  }
}

void weft_hold_meeting(const seat *seats, int count, int first, seat any) {
  switch (any->kind) {
    case WEFT_MEET_SYNC:
      break;
    case WEFT_MEET_FETCH:
      fetch(seats, count, first, any->size);
      break;
    case WEFT_MEET_BALLOT:
      ballot(seats, count);
      break;
    case WEFT_MEET_MATCH:
      match(seats, count);
      break;
    case WEFT_MEET_REDUCE:
      reduce(seats, count, any->size);
      break;
    case WEFT_MEET_INCLUSIVE_SCAN:
      scan(seats, count);
      break;
    case WEFT_MEET_EXCLUSIVE_SCAN:
      scan(seats, count);
      for (int s = count - 1; s > 0; s--) memcpy(seats[s]->out, seats[s - 1]->out, any->size);
      break;
  }
}
