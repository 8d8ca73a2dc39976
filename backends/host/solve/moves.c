/* Listing a transfer's moves. */
#include "backends/host/solve/rooms.h"

typedef struct {
  weft_move *pieces, *singles;
  int real_bytes, per_piece;
  int64_t length, next_offset; /* of the run of neighbouring reals that is being listed */
  int32_t latest[4];           /* the places of its last reals, by their number modulo 4 */
} lister;

static void add_piece(lister *l) {
  l->pieces->offset = l->next_offset - 16;
  for (int i = 0; i < l->per_piece; i++)
    l->pieces->places[i] = l->latest[(l->length - l->per_piece + i) & 3];
  l->pieces++;
}

/* A last piece is moved back, to end where the run ends. */
static void end_run(lister *l) {
  if (l->length > l->per_piece && l->length & (l->per_piece - 1)) add_piece(l);
  for (int i = 0; l->length < l->per_piece && i < l->length; i++)
    *l->singles-- = (weft_move){l->next_offset - (l->length - i) * l->real_bytes, {l->latest[i]}};
  l->length = 0;
}

static inline void add_real(lister *l, int64_t offset, int32_t place) {
  if (offset != l->next_offset) end_run(l);
  l->latest[l->length++ & 3] = place;
  l->next_offset = offset + l->real_bytes;
  if (!(l->length & (l->per_piece - 1))) add_piece(l);
}

/* An i32 that the room widens goes singly. */
weft_moves weft_list_moves(const weft_transfer *t, int real_bytes, weft_move *room) {
  weft_move *const last = room + weft_reals_in(t) - 1;
  lister l = {room, last, real_bytes, .per_piece = 16 / real_bytes};
  for (int32_t k = 0; k < t->extents[2]; k++) {
    for (int32_t j = 0; j < t->extents[1]; j++) {
      weft_stretch s = weft_stretch_at(t, j, k);
      for (; s.count > 0; s.count--, s.offset += t->steps[0], s.place += t->places[0]) {
        add_real(&l, s.offset, s.place);
        if (t->parts == 2) add_real(&l, s.offset + real_bytes, s.place + 1);
        if (t->parts == 0 && real_bytes == 8) end_run(&l);
      }
    }
  }
  end_run(&l);
  return (weft_moves){room, last, l.pieces - room, last - l.singles};
}

void weft_conjugate_in_room(const weft_transfer *t, int real_bytes, int lane_bytes, char *room) {
  for (int32_t k = 0; k < t->extents[2]; k++) {
    for (int32_t j = 0; j < t->extents[1]; j++) {
      const weft_stretch s = weft_stretch_at(t, j, k);
      for (int64_t i = 0; i < s.count; i++) {
        unsigned char *im = (unsigned char *)room + (s.place + i * t->places[0] + 1) * lane_bytes;
        for (int sign = real_bytes - 1; sign < lane_bytes; sign += real_bytes) im[sign] ^= 0x80;
      }
    }
  }
}
