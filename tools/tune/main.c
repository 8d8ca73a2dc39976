/* weft-tune: tries the hints and thread counts on the user's products, and prints the best. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "trials.h"

static const char usage[] =
    "usage: weft-tune [SHAPE]... [--log FILE]...\n"
    "Tries Weft's GEMM paths, block sizes and thread counts, and prints the settings that win.\n"
    "  SHAPE       TYPE:SIZE[:OPTION]..., such as f64:8 or cf32:7x13x5:TN:batch=1000. SIZE is n "
    "or\n"
    "              MxNxK. The matrices are column-major, and without batch=N fill 384 KiB.\n"
    "  --log FILE  the products in the stderr of a program run with WEFT_VERBOSE=2; - reads stdin\n"
    "WEFT_SPACE and the other variables apply. Only comments and export lines go to stdout, so\n"
    "  weft-tune --log run.log > tuned.sh && . ./tuned.sh\n";

enum { MOST_VALUES = 8, TRIAL_ROUNDS = 5, FINAL_ROUNDS = 21, BAR_WIDTH = 30 };
static const double least_gain = 1.05; /* less is lost in a shared machine's noise */

typedef struct {
  const char *key;
  const char *values[MOST_VALUES]; /* until NULL */
  const char *best;                /* NULL for the default */
} knob;

static knob host_knobs[] = {
    {.key = "gemm_path", .values = {"registers", "direct", "packed", "interleaved", "blocked"}},
    {.key = "gemm_block", .values = {"24", "48", "96", "192", "384"}},
    {.key = "gemm_prefetch", .values = {"0", "1"}},
    {.key = "thread_grain", .values = {"2000", "128000"}},
    {.key = "num_threads"},
    {0}};
static knob gpu_knobs[] = {{.key = "gemm_path", .values = {"tiny", "tiled", "interleaved"}},
                           {.key = "gemm_block", .values = {"16", "32", "64"}},
                           {.key = "gemm_shared", .values = {"24", "36", "64", "96"}},
                           {.key = "gemm_cublas", .values = {"off", "16", "33", "129"}},
                           {0}};

static void offer_fewer_threads(knob *threads, int most) {
  static char texts[MOST_VALUES][12];
  for (int v = 0; most > 1 && v < MOST_VALUES - 1; v++) {
    most = v == MOST_VALUES - 2 ? 1 : most / 2;
    snprintf(texts[v], sizeof texts[v], "%d", most);
    threads->values[v] = texts[v];
  }
}

static void spell(const knob *knobs, char text[TEXT_SIZE]) {
  int used = 0;
  text[0] = '\0';
  for (const knob *k = knobs; k->key; k++) {
    if (k->best)
      used += snprintf(text + used, (size_t)(TEXT_SIZE - used), "%s=%s,", k->key, k->best);
  }
}

static void show_progress(int done, int total) {
  if (!isatty(STDERR_FILENO)) return;
  fputs("\r[", stderr);
  for (int i = 0; i < BAR_WIDTH; i++) fputc(i * total < done * BAR_WIDTH ? '#' : '.', stderr);
  fprintf(stderr, "] %d of %d%s", done, total, done == total ? "\n" : "");
}

/* One knob at a time, keeping a value only if it applies and wins twice. The gain is then measured
   afresh. */
static weft_status search(const bench *b, knob *knobs, double *gain) {
  int done = 0, total = 1;
  for (const knob *k = knobs; k->key; k++) {
    for (const char *const *value = k->values; *value; value++) total++;
  }
  char best[TEXT_SIZE] = "", tried[TEXT_SIZE];
  weft_status status = WEFT_OK;
  for (knob *k = knobs; k->key; k++) {
    for (const char *const *value = k->values; *value; value++) {
      show_progress(done++, total);
      const char *before = k->best;
      k->best = *value;
      spell(knobs, tried);
      bool applies = false;
      *gain = 1;
      status = changes_a_plan(b, tried, best, &applies);
      if (status == WEFT_OK && applies) status = compare(b, tried, best, TRIAL_ROUNDS, gain);
      if (status == WEFT_OK && *gain >= least_gain)
        status = compare(b, tried, best, TRIAL_ROUNDS, gain);
      if (status != WEFT_OK) return status;
      if (*gain < least_gain) k->best = before;
      spell(knobs, best);
    }
  }
  *gain = 1;
  if (best[0]) status = compare(b, best, "", FINAL_ROUNDS, gain);
  show_progress(total, total);
  return status;
}

