/* Grouped batches. The groups' jobs and the entries go to the device as a table, and each kernel
   that they need is one launch. A chain's entries run in turn in the same blocks, with C staying in
   shared memory. The rare chain whose entries need different blocks takes launches of its own. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/gemm/method.h"
#include "backends/cuda/gemm/table.h"
#include "core/heap.h"

enum { MOST_KERNELS = 64 /* more than the number of GEMM kernels */ };

typedef struct {
  weft_cuda_destructor destroy;
  weft_cuda_queue *queue;
  int64_t member_count;
  const weft_gemm_member *members;
  weft_cuda_method *methods; /* one a member */
  int kernel_count;
  weft_cuda_kernel kernels[MOST_KERNELS];
  pthread_mutex_t lock; /* held from writing the table until its launches are queued */
  weft_cuda_table table;
} grouped_plan;

static void destroy(void *state) {
  grouped_plan *plan = state;
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  weft_cuda_table_close(&plan->table);
  weft_cuda_leave(callers);
  pthread_mutex_destroy(&plan->lock);
  free(plan->methods);
  free(plan);
}

static int64_t table_bytes(const grouped_plan *plan, int64_t entry_count) {
  return plan->member_count * (int64_t)sizeof(weft_cuda_job) +
         entry_count * (int64_t)sizeof(weft_cuda_entry);
}

static weft_status make(const char *operation, const weft_space *space, bool once,
                        grouped_plan *plan) {
  int64_t entry_count = 0;
  for (int64_t g = 0; g < plan->member_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    weft_cuda_method *method = memset(&plan->methods[g], 0, sizeof *method);
    if (member->empty) continue;
    entry_count += member->count;
    weft_cuda_choose(space, &member->shape, NULL, method);
    method->cublas = weft_cublas_call_for(space, &member->shape, NULL);
    int known = 0;
    while (known < plan->kernel_count && plan->kernels[known] != method->kernel) known++;
    const bool is_new = known == plan->kernel_count;
    if (is_new) plan->kernels[plan->kernel_count++] = method->kernel;
    WEFT_TRY(weft_cuda_prepare(operation, plan->queue, once || !is_new, method));
  }
  if (entry_count == 0) return WEFT_OK;
  if (entry_count > INT32_MAX || plan->member_count > INT32_MAX) {
    return WEFT_REFUSE(operation, "the batch has %" PRId64 " entries, and a GPU takes under 2^31",
                       max_i64(entry_count, plan->member_count));
  }
  return weft_cuda_table_open(operation, plan->queue, table_bytes(plan, entry_count), once,
                              &plan->table);
}

weft_status weft_cuda_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state) {
  grouped_plan *plan = *state = weft_heap_allocate(operation, "a plan", 1, sizeof *plan);
  if (!plan) return WEFT_ERROR_MEMORY;
  *plan = (grouped_plan){
      .destroy = destroy, .queue = space->state, .member_count = member_count, .members = members};
  pthread_mutex_init(&plan->lock, NULL);
  plan->methods =
      weft_heap_allocate(operation, "a plan's groups", member_count, sizeof *plan->methods);
  if (!plan->methods) return WEFT_ERROR_MEMORY;
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  const weft_status status = make(operation, space, once, plan);
  weft_cuda_leave(callers);
  return status;
}

/* The table as it is being written. */
typedef struct {
  const grouped_plan *plan;
  const weft_gemm_list *list;
  weft_cuda_entry *entries;
  int64_t length, member; /* the entries written so far, and the last member looked up */
} listing;

static const weft_cuda_method *method_at(listing *l, int64_t position) {
  l->member = weft_gemm_member_of(l->plan->members, l->plan->member_count,
                                  weft_gemm_entry_at(l->list, position), l->member);
  return &l->plan->methods[l->member];
}

static bool continues_chain(const weft_gemm_list *list, int64_t position) {
  return position < list->length && list->c[weft_gemm_entry_at(list, position)] ==
                                        list->c[weft_gemm_entry_at(list, position - 1)];
}

static bool can_share_blocks(const weft_cuda_method *x, const weft_cuda_method *y) {
  if (x->cublas.count > 0 || y->cublas.count > 0) return false;
  const weft_cuda_job *p = &x->job, *q = &y->job;
  return x == y || (x->kernel == y->kernel && x->tile_count == y->tile_count &&
                    p->tile[WEFT_LOOP_M] == q->tile[WEFT_LOOP_M] &&
                    p->tile[WEFT_LOOP_N] == q->tile[WEFT_LOOP_N] &&
                    memcmp(&p->operands[WEFT_OPERAND_C], &q->operands[WEFT_OPERAND_C],
                           sizeof *p->operands) == 0);
}

