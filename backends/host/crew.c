/* Which member of a team runs next, and when a meeting is complete. */
#include "backends/host/crew.h"

#include <setjmp.h>
#include <string.h>

#include "backends/host/fiber.h"

enum {
  MOST_WARPS = WEFT_MAX_TEAM_SIZE / WEFT_WARP_SIZE,
  /* Stacks a power of two apart would have their tops in the same few cache sets. */
  STAGGER = 5 * WEFT_CACHE_LINE,
  /* Under the lowest stack, so that an overrun stays in our memory until it is found. It is twice
     what a GPU allows a thread, and costs nothing while it is untouched. */
  OVERRUN_ROOM = 1 << 20
};

/* Guard pages would take two mappings a member, and Linux allows a process 65,530. Instead this
   word lies under each stack, and is looked at before any other member runs. */
static const uint64_t canary = 0x57454654535441C3;

typedef struct {
  weft_fiber fiber; /* first, so that a fiber's address is its member's */
  weft_crew *crew;
} member_state;

struct weft_crew {
  weft_crew_shape shape;
  int rank, finished, at_team_meeting;
  uint32_t ready_warps, ready[MOST_WARPS], at_warp_meeting[MOST_WARPS]; /* sets of lanes */
  weft_crew_outcome outcome;
  void (*member)(void *context, int rank);
  void *context;
  member_state *members;
  const weft_meeting **seats; /* where each waits */
  char *stacks;
  weft_fiber thread;
  jmp_buf escape; /* for a crew of one */
};

static int64_t stack_pitch(weft_crew_shape shape) { return shape.stack_bytes + STAGGER; }

static int64_t record_bytes(weft_crew_shape shape) {
  const size_t each = sizeof(member_state) + sizeof(const weft_meeting *);
  return round_up((int64_t)(sizeof(weft_crew) + (size_t)shape.size * each), WEFT_CACHE_LINE);
}

static int64_t stacks_bytes(weft_crew_shape shape) {
  return shape.size > 1 ? OVERRUN_ROOM + shape.size * stack_pitch(shape) : 0;
}

int64_t weft_crew_bytes(weft_crew_shape shape) { return stacks_bytes(shape) + record_bytes(shape); }

static char *stack_of(const weft_crew *crew, int rank) {
  return crew->stacks + OVERRUN_ROOM + rank * stack_pitch(crew->shape);
}

weft_crew *weft_crew_place(char *memory, weft_crew_shape shape) {
  weft_crew *crew = (weft_crew *)(memory + stacks_bytes(shape)); /* above any overrun */
  crew->shape = shape;
  crew->rank = crew->at_team_meeting = 0;
  crew->outcome = (weft_crew_outcome){0, 0};
  crew->members = (member_state *)(crew + 1);
  crew->seats = (const weft_meeting **)(crew->members + shape.size);
  crew->stacks = memory;
  crew->thread = (weft_fiber){0};
  for (int w = 0; w * WEFT_WARP_SIZE < shape.size; w++) crew->at_warp_meeting[w] = 0;
  for (int rank = 0; shape.size > 1 && rank < shape.size; rank++) {
    crew->members[rank].crew = crew;
    memcpy(stack_of(crew, rank), &canary, sizeof canary);
  }
  return crew;
}

int weft_crew_rank(const weft_crew *crew) { return crew->rank; }

void weft_host_abandon(void *runner, weft_team_fault fault, int line) {
  weft_crew *crew = runner;
  crew->outcome = (weft_crew_outcome){fault, line};
  if (crew->shape.size == 1) longjmp(crew->escape, 1);
  weft_fiber_leave(&crew->members[crew->rank].fiber, &crew->thread);
}

static void make_ready(weft_crew *crew, int warp, uint32_t lanes) {
  crew->ready[warp] = lanes;
  if (lanes) crew->ready_warps |= UINT32_C(1) << warp;
}

static void make_all_ready(weft_crew *crew) {
  crew->ready_warps = 0;
  for (int first = 0; first < crew->shape.size; first += WEFT_WARP_SIZE) {
    const int64_t missing = max_i64(first + WEFT_WARP_SIZE - crew->shape.size, 0);
    make_ready(crew, first / WEFT_WARP_SIZE, UINT32_MAX >> missing);
  }
}

WEFT_INLINE void take(weft_crew *crew, unsigned rank) {
  crew->rank = (int)rank;
  crew->ready[rank / WEFT_WARP_SIZE] &= ~(UINT32_C(1) << rank % WEFT_WARP_SIZE);
  if (!crew->ready[rank / WEFT_WARP_SIZE]) {
    crew->ready_warps &= ~(UINT32_C(1) << rank / WEFT_WARP_SIZE);
  }
}

