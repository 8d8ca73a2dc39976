/* A kernel while it is being written: its instructions, pointers, loops and vector registers. */
#ifndef WEFT_BACKENDS_HOST_GEMM_GENERATOR_BUILDER_H
#define WEFT_BACKENDS_HOST_GEMM_GENERATOR_BUILDER_H

#include "backends/host/gemm/generator/generator.h"

enum { MOST_WORDS = 16, MOST_REGISTERS = 32 };

/* Where in memory each word of a vector is. If `type` has 16 bits, so has each word there. */
typedef struct {
  int base, count;
  weft_dtype type;
  int32_t offsets[MOST_WORDS];
  /* Each word lies in a run of this many that may all be read, and has this place in its run. */
  int32_t run, places[MOST_WORDS];
} weft_words;

typedef struct {
  int users;
  /* Nonzero while the value is kept for reuse. A bit is cleared when a shuffle takes that word of
     each piece, so a value is dropped once it has been used up. */
  unsigned kept;
  unsigned last_use;
  weft_words holds;
} weft_register;

/* Instructions, by what they keep busy. */
typedef struct {
  float loads, stores, others;
} weft_counts;

typedef struct {
  const weft_encoder *encoder;
  weft_generated *result; /* NULL if the instructions are only counted */
  weft_machine_code out;
  weft_counts counts;
  bool failed, has_merged;
  int64_t pending[R_CONSTANTS + 1]; /* how far each pointer has moved that its register has not */
  int depth;                        /* of loops */
  int stream_bytes;                 /* C's stores are streams of this size; or 0 */
  unsigned clock;
  int most_occupied;
  weft_register registers[MOST_REGISTERS];
} weft_builder;

void weft_start_builder(weft_builder *b, const weft_encoder *encoder, weft_generated *result);

/* Its `offset` counts from where the pointer `base` has been moved to. */
void weft_emit(weft_builder *b, weft_instruction in);
#define EMIT(b, ...) weft_emit(b, (weft_instruction){.operation = __VA_ARGS__})

/* Costs no instruction until a loop needs one. */
void weft_move(weft_builder *b, int pointer, int64_t bytes);

/* Moves the registers, so that nothing is pending. */
void weft_settle(weft_builder *b);

/* The earlier end of a jump. The pointers are moved so that as much is pending at the later end. */
typedef struct {
  weft_instruction by;
  int64_t at, pending[R_CONSTANTS];
} weft_jump;

/* `by` is an instruction that goes somewhere, without its target. */
weft_jump weft_jump_ahead(weft_builder *b, weft_instruction by);
void weft_land(weft_builder *b, const weft_jump *jump);
weft_jump weft_mark(weft_builder *b);
void weft_jump_back(weft_builder *b, const weft_jump *mark, weft_instruction by);

typedef struct {
  int counter; /* 0 if the body runs just once */
  int64_t each;
  weft_jump top, skip; /* only a loop on a register has a skip */
} weft_loop;

/* Each pass moves the pointers as far as the body does. The first loop runs `count` times. The
   second takes `each` from the register `counter` for as long as that leaves `spare`. */
weft_loop weft_begin_loop(weft_builder *b, int64_t count);
weft_loop weft_begin_loop_on(weft_builder *b, int counter, int64_t each, int64_t spare);
void weft_end_loop(weft_builder *b, const weft_loop *loop);

weft_words weft_run_of(int base, int64_t offset, int bytes);
weft_words weft_constant(weft_builder *b, const uint32_t *words, int count);

/* A register is the caller's until it is released. A value that has been kept may outlast that. */
int weft_take(weft_builder *b);
static inline void weft_release(weft_builder *b, int r) { b->registers[r].users--; }
int weft_occupied(const weft_builder *b);

/* The rest is in vectors.c. */

/* Each returns a register with these words. The second's is shared, and must not be changed. */
int weft_fetch(weft_builder *b, const weft_words *w);
int weft_fetch_kept(weft_builder *b, const weft_words *w);

/* Emits arithmetic whose y is these words. */
void weft_emit_with(weft_builder *b, weft_instruction in, const weft_words *y);

/* 16-bit words come packed in the lower half of the register. */
void weft_store(weft_builder *b, const weft_words *w, int r);

/* Which of `count` things a slot holds. With too few to go round they repeat, or make two
   halves that overlap, so that a vector of them takes at most two loads. */
static inline int weft_spread(int slot, int slots, int count) {
  if (slots & (slots - 1)) return slot < count ? slot : count - 1;
  while (slots / 2 >= count) slots /= 2;
  slot &= slots - 1;
  return slot < slots / 2 ? slot : slot - slots + count;
}

#endif
