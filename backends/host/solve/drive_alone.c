/* The driver that gives the room to one matrix at a time. */
#include "backends/host/simd/hints.h"
#include "backends/host/solve/rooms.h"
#include "core/support.h"

typedef uint32_t four __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t two __attribute__((vector_size(16), aligned(1), may_alias));

/* Transposes a square of 16 bytes a side. */
WEFT_INLINE void turn_square(const int bytes, char *to, int64_t to_step, const char *from,
                             int64_t step) {
  if (bytes == 8) {
    const two x = *(const two *)from, y = *(const two *)(from + step);
    *(two *)to = (two){x[0], y[0]}, *(two *)(to + to_step) = (two){x[1], y[1]};
    return;
  }
  two zipped[4];
  UNROLLED
  for (int64_t i = 0; i < 4; i += 2) {
    const four x = *(const four *)(from + i * step), y = *(const four *)(from + (i + 1) * step);
    zipped[i] = (two)(four){x[0], y[0], x[1], y[1]},
    zipped[i + 1] = (two)(four){x[2], y[2], x[3], y[3]};
  }
  UNROLLED
  for (int i = 0; i < 4; i++)
    *(two *)(to + i * to_step) = (two){zipped[i / 2][i % 2], zipped[2 + i / 2][i % 2]};
}

/* Moves the first `length` elements of LINES lines, which are the room's columns. */
enum { LINES = 8 };
WEFT_INLINE void turn_lines(const bool stores, const int bytes, char *in_memory, int64_t next,
                            char *in_room, int64_t down, int64_t length) {
  const int64_t side = 16 / bytes;
  for (; length > 0; length -= side, in_memory += 16, in_room += side * down) {
    const int64_t back = max_i64(side - length, 0); /* the last square ends where the lines do */
    UNROLLED
    for (int64_t line = 0; line < LINES; line += side) {
      char *const x = in_memory + line * next - back * bytes, *const y = in_room + line * bytes -
                                                                         back * down;
      stores ? turn_square(bytes, x, next, y, down) : turn_square(bytes, y, down, x, next);
    }
  }
}

WEFT_INLINE void move_lines(const bool stores, const int bytes, const weft_transfer *t, char *data,
                            char *room, int64_t real_bytes, int32_t k) {
  const int64_t step = t->steps[0], place_step = t->places[0] * real_bytes;
  const bool turns = bytes < 16 && step == bytes && t->places[1] * real_bytes == bytes &&
                     t->extents[0] >= 4 && t->extents[1] >= LINES && !t->slopes[0] && !t->slopes[1];
  for (int64_t j = 0; j < t->extents[1]; j += turns ? LINES : 1) {
    const weft_stretch s =
        weft_stretch_at(t, (int32_t)(turns ? min_i64(j, t->extents[1] - LINES) : j), k);
    char *x = data + s.offset, *y = room + s.place * real_bytes;
    if (turns) {
      turn_lines(stores, bytes, x, t->steps[1], y, place_step, s.count);
    } else if (step == bytes && place_step == bytes) {
      memcpy(stores ? x : y, stores ? y : x, (size_t)(s.count * bytes));
    } else {
      for (int64_t i = 0; i < s.count; i++, x += step, y += place_step)
        memcpy(stores ? x : y, stores ? y : x, (size_t)bytes);
    }
  }
}

static void widen_in_room(const weft_transfer *t, char *room) {
  for (int64_t i = 0; i < t->extents[0]; i++) {
    int64_t *whole = (int64_t *)room + t->at + i * t->places[0];
    int32_t narrow;
    memcpy(&narrow, whole, sizeof narrow);
    *whole = narrow;
  }
}

/* An i32 is the first bytes of the room's integer. */
WEFT_INLINE void move(const bool stores, const weft_solver_job *job, int64_t index, char *room) {
  const int real_bytes = job->real_bytes;
  for (const weft_transfer *t = job->transfers; t < job->transfers + job->transfer_count; t++) {
    if (stores ? !t->is_written : !t->is_read) continue;
    char *const data = t->data + weft_batch_offset(job, t, index);
    const int bytes = t->parts ? t->parts * real_bytes : 4;
    if (stores && t->conjugates) weft_conjugate_in_room(t, real_bytes, real_bytes, room);
    for (int32_t k = 0; k < t->extents[2]; k++) {
      if (bytes == 4) move_lines(stores, 4, t, data, room, real_bytes, k);
      if (bytes == 8) move_lines(stores, 8, t, data, room, real_bytes, k);
      if (bytes == 16) move_lines(stores, 16, t, data, room, real_bytes, k);
    }
    if (!stores && t->conjugates) weft_conjugate_in_room(t, real_bytes, real_bytes, room);
    if (!stores && t->parts == 0 && real_bytes == 8) widen_in_room(t, room);
  }
}

int64_t weft_drive_alone(const weft_solver_job *job, weft_room_solver *solver, int64_t begin,
                         int64_t end, char *workspace) {
  int64_t first_bad = -1;
  for (int64_t index = begin; index < end; index++) {
    move(false, job, index, workspace);
    if (solver(&job->problem, workspace) && first_bad < 0) first_bad = index;
    move(true, job, index, workspace);
  }
  return first_bad;
}
