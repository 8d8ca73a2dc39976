/* A league on the host. Each thread runs a share of the teams, one after another. */
#include "backends/host/crew.h"
#include "backends/host/host.h"
#include "core/launch.h"

typedef struct {
  weft_host_entry entry;
  const void *arguments;
  const weft_pass *pass;
  weft_crew_shape shape;
  char *memory; /* for each part, a crew and then its scratch */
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
  char *memory = job->memory + part * job->part_bytes;
  weft_crew *crew = weft_crew_place(memory, job->shape);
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
    /* An entry runs all the teams of one member itself. */
  } while (job->shape.size > 1 && !job->failure && ++s.team.league_rank < s.pass.ranges[2].end);
}

weft_status weft_host_run_teams(weft_host *host, const weft_kernel *kernel, const void *arguments,
                                weft_pass *pass) {
  if (!pass->as.team.size) pass->as.team.size = 1; /* whose nested loops are vectorised */
  const weft_crew_shape shape = {
      .size = pass->as.team.size,
      .stack_bytes = host->settings->value[WEFT_KEY_TEAM_STACK] * INT64_C(1024)};
  const int64_t crew_bytes = weft_crew_bytes(shape);
  league_job job = {
      .entry = kernel->host[host->variant],
      .arguments = arguments,
      .pass = pass,
      .shape = shape,
      .crew_bytes = crew_bytes,
      .part_bytes = crew_bytes + round_up(pass->as.team.scratch_bytes, WEFT_CACHE_LINE),
      .parts = weft_host_threads_of(host, kernel, pass->ranges[2].end)};
  weft_workspace workspace;
  WEFT_TRY(
      weft_workspace_borrow(kernel->name, &host->pool, job.parts * job.part_bytes, &workspace));
  job.memory = workspace.memory;
  weft_host_parallel(host, job.parts, run_share, &job);
  weft_workspace_return(workspace);
  const uint64_t failure = job.failure;
  if (!failure) return WEFT_OK;
  return weft_report_team_fault(kernel->name, (weft_team_fault)(failure & 0xFF),
                                (int)(failure >> 8));
}
