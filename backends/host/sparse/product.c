/* Block-sparse products on a CPU: sharing out the rows, and finding each run of them a kernel.
   Threads never share a sum, so the bits do not depend on their number. */
#include "backends/host/gemm/plan/choose.h"
#include "backends/host/runtime/own_kernels.h"
#include "backends/host/sparse/gathered.h"

enum {
  LEAST_PART_SIDE = 16, /* of a matrix of C that is cut among threads */
  MOST_USUAL_TERMS = 64
};

typedef struct {
  const weft_host *host;
  const weft_sparse_product *of;
  const int32_t *starts;
  int32_t only_row[2]; /* the starts of a product that has none */
  weft_gemm_epilogue epilogue;
  weft_descriptor term;
  weft_gemm_method gathered; /* set if the recipe is not native */
  int64_t most_terms;        /* in a row that a kernel can take where it lies; may be 0 */
  int threads, parts;        /* each matrix of C is cut into parts if there are few rows */
} job;

static weft_descriptor describe_term(const job *j) {
  const weft_sparse_product *p = j->of;
  const weft_gemm_shape *shape = &p->shape;
  const int *setting = j->host->space->settings.value, prefetch = setting[WEFT_KEY_GEMM_PREFETCH];
  const double bytes = (double)p->terms * weft_gemm_bytes(shape) / j->threads;
  const int mean = (int)min_i64(divide_up(p->terms, p->rows), MOST_USUAL_TERMS);
  return (weft_descriptor){
      .m = shape->m,
      .n = shape->n,
      .k = shape->k,
      .step = p->step,
      .alpha = j->epilogue.alpha.kind,
      .beta = j->epilogue.beta.kind,
      .input = shape->recipe.a,
      .output = shape->recipe.c,
      .addressing = WEFT_BY_INDICES,
      .conjugate_a = shape->conjugate_a,
      .conjugate_b = shape->conjugate_b,
      .terms = {.looked_up = (uint8_t)((p->indices.a != NULL) | (p->indices.b != NULL) << 1),
                .are_deep =
                    min_i64(p->longest_row, j->most_terms) * shape->k.extent > WEFT_GEMM_DEPTH,
                .usual = (uint8_t)weft_power_of_two_from(mean)},
      .streams = prefetch == WEFT_SWITCH_AUTO ? bytes > 2 * (double)j->host->caches.level2
                                              : prefetch == WEFT_SWITCH_ON,
      .races = setting[WEFT_KEY_GEMM_RACE],
      .prefetch = (uint8_t)prefetch,
      .vector_bytes = (uint8_t)j->host->isa.gemm[shape->recipe.sum]->vector_bytes};
}

/* Generated code widens 16-bit operands itself, but a 16-bit C cannot carry a sum past a cut. Arm
   rounds to f16 in the caller's mode, where the result must be the nearest. */
static int64_t most_terms_in_place(const weft_sparse_product *p) {
  const weft_gemm_recipe recipe = p->shape.recipe;
  if (recipe.native) return INT32_MAX;
  if (recipe.unit != WEFT_UNIT_FMA || !dtype_is_half(recipe.a) || p->shape.k.extent == 0) return 0;
  if (recipe.c == WEFT_F16 && !rounds_to_nearest()) return 0;
  return recipe.c == WEFT_F32 ? INT32_MAX : WEFT_GEMM_DEPTH / p->shape.k.extent;
}

static void plan(const weft_space *space, const weft_sparse_product *p, job *j) {
  j->host = space->state, j->of = p;
  j->only_row[0] = 0, j->only_row[1] = (int32_t)p->terms;
  j->starts = p->indices.starts ? p->indices.starts : j->only_row;
  weft_gemm_start_epilogue(&p->shape, p->alpha, p->beta, &j->epilogue);
  const int worth = weft_host_threads_now(
      j->host, (double)(p->terms + p->rows) * weft_gemm_cycles(&p->shape), j->host->threads);
  const int64_t longer_side = max_i64(p->shape.m.extent, p->shape.n.extent);
  j->parts = (int)max_i64(min_i64(worth / p->rows, longer_side / LEAST_PART_SIDE), 1);
  j->threads = (int)min_i64(worth, p->rows * j->parts);
  j->most_terms = most_terms_in_place(p);
  j->term = describe_term(j);
  j->gathered.workspace_bytes = 0;
  if (!p->shape.recipe.native) weft_choose_gathered(j->host, &p->shape, &j->gathered);
}

