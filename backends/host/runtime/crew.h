/* A crew runs the members of a team on one thread. Each member is a fiber that runs until it must
   wait at a meeting, which is a barrier or a collective call. The last member to arrive works out
   what all of them get. weft_host_meet() and weft_host_abandon() take the crew as their
   `runner`. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_CREW_H
#define WEFT_BACKENDS_HOST_RUNTIME_CREW_H

#include <weft/kernel/detail/abi.h>

#include "backends/host/runtime/fiber.h"
#include "backends/host/runtime/stacks.h"

typedef struct weft_crew weft_crew;

typedef struct {
  int size;
  int last_first; /* whether to run members from the highest rank down */
} weft_crew_shape;

typedef struct {
  weft_team_fault fault; /* 0 if every member returned */
  int line;
} weft_crew_outcome;

/* The memory that weft_crew_place() needs, rounded up to whole cache lines. */
int64_t weft_crew_bytes(int size);
enum { WEFT_CREW_OF_ONE_BYTES = 1024 + 2 * sizeof(weft_fiber) }; /* enough for a crew of one */

/* An empty set of stacks that give a member this many bytes, and room for an overrun. */
weft_stacks weft_crew_stacks(int64_t bytes);

/* Builds a crew in `memory`. The members take stacks from `first_stack` on. A crew of one runs on
   the caller's stack instead. */
weft_crew *weft_crew_place(char *memory, weft_crew_shape shape, const weft_stacks *stacks,
                           int64_t first_stack);

/* Calls member(context, rank) for each rank. After a fault the crew must be placed again. */
weft_crew_outcome weft_crew_run(weft_crew *crew, void (*member)(void *context, int rank),
                                void *context);

/* The rank of the member that is running. */
int weft_crew_rank(const weft_crew *crew);

/* Writes the `out` of each meeting in seats[0] to seats[count - 1], all of one kind. Seat s belongs
   to the member with rank first + s, and is NULL for a lane that takes no part. */
void weft_hold_meeting(const weft_meeting *const *seats, int count, int first,
                       const weft_meeting *any);

#endif
