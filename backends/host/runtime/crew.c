/* Which member of a team runs next, and when a meeting is complete. */
#include "backends/host/runtime/crew.h"

#include <setjmp.h>

enum {
  MOST_WARPS = WEFT_MAX_TEAM_SIZE / WEFT_WARP_SIZE,
  /* Stacks are whole pages, which would put their tops in the same few cache sets. */
  STAGGER = 5 * WEFT_CACHE_LINE,
  STAGGERED_BYTES = 4096,
  /* Extra stack below what a member is promised, so that an overrun can be reported and need not
     fault. */
  OVERRUN_ROOM = 1 << 20
};

typedef struct member_state {
  weft_fiber fiber;          /* first, so that a fiber's address is its member's */
  struct member_state *next; /* in the list of those that are ready to run */
  const weft_meeting *seat;  /* the meeting that the member waits at; NULL once it has finished */
  weft_crew *crew;
  uint32_t *warp_waiting, lane_bit;
  int rank;
} member_state;

struct weft_crew {
  weft_crew_shape shape;
  member_state *running, *ready;
  int finished, team_waiting;
  uint32_t warp_waiting[MOST_WARPS]; /* the lanes that are at a warp's meeting */
  weft_crew_outcome outcome;
  void (*member)(void *context, int rank);
  void *context;
  char *const *stacks;
  int64_t stack_bytes;
  const weft_meeting **seats; /* gathered for a meeting */
  weft_fiber thread;
  jmp_buf escape; /* for a crew of one */
  member_state members[];
};

_Static_assert(sizeof(weft_crew) + sizeof(member_state) + sizeof(void *) <= WEFT_CREW_OF_ONE_BYTES,
               "a crew of one fits");

int64_t weft_crew_bytes(int size) {
  const size_t each = sizeof(member_state) + sizeof(const weft_meeting *);
  return round_up((int64_t)(sizeof(weft_crew) + (size_t)size * each), WEFT_CACHE_LINE);
}

weft_stacks weft_crew_stacks(int64_t bytes) {
  return weft_stacks_of(OVERRUN_ROOM + bytes + STAGGERED_BYTES);
}

weft_crew *weft_crew_place(char *memory, weft_crew_shape shape, const weft_stacks *stacks,
                           int64_t first_stack) {
  weft_crew *crew = (weft_crew *)memory;
  crew->shape = shape;
  crew->running = crew->members;
  crew->team_waiting = 0;
  crew->outcome = (weft_crew_outcome){0, 0};
  crew->stacks = shape.size > 1 ? stacks->lowest + first_stack : NULL;
  crew->stack_bytes = shape.size > 1 ? stacks->bytes : 0;
  crew->seats = (const weft_meeting **)(crew->members + shape.size);
  crew->thread = (weft_fiber){0};
  for (int rank = 0; rank < shape.size; rank++) {
    member_state *m = &crew->members[rank];
    m->crew = crew;
    m->warp_waiting = &crew->warp_waiting[rank / WEFT_WARP_SIZE];
    *m->warp_waiting = 0;
    m->lane_bit = UINT32_C(1) << rank % WEFT_WARP_SIZE;
    m->rank = rank;
  }
  return crew;
}

int weft_crew_rank(const weft_crew *crew) { return crew->running->rank; }

void weft_host_abandon(void *runner, weft_team_fault fault, int line) {
  weft_crew *crew = runner;
  crew->outcome = (weft_crew_outcome){fault, line};
  if (crew->shape.size == 1) longjmp(crew->escape, 1);
  weft_fiber_leave(&crew->running->fiber, &crew->thread);
}

/* Puts at the head of the ready list each of `count` members whose lane is among `lanes`, except
   the member that is running. */
WEFT_INLINE void make_ready(weft_crew *crew, member_state *first, int count, uint32_t lanes) {
  member_state *head = crew->ready, *const running = crew->running;
  const int step = crew->shape.last_first ? 1 : -1;
  for (int turn = 0, at = step > 0 ? 0 : count - 1; turn < count; turn++, at += step) {
    if (!(first[at].lane_bit & lanes) || &first[at] == running) continue;
    first[at].next = head;
    head = &first[at];
  }
  crew->ready = head;
}

WEFT_INLINE weft_fiber *take_next(weft_crew *crew) {
  member_state *next = crew->ready;
  crew->ready = next->next;
  crew->running = next;
  return &next->fiber;
}

