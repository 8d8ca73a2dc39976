/* A league on the host. Each thread runs a share of the teams, one after another. */
#include "backends/host/runtime/crew.h"
#include "backends/host/runtime/host.h"
#include "core/launch/launch.h"

typedef struct {
  weft_host_entry entry;
  const void *arguments;
  const weft_pass *pass;
  weft_crew_shape shape;
  const weft_stacks *stacks;
  char *memory; /* for each part, a crew and then its scratch; NULL if teams need no workspace */
  int64_t crew_bytes, part_bytes;
  int parts;
  _Atomic uint64_t failure; /* line << 8 | fault */
} league_job;

typedef struct {
  const league_job *job;
  weft_pass pass;
  weft_team team;
} share;

static void run_member(void *context, int rank) {
  const share *s = context;
  weft_team member = s->team;
  member.rank = rank;
  member.warp = rank / WEFT_WARP_SIZE;
  member.lane = rank % WEFT_WARP_SIZE;
  member.lanes = UINT32_MAX >> max_i64((member.warp + 1) * WEFT_WARP_SIZE - member.size, 0);
  s->job->entry(s->job->arguments, &s->pass, &member);
}

static void run_share(void *context, int part) {
  league_job *job = context;
  const int64_t teams = job->pass->ranges[2].end;
  _Alignas(WEFT_CACHE_LINE) char alone[WEFT_CREW_OF_ONE_BYTES];
  char *memory = job->memory ? job->memory + part * job->part_bytes : alone;
  weft_crew *crew =
      weft_crew_place(memory, job->shape, job->stacks, (int64_t)part * job->shape.size);
  share s;
  s.job = job;
  s.pass.ranges[2].end = share_begin(teams, part + 1, job->parts);
  s.team = (weft_team){.league_rank = share_begin(teams, part, job->parts),
                       .league_size = teams,
                       .size = job->shape.size,
                       .automatic = job->pass->as.team.automatic,
                       .scratch = memory + job->crew_bytes,
                       .scratch_bytes = job->pass->as.team.scratch_bytes,
                       .runner = crew};
  do {
    const weft_crew_outcome outcome = weft_crew_run(crew, run_member, &s);
    if (outcome.fault) job->failure = (uint64_t)outcome.line << 8 | outcome.fault;
    /* If teams have one member, the kernel's entry runs the whole share of teams itself. */
  } while (job->shape.size > 1 && !job->failure && ++s.team.league_rank < s.pass.ranges[2].end);
}

/* Workspace and stacks stay with the space, for its next launch. */
static weft_status run_in_workspace(weft_host *host, const char *name, league_job *job) {
  weft_workspace workspace;
  WEFT_TRY(weft_workspace_borrow(name, &host->pool, job->parts * job->part_bytes, &workspace));
  weft_stacks own = {0}, *stacks = workspace.slot ? &workspace.slot->stacks : &own;
  if (job->shape.size > 1) {
    if (!stacks->bytes)
      *stacks = weft_crew_stacks(weft_setting(host->space, WEFT_KEY_TEAM_STACK) * INT64_C(1024));
    job->parts = weft_stacks_grow(stacks, job->shape.size, job->parts);
  }
  const int64_t stack_bytes = stacks->bytes;
  job->memory = workspace.memory;
  job->stacks = stacks;
  if (job->parts > 0) weft_host_run_parts(host, job->parts, false, run_share, job);
  job->stacks = NULL;
  weft_stacks_trim(stacks);
  weft_stacks_release(&own);
  weft_workspace_return(workspace);
  if (job->parts > 0) return WEFT_OK;
  return WEFT_FAIL(WEFT_ERROR_MEMORY, name,
                   "out of memory: cannot map a stack of %" PRId64
                   " bytes for each of %d members; lower the team's size or team_stack "
                   "(WEFT_TEAM_STACK)",
                   stack_bytes, job->shape.size);
}

weft_status weft_host_run_teams(weft_host *host, const weft_kernel *kernel, const void *arguments,
                                weft_pass *pass) {
  if (!pass->as.team.size) pass->as.team.size = 1; /* a lone member's nested loops are vectorised */
  const int64_t crew_bytes = weft_crew_bytes(pass->as.team.size);
  league_job job = {
      .entry = weft_host_entry_of(host, kernel),
      .arguments = arguments,
      .pass = pass,
      .shape = {.size = pass->as.team.size},
      .crew_bytes = crew_bytes,
      .part_bytes = crew_bytes + round_up(pass->as.team.scratch_bytes, WEFT_CACHE_LINE),
      .parts = weft_host_threads_of(host, kernel, pass->ranges[2].end)};
  /* The library's own teams have one member and no scratch, so they cannot fail for lack of
     memory. */
  if (job.shape.size == 1 && pass->as.team.scratch_bytes == 0) {
    weft_host_run_parts(host, job.parts, kernel->cycles > 0, run_share, &job);
  } else {
    WEFT_TRY(run_in_workspace(host, kernel->name, &job));
  }
  const uint64_t failure = job.failure;
  if (!failure) return WEFT_OK;
  return weft_report_team_fault(kernel->name, (weft_team_fault)(failure & 0xFF),
                                (int)(failure >> 8));
}
