/* One of each thing that a profiler is told of. scripts/profiling.sh has what it should see. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/kernel.h>

WEFT_REDUCE(count_up, int, unused, i, int, count) { ++*count; }
WEFT_FN int itself(const int *step, int64_t i) { return *step * (int)i; }
WEFT_INCLUSIVE_SCAN(triangles, int, step, i, int, itself, prefix) {}
WEFT_TEAM(idle_teams, int, unused, team) {}

int main(void) {
  weft_space *space = NULL;
  if (weft_space_create("serial", &space) != WEFT_OK) return puts(weft_last_error()), 1;
  weft_view a, b;
  int count = 0;
  bool good = weft_region_begin(space, "100% <step> $(x)") == WEFT_OK;
  good &= weft_view_allocate(space, "A", WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, (int64_t[]){2, 2},
                             &a) == WEFT_OK;
  good &= weft_view_mirror(space, "B", a, WEFT_HOST, &b) == WEFT_OK;
  good &= weft_deep_copy(space, b, a) == WEFT_OK;
  good &= weft_gemm(space, weft_real(1), a, a, weft_real(0), b) == WEFT_OK;
  good &= weft_gemm(space, weft_real(1), a, a, weft_real(0), a) == WEFT_ERROR_ARGUMENT;
  good &= weft_axpy(space, weft_real(2), a, b) == WEFT_OK;
  good &= count_up(space, weft_upto(5000), 0, &count) == WEFT_OK && count == 5000;
  good &= triangles(space, weft_upto(4), 1, &count) == WEFT_OK && count == 6;
  good &= idle_teams(space, weft_teams(2, 1, 0), 0) == WEFT_OK;
  good &= weft_region_end(space) == WEFT_OK;
  good &= weft_region_end(space) == WEFT_ERROR_ARGUMENT;
  fflush(stdout);
  if (fork() == 0) exit(0); /* with no report of its own */
  wait(NULL);
  good &= weft_view_free(NULL, a) == WEFT_OK;
  if (getenv("FINISH_EARLY")) weft_profiling_finish();
  good &= weft_view_free(space, b) == WEFT_OK;
  weft_space_destroy(space);
  return !good;
}
