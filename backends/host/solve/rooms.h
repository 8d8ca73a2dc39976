/* The two ways in which a CPU runs a solver's job. *Across* the batch, each lane of a vector is a
   matrix. *Alone*, a matrix has the core to itself, and vectors run along its rows. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_ROOMS_H
#define WEFT_BACKENDS_HOST_SOLVE_ROOMS_H

#include "blas/solve/job.h"
#include "core/support.h"
#include "core/view/dtype.h"

/* Runs the problem in a room, for one type. Returns a bit for each lane whose matrix is bad. */
typedef unsigned weft_room_solver(const weft_problem *p, void *room);

typedef weft_room_solver *weft_room_finder(const weft_problem *p);

/* Runs the matrices from `begin` to `end` in the workspace. Returns the first bad one, or -1. */
typedef int64_t weft_room_driver(const weft_solver_job *job, weft_room_solver *solver,
                                 int64_t begin, int64_t end, char *workspace);
weft_room_driver weft_drive_alone;

/* A driver across fills several small rooms at a time, within a third of a level 1 cache. The core
   then has one solver's steps to do while another waits for a division. */
static inline int64_t weft_rooms_across(const weft_solver_job *job, int64_t vector_bytes) {
  return max_i64((12 << 10) / vector_bytes / job->problem.room, 1);
}

/* One instruction set's. */
typedef struct {
  int vector_bytes;                        /* 0 if it cannot run across */
  weft_room_driver *drive_f32, *drive_f64; /* by the type of a real part */
  weft_room_finder *across[WEFT_DTYPE_END];
  weft_room_solver *alone[WEFT_DTYPE_END];
} weft_room_kernels;

extern const weft_room_kernels weft_generic_rooms;

/* A transfer as a list of moves, so that any layout is moved in pieces of 16 bytes. An offset is in
   bytes of memory, and a place in reals of the room. */
typedef struct {
  int64_t offset;
  int32_t places[4];
} weft_move;

typedef struct {
  const weft_move *pieces, *singles; /* the singles run backwards from there */
  int64_t piece_count, single_count;
} weft_moves;

/* The most moves that the transfer can have. */
static inline int64_t weft_reals_in(const weft_transfer *t) {
  return (int64_t)t->extents[0] * t->extents[1] * t->extents[2] * (t->parts == 2 ? 2 : 1);
}

weft_moves weft_list_moves(const weft_transfer *t, int real_bytes, weft_move *room);

/* The part of one line of a transfer's first dimension that is moved. */
typedef struct {
  int64_t offset, count;
  int32_t place;
} weft_stretch;

static inline weft_stretch weft_stretch_at(const weft_transfer *t, int32_t j, int32_t k) {
  const int64_t height = t->height + (int64_t)j * t->slopes[1] + (int64_t)k * t->slopes[2];
  int64_t begin = 0, end = t->extents[0];
  if (t->slopes[0] > 0 && height < 0) begin = -height;
  if (t->slopes[0] < 0 && height < end) end = height + 1;
  if (begin >= end || (t->slopes[0] == 0 && height < 0)) begin = end = 0;
  return (weft_stretch){
      begin * t->steps[0] + j * t->steps[1] + k * t->steps[2], end - begin,
      t->at + (int32_t)begin * t->places[0] + j * t->places[1] + k * t->places[2]};
}

/* Negates the imaginary parts of a transfer's elements in the room, whose lanes have this size. */
void weft_conjugate_in_room(const weft_transfer *t, int real_bytes, int lane_bytes, char *room);

#endif
