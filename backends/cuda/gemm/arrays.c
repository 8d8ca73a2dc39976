/* Arrays of pointers in device memory. The host cannot read them, so a kernel checks them and
   leaves a verdict, which the run's other kernels heed. The next wait reports a refusal. */
#include "backends/cuda/gemm/arrays.h"

#include "backends/cuda/capture.h"
#include "backends/cuda/gemm/cublas_api.h"
#include "backends/cuda/gemm/grouped.h"
#include "backends/cuda/memory.h"

enum {
  ALIGNMENT = 256, /* of each part of the workspace */
  /* A decoy spans as much as a matrix does. Blocks of a far larger array are not worth that. */
  SPARE_DECOY_BYTES = 32 << 20
};

/* The bytes that the widest operand spans, or that it would without padding. */
static int64_t decoy_bytes(const weft_cublas_call *call, bool is_padded) {
  const int sides[][2] = {{call->m, call->k}, {call->k, call->n}, {call->m, call->n}};
  int64_t most = 0;
  for (int o = 0; o < WEFT_OPERANDS; o++) {
    const bool is_turned = o != WEFT_OPERAND_C && call->operations[o] != WEFT_CUBLAS_OP_N;
    const int64_t rows = sides[o][is_turned], columns = sides[o][!is_turned];
    const int64_t size = dtype_size(o == WEFT_OPERAND_C ? call->recipe.c : call->recipe.a);
    most = max_i64(most, (is_padded ? call->leading[o] : rows) * columns * size);
  }
  return most;
}

bool weft_cuda_can_guard(const weft_cublas_call *call) {
  return call->count > 0 &&
         decoy_bytes(call, true) / 2 <= decoy_bytes(call, false) + SPARE_DECOY_BYTES;
}

static weft_status take_memory(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                               weft_cuda_inspection *inspection) {
  weft_cuda_capture capture;
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &capture));
  void *memory = NULL;
  WEFT_TRY(capture.is_under_way
               ? weft_cuda_lend_to_graph(operation, queue, capture.graph, bytes, &memory)
               : weft_cuda_take(operation, queue, bytes, &memory));
  inspection->memory = memory;
  inspection->is_pooled = !capture.is_under_way;
  return WEFT_OK;
}

weft_status weft_cuda_load_inspection(const char *operation, weft_cuda_queue *queue) {
  if (queue->has_array_kernels) return WEFT_OK;
  WEFT_TRY(weft_cuda_status(operation, "loading a kernel", weft_cuda_load_array_kernels()));
  queue->has_array_kernels = true;
  return WEFT_OK;
}

void weft_cuda_end_inspection(weft_cuda_queue *queue, const weft_cuda_inspection *inspection) {
  if (inspection->is_pooled) weft_cuda_put_back(queue, inspection->memory);
}

static unsigned blocks_for(const weft_cuda_queue *queue, int64_t count) {
  return weft_cuda_grid_of(queue, divide_up(count, WEFT_ARRAY_THREADS));
}

static weft_status flush(const char *operation, const weft_cuda_queue *queue,
                         const weft_cuda_array_check *check) {
  if (check->end == check->first) return WEFT_OK;
  return weft_cuda_status(
      operation, "the launch",
      weft_cuda_launch_check(check, blocks_for(queue, check->end - check->first), queue->stream));
}

/* Neighbouring members that have the same rules share a launch. */
static weft_status check_members(const char *operation, const weft_cuda_grouped *plan,
                                 weft_cuda_array_check check) {
  for (int64_t g = 0; g < plan->member_count; g++) {
    const weft_gemm_member *member = &plan->members[g];
    const weft_cublas_call *call = &plan->states[g].method.cublas;
    if (member->empty) continue;
    const bool reads_inputs = member->shape.k.extent > 0, is_guarded = weft_cuda_can_guard(call);
    const uint64_t inputs = is_guarded ? weft_cublas_alignment_mask(call, WEFT_OPERAND_A, true) : 0;
    const uint64_t outputs =
        is_guarded ? weft_cublas_alignment_mask(call, WEFT_OPERAND_C, true) : 0;
    if (member->first != check.end || reads_inputs != check.reads_inputs ||
        inputs != check.input_mask || outputs != check.output_mask) {
      WEFT_TRY(flush(operation, plan->queue, &check));
      check.first = member->first, check.reads_inputs = reads_inputs;
      check.input_mask = inputs, check.output_mask = outputs;
    }
    check.end = member->first + member->count;
  }
  return flush(operation, plan->queue, &check);
}

weft_status weft_cuda_inspect(const char *operation, const weft_cuda_grouped *plan,
                              char *const arrays[WEFT_OPERANDS], weft_cuda_inspection *inspection) {
  int64_t decoy = 0, guarded = 0, smallest = INT64_MAX, slots = 0;
  for (int64_t g = 0; g < plan->member_count; g++) {
    const weft_gemm_shape *shape = &plan->members[g].shape;
    const weft_cublas_call *call = &plan->states[g].method.cublas;
    if (plan->members[g].empty) continue;
    smallest = min_i64(smallest, shape->m.extent * shape->n.extent * dtype_size(shape->recipe.c));
    if (!weft_cuda_can_guard(call)) continue;
    decoy = max_i64(decoy, decoy_bytes(call, true));
    guarded = max_i64(guarded, call->count);
  }
  if (weft_setting(plan->space, WEFT_KEY_CHECK_OVERLAP))
    slots = weft_power_of_two_from(max_i64(2 * plan->entry_count, ALIGNMENT));
  if (!slots && !guarded) return WEFT_OK;

  weft_cuda_queue *queue = plan->queue;
  const int64_t cleared = ALIGNMENT + slots * (int64_t)sizeof(uint32_t);
  const int64_t copies = round_up(guarded * WEFT_OPERANDS * (int64_t)sizeof(void *), ALIGNMENT);
  WEFT_TRY(take_memory(operation, queue, cleared + copies, inspection));
  inspection->verdict = (int *)inspection->memory;
  inspection->arrays = inspection->memory + cleared;
  if (decoy > 0)
    WEFT_TRY(weft_cuda_find_decoy(operation, queue, decoy, (void **)&inspection->decoy));
  WEFT_TRY(
      weft_cuda_status(operation, "clearing workspace",
                       cudaMemsetAsync(inspection->memory, 0, (size_t)cleared, queue->stream)));
  const weft_cuda_array_check check = {
      .arrays = {(uint64_t *)arrays[0], (uint64_t *)arrays[1], (uint64_t *)arrays[2]},
      .slots = slots ? (uint32_t *)(inspection->memory + ALIGNMENT) : NULL,
      .slot_mask = (uint64_t)slots - 1,
      .shift = 63 - __builtin_clzll((uint64_t)smallest),
      .verdict = inspection->verdict,
      .report = &queue->reports->bad_pointer};
  return check_members(operation, plan, check);
}

weft_status weft_cuda_guard(const char *operation, const weft_cuda_queue *queue,
                            const weft_cuda_inspection *inspection, int64_t count,
                            char *arrays[WEFT_OPERANDS]) {
  weft_cuda_array_guard guard = {.to = (uint64_t *)inspection->arrays,
                                 .count = count,
                                 .verdict = inspection->verdict,
                                 .decoy = (uintptr_t)inspection->decoy};
  for (int o = 0; o < WEFT_OPERANDS; o++) {
    guard.from[o] = (uint64_t *)arrays[o];
    arrays[o] = (char *)(guard.to + o * count);
  }
  return weft_cuda_status(operation, "the launch",
                          weft_cuda_launch_guard(&guard, blocks_for(queue, count), queue->stream));
}
