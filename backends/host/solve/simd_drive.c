/* The driver that gives each lane of the room a matrix. It is compiled for real types only, since a
   complex number moves as two reals. A lane with no matrix repeats the last. */
#include "backends/host/simd/rows.h"
#include "backends/host/solve/rooms.h"

typedef int32_t narrow_wholes __attribute__((vector_size(4 * LANES)));
#if REAL_BYTES == 4
typedef int32_t wholes __attribute__((vector_size(VEC_BYTES), may_alias));
#else
typedef int64_t wholes __attribute__((vector_size(VEC_BYTES), may_alias));
#endif

typedef struct {
  const weft_transfer *of;
  weft_moves moves;
  char *data;             /* of the first lane's matrix */
  int64_t offsets[LANES]; /* from there to each lane's */
  bool are_neighbours;    /* the lanes' elements lie side by side */
} operand;

/* Rooms that follow each other, for groups of matrices that do. */
typedef struct {
  vec *first, *end;
  int64_t size;
} rooms;

WEFT_INLINE void move_pieces(const bool stores, const operand *x, rooms all) {
  int64_t offsets[LANES];
  memcpy(offsets, x->offsets, sizeof offsets);
  const int64_t step = LANES * x->of->batch_steps[0];
  const weft_move *const begin = x->moves.pieces, *const end = begin + x->moves.piece_count;
  char *data = x->data;
  for (vec *room = all.first; room < all.end; room += all.size, data += step) {
    for (const weft_move *m = begin; m < end; m++) {
      char *at = data + m->offset;
      vec v[PIECE_ELEMENTS];
      OPAQUE(at);
      UNROLLED
      for (int i = 0; i < PIECE_ELEMENTS; i++)
        v[i] = stores ? room[m->places[i]] : vec_load_pieces(at, offsets + i, PIECE_ELEMENTS);
      transpose_pieces(v);
      UNROLLED
      for (int i = 0; i < PIECE_ELEMENTS; i++) {
        if (stores) vec_store_pieces(at, offsets + i, v[i]);
        if (!stores) room[m->places[i]] = v[i];
      }
    }
  }
}

/* `bytes` is less than a real's for an i32 that the room widens. */
WEFT_INLINE void move_single(const bool stores, const size_t bytes, const operand *x, char *at,
                             wholes *lanes) {
  narrow_wholes narrow;
  void *const packed = bytes < REAL_BYTES ? (void *)&narrow : lanes;
  if (stores && x->are_neighbours) {
    if (bytes < REAL_BYTES) narrow = __builtin_convertvector(*lanes, narrow_wholes);
    memcpy(at, packed, bytes * LANES);
  } else if (stores) {
    UNROLLED
    for (size_t l = 0; l < LANES; l++)
      memcpy(at + x->offsets[l], (char *)lanes + l * REAL_BYTES, bytes);
  } else {
    if (x->are_neighbours) {
      memcpy(packed, at, bytes * LANES);
    } else {
      UNROLLED
      for (size_t l = 0; l < LANES; l++)
        memcpy((char *)packed + l * bytes, at + x->offsets[l], bytes);
    }
    if (bytes < REAL_BYTES) *lanes = __builtin_convertvector(narrow, wholes);
  }
}

WEFT_INLINE void move_singles(const bool stores, const size_t bytes, const operand *x, rooms all) {
  const operand own = *x; /* which no store can change */
  const int64_t step = LANES * x->of->batch_steps[0];
  for (const weft_move *m = own.moves.singles; m > own.moves.singles - own.moves.single_count;
       m--) {
    char *at = own.data + m->offset;
    for (vec *lanes = all.first + m->places[0]; lanes < all.end; lanes += all.size, at += step)
      move_single(stores, bytes, &own, at, (wholes *)lanes);
  }
}

static void conjugate(const weft_transfer *t, rooms all) {
  for (vec *room = all.first; room < all.end; room += all.size)
    weft_conjugate_in_room(t, REAL_BYTES, VEC_BYTES, (char *)room);
}

WEFT_INLINE void move(const bool stores, const operand *x, rooms all) {
  const weft_transfer *t = x->of;
  if (stores && t->conjugates) conjugate(t, all);
  if (x->moves.piece_count > 0) move_pieces(stores, x, all);
  if (x->moves.single_count > 0 && (t->parts != 0 || REAL_BYTES == 4))
    move_singles(stores, REAL_BYTES, x, all);
  if (x->moves.single_count > 0 && t->parts == 0 && REAL_BYTES != 4)
    move_singles(stores, 4, x, all);
  if (!stores && t->conjugates) conjugate(t, all);
}

static void find_lanes(const weft_solver_job *job, int64_t first, int64_t end, operand *x) {
  const int64_t origin = weft_batch_offset(job, x->of, first),
                bytes = x->of->parts ? job->real_bytes : 4;
  x->data = x->of->data + origin;
  x->are_neighbours = true;
  for (int l = 0; l < LANES; l++) {
    x->offsets[l] = weft_batch_offset(job, x->of, min_i64(first + l, end - 1)) - origin;
    x->are_neighbours &= x->offsets[l] == l * bytes;
  }
}

weft_room_driver WEFT_PASTE(weft_drive_, ISA_AND_TYPE);
int64_t WEFT_PASTE(weft_drive_, ISA_AND_TYPE)(const weft_solver_job *job, weft_room_solver *solver,
                                              int64_t begin, int64_t end, char *workspace) {
  const int64_t size = job->problem.room, most = weft_rooms_across(job, VEC_BYTES);
  rooms all = {(vec *)workspace, .size = size};
  weft_move *moves = (weft_move *)(all.first + most * size);
  operand operands[WEFT_MOST_TRANSFERS], *const last = operands + job->transfer_count;
  for (operand *x = operands; x < last; x++) {
    x->of = &job->transfers[x - operands];
    x->moves = weft_list_moves(x->of, REAL_BYTES, moves);
    moves += weft_reals_in(x->of);
  }
  int64_t first_bad = -1;
  /* Until `alike`, the lanes keep their offsets from one group of matrices to the next. */
  for (int64_t first = begin, alike = begin; first < end;) {
    if (first == begin || first + LANES > alike) {
      alike = min_i64(round_up(first + 1, job->batch_extents[0]), end);
      for (operand *x = operands; x < last; x++) find_lanes(job, first, end, x);
    }
    const int64_t groups = max_i64(min_i64((alike - first) / LANES, most), 1);
    all.end = all.first + groups * size;
    for (const operand *x = operands; x < last; x++) {
      if (x->of->is_read) move(false, x, all);
    }
    for (vec *room = all.first; room < all.end; room += size, first += LANES) {
      const unsigned bad = solver(&job->problem, room);
      if (WEFT_UNLIKELY(bad) && first_bad < 0) first_bad = first + __builtin_ctz(bad);
    }
    for (operand *x = operands; x < last; x++) {
      if (x->of->is_written) move(true, x, all);
      if (first + LANES <= alike) x->data += groups * LANES * x->of->batch_steps[0];
    }
  }
  return first_bad;
}