typedef struct {
  char text[32];
} variable;

static variable variable_of(const knob *k) {
  variable v;
  snprintf(v.text, sizeof v.text, "WEFT_%s", k->key);
  for (char *c = v.text; *c; c++) *c = (char)toupper(*c);
  return v;
}

/* An earlier tuning must not be the mark to beat. The thread count stays, as the most allowed. */
static void forget_hints(const knob *knobs) {
  for (const knob *k = knobs; k->values[0]; k++) {
    if (getenv(variable_of(k).text)) printf("unset %s\n", variable_of(k).text);
    unsetenv(variable_of(k).text);
  }
}

static void print_result(const knob *knobs, double gain) {
  if (gain < least_gain) {
    printf("# The defaults are best: nothing that was tried is %.0f%% quicker.\n",
           100 * (least_gain - 1));
    return;
  }
  printf("# %.2fx the speed of the defaults\n", gain);
  for (const knob *k = knobs; k->key; k++) {
    if (k->best) printf("export %s=%s\n", variable_of(k).text, k->best);
  }
}

static int tune(const workloads *all) {
  forget_hints(host_knobs), forget_hints(gpu_knobs);
  weft_space *space = NULL;
  bench b = {0};
  const char *reason = NULL;
  double gain = 1;
  weft_status status = weft_space_create("verbose=0,kokkos_tools=0", &space);
  knob *knobs = weft_space_memory(space) == WEFT_DEVICE ? gpu_knobs : host_knobs;
  offer_fewer_threads(&host_knobs[sizeof host_knobs / sizeof *host_knobs - 2],
                      weft_space_num_threads(space));
  if (status == WEFT_OK) status = open_bench(space, all, &b, &reason);
  if (status == WEFT_OK) status = search(&b, knobs, &gain);
  if (status == WEFT_OK) print_result(knobs, gain);
  if (status != WEFT_OK) fprintf(stderr, "weft-tune: %s\n", reason ? reason : weft_last_error());
  close_bench(&b);
  weft_space_destroy(space);
  return status != WEFT_OK;
}

int main(int argc, char **argv) {
  workloads all = {NULL, 0};
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) return fputs(usage, stdout) < 0;
    const char *log = strncmp(word, "--log=", 6) == 0 ? word + 6
                      : strcmp(word, "--log") == 0    ? argv[++i]
                                                      : NULL;
    if (!log && word[0] == '-')
      return fprintf(stderr, "weft-tune: %s %s\n%s", word,
                     i == argc ? "needs a file" : "is not an option", usage),
             2;
    if (!(log ? add_log(&all, log) : add_argument(&all, word))) return 2;
  }
  if (all.count == 0) return fputs(usage, stderr), 2;
  const size_t found = all.count;
  const double share = keep_heaviest(&all, MOST_TUNED);
  if (found > all.count)
    printf("# The %zu heaviest of %zu shapes, which have %.0f%% of the time\n", all.count, found,
           100 * share);
  for (const workload *w = all.items; w < all.items + all.count; w++) {
    printf("# %s %lldx%lldx%lld, batch %lld, calls %.0f\n",
           weft_dtype_name((weft_dtype)w->of.types[0]), (long long)w->of.m, (long long)w->of.n,
           (long long)w->of.k, (long long)w->of.count * w->of.runs, w->calls);
  }
  return tune(&all);
}