/* Shares have the same work, where a row counts for as much as a term. */
static int64_t first_row(const job *j, int share, int shares) {
  const int64_t work = share_begin(j->of->terms + j->of->rows, share, shares);
  int64_t low = 0, high = j->of->rows;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (j->starts[middle] + middle < work) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* Cuts the term down to one part of C, and returns where that part starts. */
static weft_gemm_place take_part(const job *j, int part, weft_descriptor *d) {
  weft_gemm_axis *longer = d->m.extent > d->n.extent ? &d->m : &d->n;
  const int64_t units = divide_up(longer->extent, LEAST_PART_SIDE);
  const int64_t first = share_begin(units, part, j->parts) * LEAST_PART_SIDE;
  longer->extent =
      min_i64(share_begin(units, part + 1, j->parts) * LEAST_PART_SIDE, longer->extent) - first;
  return weft_gemm_move(j->of->start, longer->step, first);
}

static bool multiplies(const job *j) {
  return j->term.k.extent > 0 && j->term.alpha != WEFT_FACTOR_ZERO;
}

/* Returns NULL if there is no generated code yet, or never will be. */
static weft_gemm_kernel *kernel_for(const job *j, const weft_descriptor *d, int64_t terms,
                                    bool insists) {
  if (!multiplies(j) || j->most_terms == 0 || d->k.extent > WEFT_GEMM_DEPTH) return NULL;
  return weft_find_kernel(j->host, d, (double)terms * weft_cycles_of(d), insists);
}

/* One thread's work. */
typedef struct {
  const job *job;
  weft_descriptor term;
  weft_gemm_epilogue epilogue;
  weft_term_lists lists;
  char *c;
} share;

/* Returns the first row from `row` that is empty or has more than `most` terms, or else `end`. */
static int64_t end_of_run(const job *j, int64_t most, int64_t row, int64_t end) {
  if (!j->of->has_empty_rows && j->of->longest_row <= most) return end;
  while (row < end && (uint64_t)(j->starts[row + 1] - j->starts[row] - 1) < (uint64_t)most) row++;
  return row;
}

/* A row that no kernel takes where it lies. With a native recipe, it has nothing to multiply. */
static void run_other_row(const share *s, int64_t row) {
  const job *j = s->job;
  const weft_descriptor *d = &s->term;
  const int64_t first = j->starts[row], end = multiplies(j) ? j->starts[row + 1] : first;
  char *c = s->c + row * d->step.c;
  if (first == end && d->beta == WEFT_FACTOR_ONE) return;
  if (j->of->shape.recipe.native) {
    const weft_gemm_method scaling = {j->host, NULL, j->of->shape.recipe, d->m, d->n, .step = {0}};
    weft_gemm_scale(&scaling, &s->epilogue, (weft_gemm_place){.c = c}, 1);
  } else {
    weft_multiply_gathered(&j->gathered, d, &s->epilogue, &s->lists, first, end, c);
  }
}

static void run_rows(const share *s, int64_t row, int64_t end) {
  const job *j = s->job;
  const weft_gemm_recipe recipe = j->of->shape.recipe;
  weft_gemm_kernel *kernel = kernel_for(j, &s->term, j->starts[end] - j->starts[row], false);
  const int64_t most = kernel || (recipe.native && multiplies(j)) ? j->most_terms : 0;
  while (row < end) {
    const int64_t count = most > 0 ? end_of_run(j, most, row, end) - row : 0;
    const weft_gemm_place at = {(const char *)(j->starts + row), (const char *)&s->lists,
                                s->c + row * s->term.step.c};
    if (count == 0) {
      run_other_row(s, row);
    } else if (kernel) {
      weft_run_kernel(j->host, kernel, &s->epilogue, &at, count);
    } else {
      j->host->isa.gemm[recipe.sum]->multiply(&s->term, &s->epilogue, &at, count);
    }
    row += max_i64(count, 1);
  }
}

static void run_share(void *context, int thread) {
  const job *j = context;
  const int shares = j->threads / j->parts, own = thread / j->parts;
  share s = {.job = j, .term = j->term, .epilogue = j->epilogue};
  const weft_gemm_place at = take_part(j, thread % j->parts, &s.term);
  s.lists = (weft_term_lists){{at.a, at.b}, .indices = {j->of->indices.a, j->of->indices.b}};
  s.c = at.c;
  if (s.epilogue.workspace) s.epilogue.workspace += thread * j->gathered.workspace_bytes;
  run_rows(&s, first_row(j, own, shares), first_row(j, own + 1, shares));
}

static weft_status multiply(const char *operation, weft_space *space,
                            const weft_sparse_product *p) {
  const set_aside_state aside = weft_gemm_set_aside(p->shape.recipe);
  job j;
  plan(space, p, &j);
  weft_workspace workspace;
  const weft_status status =
      weft_workspace_borrow(operation, &((weft_host *)space->state)->pool,
                            j.threads * j.gathered.workspace_bytes, &workspace);
  if (status == WEFT_OK) {
    j.epilogue.workspace = workspace.memory;
    weft_host_parallel(j.host, j.threads, run_share, &j);
    weft_workspace_return(workspace);
  }
  put_back(&aside);
  return status;
}

static void describe(const weft_space *space, const weft_sparse_product *p, weft_gemm_info *info) {
  const set_aside_state aside = weft_gemm_set_aside(p->shape.recipe);
  job j;
  plan(space, p, &j);
  put_back(&aside);
  take_part(&j, 0, &j.term);
  /* The log tells of the kernel that a call had. A question makes the kernel, as a plan does. */
  const weft_gemm_kernel *kernel = kernel_for(&j, &j.term, p->start.c ? 0 : p->terms, true);
  if (kernel) info->kernel = weft_kernel_word(kernel);
  if (!p->shape.recipe.native && multiplies(&j) && (!kernel || p->longest_row > j.most_terms)) {
    info->path = "gathered";
    if (j.gathered.uses_bf16_dot) info->unit = "bf16_dot";
  }
  info->threads = j.threads;
  info->prefetch = j.term.streams;
  info->workspace_bytes = j.gathered.workspace_bytes;
}

static weft_status diagonal(const char *operation, weft_space *space,
                            weft_diagonal_job *arguments) {
  enum { ELEMENT_CYCLES = 20 };
  const double cycles = ELEMENT_CYCLES * (double)arguments->m * (double)arguments->k +
                        (double)arguments->terms / (double)arguments->rows;
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_host_diagonal_kernel(), NULL, cycles);
  arguments->shares = 1;
  return weft_launch_loop(space, &loop, arguments,
                          (weft_range[]){weft_upto(arguments->rows), weft_upto(1)});
}

static weft_status exchange(const char *operation, weft_space *space, weft_exchange_job *job) {
  enum { ELEMENT_CYCLES = 3 };
  const int64_t items = job->gathers ? job->terms : job->rows;
  const double cycles = ELEMENT_CYCLES * (double)job->width * (double)job->terms / (double)items;
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_host_exchange_kernel(job->gathers), NULL, cycles);
  job->shares = 1;
  return weft_launch_loop(space, &loop, job, (weft_range[]){weft_upto(items)});
}

const weft_sparse_backend weft_host_sparse = {multiply, describe, diagonal, exchange};