WEFT_INLINE bool overran_stack(const member_state *self) {
  return (uintptr_t)__builtin_frame_address(0) < (uintptr_t)self->fiber.stack + OVERRUN_ROOM;
}

static void run_member(weft_fiber *fiber) {
  member_state *self = (member_state *)fiber;
  weft_crew *crew = self->crew;
  crew->member(crew->context, self->rank);
  self->seat = NULL;
  if (++crew->finished == crew->shape.size) weft_fiber_leave(fiber, &crew->thread);
  if (crew->ready) weft_fiber_leave(fiber, take_next(crew));
  const member_state *waiting = crew->members;
  while (!waiting->seat) waiting++;
  weft_host_abandon(crew, WEFT_TEAM_FAULT_UNREACHED, waiting->seat->line);
}

weft_crew_outcome weft_crew_run(weft_crew *crew, void (*member)(void *context, int rank),
                                void *context) {
  if (crew->shape.size == 1) {
    if (setjmp(crew->escape) == 0) member(context, 0);
    return crew->outcome;
  }
  crew->member = member;
  crew->context = context;
  crew->finished = 0;
  for (int rank = 0; rank < crew->shape.size; rank++) {
    weft_fiber_prepare(&crew->members[rank].fiber, crew->stacks[rank],
                       (size_t)(crew->stack_bytes - rank * STAGGER % STAGGERED_BYTES), run_member);
  }
  crew->running = crew->ready = NULL;
  make_ready(crew, crew->members, crew->shape.size, UINT32_MAX);
  weft_fiber_switch(&crew->thread, take_next(crew));
  for (int rank = 0; crew->outcome.fault && rank < crew->shape.size; rank++)
    weft_fiber_forget(&crew->members[rank].fiber);
  return crew->outcome;
}

/* Called when every member that the meeting names is waiting. Returns false, without holding the
   meeting, if some of them wait at a meeting of other lanes: they may come to this meeting
   later. */
static bool try_to_hold(weft_crew *crew, member_state *self) {
  const weft_meeting own = *self->seat;
  member_state *first = own.lanes ? self - self->rank % WEFT_WARP_SIZE : crew->members;
  const int count = own.lanes ? WEFT_WARP_SIZE - __builtin_clz(own.lanes) : crew->shape.size;
  const uint32_t lanes = own.lanes ? own.lanes : UINT32_MAX;
  const weft_meeting **seats = crew->seats;
  for (int s = 0; s < count; s++) {
    const weft_meeting *other = seats[s] = first[s].lane_bit & lanes ? first[s].seat : NULL;
    if (!other) continue;
    if (other->lanes != own.lanes) return false;
    if (other->kind != own.kind || other->size != own.size ||
        (!own.lanes && other->line != own.line)) {
      weft_host_abandon(crew, WEFT_TEAM_FAULT_MISMATCH, own.line);
    }
  }
  weft_hold_meeting(seats, count, first->rank, &own);
  if (!own.lanes) crew->team_waiting = 0;
  *self->warp_waiting &= ~own.lanes;
  make_ready(crew, first, count, lanes);
  return true;
}

WEFT_INLINE void wait_for_others(weft_crew *crew, member_state *self) {
  if (!crew->ready) weft_host_abandon(crew, WEFT_TEAM_FAULT_UNREACHED, self->seat->line);
  weft_fiber_switch(&self->fiber, take_next(crew));
}

static WEFT_NOINLINE void come_last(weft_crew *crew, member_state *self) {
  if (!try_to_hold(crew, self)) wait_for_others(crew, self);
}

void weft_host_meet(void *runner, const weft_meeting *meeting) {
  weft_crew *crew = runner;
  member_state *self = crew->running;
  const uint32_t lanes = meeting->lanes;
  if (WEFT_UNLIKELY(crew->shape.size > 1 && overran_stack(self))) {
    weft_host_abandon(crew, WEFT_TEAM_FAULT_STACK, meeting->line);
  }
  self->seat = meeting;
  if (lanes ? !(lanes & ~(*self->warp_waiting |= self->lane_bit))
            : ++crew->team_waiting == crew->shape.size) {
    come_last(crew, self);
  } else {
    wait_for_others(crew, self);
  }
}