/* An entry that neither opens a launch nor follows in a chain is given blocks of its own. */
static void append(listing *l, int64_t position, bool opens_launch, bool follows) {
  const int64_t tiles = method_at(l, position)->tile_count,
                e = weft_gemm_entry_at(l->list, position);
  weft_cuda_entry *entry = &l->entries[l->length++];
  *entry = weft_cuda_entry_of(&l->plan->members[l->member].shape, l->list->a[e], l->list->b[e],
                              l->list->c[e]);
  entry->end = opens_launch ? tiles : entry[-1].end + (follows ? 0 : tiles);
  entry->job = (int32_t)l->member;
  entry->opens_launch = opens_launch;
}

/* Lists the chains whose entries all run in the same blocks of `kernel`. If `kernel` is NULL, it
   lists the remaining chains, which need launches of their own. */
static void list_chains(listing *l, weft_cuda_kernel kernel) {
  const int64_t start = l->length;
  for (int64_t first = 0, end = 1; first < l->list->length; first = end++) {
    const weft_cuda_method *head = method_at(l, first);
    bool is_uniform = head->cublas.count == 0;
    for (; continues_chain(l->list, end); end++) {
      is_uniform = is_uniform && can_share_blocks(head, method_at(l, end));
    }
    if (kernel != (is_uniform ? head->kernel : NULL)) continue;
    append(l, first, !is_uniform || l->length == start, false);
    for (int64_t p = first + 1; p < end; p++) {
      const weft_cuda_method *before = &l->plan->methods[l->member];
      append(l, p, !can_share_blocks(before, method_at(l, p)), true);
    }
  }
}

/* Launches the entries from *first up to the next entry that opens a launch, and moves *first
   there. */
static weft_status launch_next(const char *operation, grouped_plan *plan, const listing *l,
                               int64_t *first) {
  const weft_cuda_entry *head = &l->entries[*first];
  weft_cuda_method *method = &plan->methods[head->job];
  weft_cuda_work work = {
      .jobs = (const weft_cuda_job *)plan->table.sent,
      .entries = (const weft_cuda_entry *)(plan->table.sent + table_bytes(plan, *first))};
  int64_t threads = 0, shared_bytes = 0;
  do {
    const weft_cuda_entry *entry = &head[work.entry_count++];
    threads = max_i64(threads, plan->methods[entry->job].threads);
    shared_bytes = max_i64(shared_bytes, plan->methods[entry->job].shared_bytes);
    work.blocks = entry->end;
  } while (++*first < l->length && !l->entries[*first].opens_launch);
  bool ran = false;
  WEFT_TRY(weft_cublas_try(operation, plan->queue, method,
                           (const weft_cuda_job *)plan->table.host + head->job, head, &ran));
  if (ran) return WEFT_OK;
  return weft_cuda_launch_work(operation, plan->queue, method->kernel, (int)threads,
                               (int)shared_bytes, &work);
}

static weft_status run(const char *operation, grouped_plan *plan, const weft_gemm_list *list) {
  weft_cuda_job *jobs = (weft_cuda_job *)plan->table.host;
  for (int64_t g = 0; g < plan->member_count; g++) {
    jobs[g] = plan->methods[g].job;
    weft_cuda_set_scalars(&jobs[g], &list->alpha[g], &list->beta[g]);
  }
  listing l = {plan, list, (weft_cuda_entry *)(jobs + plan->member_count), 0, 0};
  for (int k = 0; k < plan->kernel_count; k++) list_chains(&l, plan->kernels[k]);
  if (l.length < list->length) list_chains(&l, NULL);
  WEFT_TRY(weft_cuda_table_send(operation, &plan->table, table_bytes(plan, l.length)));
  for (int64_t first = 0; first < l.length;) WEFT_TRY(launch_next(operation, plan, &l, &first));
  return WEFT_OK;
}

weft_status weft_cuda_run_grouped(const char *operation, void *state, const weft_gemm_list *list) {
  grouped_plan *plan = state;
  pthread_mutex_lock(&plan->lock);
  weft_cuda_context callers = weft_cuda_enter(plan->queue->context);
  const weft_status status = run(operation, plan, list);
  weft_cuda_leave(callers);
  pthread_mutex_unlock(&plan->lock);
  return status;
}

void weft_cuda_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info) {
  (void)scalars;
  weft_cuda_describe(&((const grouped_plan *)state)->methods[member], info);
}