WEFT_INLINE unsigned first_of(const weft_crew *crew, uint32_t set) {
  return (unsigned)(crew->shape.last_first ? 31 - __builtin_clz(set) : __builtin_ctz(set));
}

WEFT_INLINE weft_fiber *take_next(weft_crew *crew) {
  const unsigned warp = first_of(crew, crew->ready_warps);
  take(crew, warp * WEFT_WARP_SIZE + first_of(crew, crew->ready[warp]));
  return &crew->members[crew->rank].fiber;
}

WEFT_INLINE void check_stack(weft_crew *crew, int line) {
  const char *stack = crew->members[crew->rank].fiber.stack;
  if (WEFT_UNLIKELY((const char *)__builtin_frame_address(0) < stack ||
                    memcmp(stack, &canary, sizeof canary) != 0)) {
    weft_host_abandon(crew, WEFT_TEAM_FAULT_STACK, line);
  }
}

static void run_member(weft_fiber *self) {
  weft_crew *crew = ((member_state *)self)->crew;
  crew->member(crew->context, crew->rank);
  check_stack(crew, 0);
  crew->seats[crew->rank] = NULL;
  if (++crew->finished == crew->shape.size) weft_fiber_leave(self, &crew->thread);
  if (crew->ready_warps) weft_fiber_leave(self, take_next(crew));
  int waiting = 0;
  while (!crew->seats[waiting]) waiting++;
  weft_host_abandon(crew, WEFT_TEAM_FAULT_UNREACHED, crew->seats[waiting]->line);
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
    weft_fiber_prepare(&crew->members[rank].fiber, stack_of(crew, rank),
                       (size_t)stack_pitch(crew->shape), run_member);
  }
  make_all_ready(crew);
  weft_fiber_switch(&crew->thread, take_next(crew));
  if (crew->outcome.fault) weft_fiber_forget(crew->stacks, (size_t)stacks_bytes(crew->shape));
  return crew->outcome;
}

static void require_alike(weft_crew *crew, const weft_meeting *own, const weft_meeting *other) {
  if (WEFT_UNLIKELY(other->kind != own->kind || other->size != own->size ||
                    (!own->lanes && other->line != own->line))) {
    weft_host_abandon(crew, WEFT_TEAM_FAULT_MISMATCH, own->line);
  }
}

static WEFT_NOINLINE void hold_team_meeting(weft_crew *crew, const weft_meeting *own) {
  for (int rank = 0; rank < crew->shape.size; rank++) require_alike(crew, own, crew->seats[rank]);
  weft_hold_meeting(crew->seats, crew->shape.size, 0, own);
  crew->at_team_meeting = 0;
  make_all_ready(crew);
  take(crew, (unsigned)crew->rank);
}

/* All of the lanes are waiting, but some may be at a meeting of other lanes, and come later. */
static WEFT_NOINLINE bool try_warp_meeting(weft_crew *crew, const weft_meeting *own) {
  const int warp = crew->rank / WEFT_WARP_SIZE, first = warp * WEFT_WARP_SIZE;
  const int count = WEFT_WARP_SIZE - __builtin_clz(own->lanes);
  const weft_meeting *seats[WEFT_WARP_SIZE];
  for (int lane = 0; lane < count; lane++) {
    seats[lane] = own->lanes >> lane & 1 ? crew->seats[first + lane] : NULL;
    if (!seats[lane]) continue;
    if (seats[lane]->lanes != own->lanes) return false;
    require_alike(crew, own, seats[lane]);
  }
  weft_hold_meeting(seats, count, first, own);
  crew->at_warp_meeting[warp] &= ~own->lanes;
  make_ready(crew, warp, crew->ready[warp] | own->lanes);
  take(crew, (unsigned)crew->rank);
  return true;
}

void weft_host_meet(void *runner, const weft_meeting *meeting) {
  weft_crew *crew = runner;
  const unsigned rank = (unsigned)crew->rank;
  crew->seats[rank] = meeting;
  if (WEFT_UNLIKELY(crew->shape.size == 1)) {
    weft_hold_meeting(crew->seats, 1, 0, meeting);
    return;
  }
  check_stack(crew, meeting->line);
  if (meeting->lanes) {
    uint32_t *waiting = &crew->at_warp_meeting[rank / WEFT_WARP_SIZE];
    *waiting |= UINT32_C(1) << rank % WEFT_WARP_SIZE;
    if (!(meeting->lanes & ~*waiting) && try_warp_meeting(crew, meeting)) return;
  } else if (++crew->at_team_meeting == crew->shape.size) {
    hold_team_meeting(crew, meeting);
    return;
  }
  if (!crew->ready_warps) weft_host_abandon(crew, WEFT_TEAM_FAULT_UNREACHED, meeting->line);
  weft_fiber_switch(&crew->members[rank].fiber, take_next(crew));
}
