#include "backends/cuda/launch.h"

#include "core/launch/launch.h"

enum {
  MOST_BLOCKS_ACROSS = 65535, /* along y and z */
  MOST_THREADS_DEEP = 64,     /* along z */
  /* A loop's grid is at most this many blocks for each multiprocessor: enough waves that a partly
     idle last wave matters little, and few enough that a thread has several indices to spread its
     start over. */
  BLOCKS_PER_MULTIPROCESSOR = 64,
  CHUNKS_PER_BLOCK = 4, /* a warp each; few, so that a short reduction is spread wide */
  /* Automatic teams. A nested reduction keeps only one warp busy, so teams are small if there are
     enough to fill the device: two warps each, as a multiprocessor holds 64 warps but 32 blocks. */
  SMALL_TEAM = 64,
  LARGE_TEAM = 256,
  SMALL_TEAMS_PER_MULTIPROCESSOR = 8
};

static void lay_out_loop(const weft_cuda_queue *queue, const weft_pass *pass, weft_grid *grid) {
  int64_t threads_left = WEFT_MOST_LOOP_THREADS;
  int64_t blocks_left = (int64_t)queue->multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t length = weft_range_length(pass->ranges[2 - axis]);
    const int64_t threads = weft_power_of_two_from(
        min_i64(length, axis == 2 ? min_i64(threads_left, MOST_THREADS_DEEP) : threads_left));
    const int64_t blocks =
        min_i64(divide_up(length, threads), min_i64(blocks_left, MOST_BLOCKS_ACROSS));
    grid->threads[axis] = (uint32_t)threads;
    grid->blocks[axis] = (uint32_t)max_i64(blocks, 1);
    threads_left /= threads;
    blocks_left = divide_up(blocks_left, grid->blocks[axis]);
  }
}

static void lay_out_tree(const weft_pass *pass, weft_grid *grid) {
  const int64_t chunks = weft_chunk_count(pass->ranges[2]);
  grid->threads[0] = (uint32_t)(WEFT_WARP_SIZE * min_i64(chunks, CHUNKS_PER_BLOCK));
  grid->blocks[0] = (uint32_t)min_i64(divide_up(chunks, CHUNKS_PER_BLOCK), INT32_MAX);
}

static void lay_out_league(const weft_cuda_queue *queue, const weft_kernel *kernel, weft_pass *pass,
                           weft_grid *grid) {
  const int64_t teams = pass->ranges[2].end;
  const bool many = teams >= (int64_t)queue->multiprocessors * SMALL_TEAMS_PER_MULTIPROCESSOR;
  if (!pass->as.team.size) pass->as.team.size = many ? SMALL_TEAM : LARGE_TEAM;
  pass->as.team.fault = &queue->reports->fault;
  pass->as.team.signature = (uint64_t)(uintptr_t)kernel->name << 8;
  grid->threads[0] = (uint32_t)pass->as.team.size;
  grid->blocks[0] = (uint32_t)teams;
}

weft_status weft_cuda_launch(weft_cuda_queue *queue, const weft_kernel *kernel,
                             const void *arguments, weft_pass *pass) {
  weft_grid grid = {.blocks = {1, 1, 1},
                    .threads = {1, 1, 1},
                    .stream = queue->stream,
                    .most_shared_bytes = queue->most_shared_bytes,
                    .argument_size = kernel->argument_size,
                    .value_size = kernel->value_size,
                    .context = queue->context_id};
  if (kernel->pattern == WEFT_PATTERN_FOR) {
    lay_out_loop(queue, pass, &grid);
  } else if (kernel->pattern == WEFT_PATTERN_TEAM) {
    lay_out_league(queue, kernel, pass, &grid);
  } else {
    lay_out_tree(pass, &grid);
  }
  const int error = kernel->device(arguments, pass, &grid);
  if (error == WEFT_SIZES_DIFFER) {
    return WEFT_REFUSE(kernel->name,
                       "the kernel's arguments or value have one size for nvcc and another for the "
                       "host's compiler; give both the same definitions");
  }
  return weft_cuda_status(kernel->name, "the launch", (cudaError_t)error);
}

weft_status weft_cuda_run_pass(weft_space *space, const weft_kernel *kernel, const void *arguments,
                               weft_pass *pass) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_launch(queue, kernel, arguments, pass);
  weft_cuda_leave(callers);
  return status;
}
