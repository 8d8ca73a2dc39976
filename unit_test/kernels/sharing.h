#include <weft/kernel.h>

typedef struct {
  int64_t value;
  int64_t *out;
} number;

WEFT_REDUCE(repeat, number, a, i, int64_t, sum) { *sum += a->value; }

WEFT_TEAM(repeat_by_members, number, a, team) {
  const int64_t sum = weft_team_reduce(team, int64_t, a->value);
  WEFT_TEAM_ONCE(team) weft_atomic_add(a->out, sum);
}
