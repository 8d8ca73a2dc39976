/* The registers path: which batches can take it, their permutations, and its loop. */
#include <string.h>

#include "backends/host/gemm/layout.h"

enum {
  LEAST_BATCH = 32,                /* pays for working out the permutations */
  LEAST_COLUMNS_TO_A_REGISTER = 3, /* with fewer, a kernel that holds A is as quick */
  LEAST_EIGHTHS_USED = 5           /* of two registers, likewise */
};

/* Whether a matrix is packed, by rows or by columns. */
static bool is_dense(int64_t size, int64_t rows, int64_t row_step, int64_t columns,
                     int64_t column_step) {
  return (row_step == size && (columns == 1 || column_step == rows * size)) ||
         (column_step == size && (rows == 1 || row_step == columns * size));
}

/* For products of `columns` columns that lie `step` apart: end to end, or sharing A or B. */
static weft_register_fit fit_products(const weft_gemm_method *method, int64_t columns,
                                      weft_gemm_offsets step) {
  const weft_gemm_axis *m = &method->m, *n = &method->n, *k = &method->k;
  const int64_t size = element_bytes(method), piece = 16, vector = vector_bytes(method);
  if (step.c < 1 || k->extent < 1 || k->extent > WEFT_REGISTER_DEPTH ||
      max_i64(m->extent, columns) > WEFT_REGISTER_WORDS)
    return (weft_register_fit){0};
  const weft_gemm_offsets bytes = {m->extent * k->extent * size, k->extent * columns * size,
                                   m->extent * columns * size};
  const int64_t largest = max_i64(max_i64(bytes.a, bytes.b), bytes.c);
  if (largest > 2 * vector || (step.a && step.a != bytes.a) || (step.b && step.b != bytes.b) ||
      step.c != bytes.c || !is_dense(size, m->extent, m->step.a, k->extent, k->step.a) ||
      !is_dense(size, k->extent, k->step.b, columns, n->step.b) ||
      !is_dense(size, m->extent, m->step.c, columns, n->step.c)) {
    return (weft_register_fit){0};
  }
  const int64_t longest_step = max_i64(max_i64(step.a, step.b), step.c);
  const bool two_waste_less = 2 * vector / longest_step > 2 * (vector / longest_step) &&
                              method->kernels->in_registers[WEFT_REGISTERS_ANY][1][0];
  const int registers = largest > vector || two_waste_less ? 2 : 1;
  weft_register_fit fit = {.columns = columns,
                           .bytes = bytes,
                           .step = step,
                           .register_bytes = registers * vector,
                           .together = registers * vector / longest_step};
  const bool in_pieces = step.a == step.c && step.b == step.c && piece % step.c == 0;
  const bool columns_are_pieces = m->extent * size == piece && m->step.a == size &&
                                  k->extent * size == piece && k->step.b == size &&
                                  step.c == fit.register_bytes;
  const bool serves[WEFT_REGISTER_KINDS] = {
      /* With half of C's lanes idle a tile is as quick, and a store would spill two steps on. */
      [WEFT_REGISTERS_ANY] = 2 * fit.together * step.c >= fit.register_bytes,
      [WEFT_REGISTERS_PIECES] = in_pieces,
      [WEFT_REGISTERS_COLUMNS] = columns_are_pieces && fit.together == 1};
  for (int kind = 0; kind < WEFT_REGISTER_KINDS; kind++) {
    weft_register_kernel kernel = method->kernels->in_registers[kind][registers - 1][k->extent - 1];
    if (serves[kind] && kernel) fit.kernel = kernel, fit.kind = (weft_register_kind)kind;
  }
  return fit;
}

/* The products are the batch's matrices or else, in each of those, the columns. A batch that shares
   A arrives as one matrix with many columns. */
static weft_register_fit fit_registers(const weft_gemm_method *method) {
  const weft_register_fit fit = fit_products(method, method->n.extent, method->step);
  const int64_t side = max_i64(method->m.extent, method->k.extent);
  if (fit.kernel || side > lanes(method) / LEAST_COLUMNS_TO_A_REGISTER) return fit;
  weft_register_fit by_columns = fit_products(method, 1, method->n.step);
  by_columns.by_columns = true;
  return by_columns;
}

bool weft_gemm_fits_registers(const weft_gemm_method *method) {
  const weft_register_fit fit = fit_registers(method);
  /* A short row of columns could be shared out among threads by its rows, and then not fit. */
  return fit.kernel && (!fit.by_columns || method->n.extent >= LEAST_BATCH);
}

bool weft_gemm_prefers_registers(const weft_gemm_method *method, int64_t count) {
  if (max_i64(count, method->n.extent) < LEAST_BATCH) return false;
  const weft_register_fit fit = fit_registers(method);
  if (!fit.kernel || (fit.by_columns ? method->n.extent : count) < LEAST_BATCH) return false;
  const bool is_wasteful = fit.register_bytes > vector_bytes(method) &&
                           8 * fit.together * fit.step.c < LEAST_EIGHTHS_USED * fit.register_bytes;
  if (is_wasteful && holding_kernel(method->kernels, method)) return false;
  if (!fit.step.a || !fit.step.b) return !small_kernel(method->kernels, method);
  /* An instruction set has the other kinds only if permuting across a whole register is slow. */
  const bool is_slow =
      fit.kind == WEFT_REGISTERS_ANY && method->kernels->in_registers[WEFT_REGISTERS_PIECES][0][0];
  return !(is_slow && weft_gemm_has_dense_kernel(method));
}

static void run_products(const weft_register_fit *fit, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  /* Whole registers would reach past the end of a shared operand and of the last few products, so
     those go through copies. Where a copy has no element it is NaN, which raises no exception. */
  char copies[3][4 * WEFT_REGISTER_WORDS];
  memset(copies, 0xFF, sizeof copies);
  if (fit->step.a == 0) at.a = memcpy(copies[0], at.a, (size_t)fit->bytes.a);
  if (fit->step.b == 0) at.b = memcpy(copies[1], at.b, (size_t)fit->bytes.b);
  const int64_t fulls = max_i64(count - fit->tail, 0) / fit->together;
  if (fulls > 0) fit->kernel(&fit->job, epilogue, at.a, at.b, at.c, fulls);
  for (int64_t i = fulls * fit->together; i < count; i += fit->together) {
    const int64_t taken = min_i64(fit->together, count - i);
    const weft_gemm_place rest = weft_gemm_move(at, fit->step, i);
    const size_t c_bytes = (size_t)(taken * fit->step.c);
    memset(copies[2], 0xFF, sizeof copies[2]);
    if (fit->step.a) memcpy(copies[0], rest.a, (size_t)(taken * fit->step.a));
    if (fit->step.b) memcpy(copies[1], rest.b, (size_t)(taken * fit->step.b));
    if (epilogue->beta.kind != WEFT_FACTOR_ZERO) memcpy(copies[2], rest.c, c_bytes);
    fit->kernel(&fit->job, epilogue, copies[0], copies[1], copies[2], 1);
    memcpy(rest.c, copies[2], c_bytes);
  }
}

static void in_registers(const weft_tile_job *own, const weft_gemm_epilogue *epilogue,
                         const char *a, const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const weft_gemm_place start = {a, b, c};
  if (!method->registers.by_columns) {
    run_products(&method->registers, epilogue, start, count);
    return;
  }
  for (int64_t i = 0; i < count; i++) {
    run_products(&method->registers, epilogue, weft_gemm_move(start, method->step, i),
                 method->n.extent);
  }
}

void weft_gemm_lay_out_registers(weft_gemm_method *method) {
  weft_register_fit *fit = &method->registers;
  *fit = fit_registers(method);
  const int64_t count = fit->together, size = element_bytes(method);
  const weft_gemm_offsets step = fit->step;
  weft_register_job *job = &fit->job;
  *job = (weft_register_job){.a_depth = (int)(method->k.step.a / 4),
                             .b_depth = (int)(method->k.step.b / 4),
                             .step = {count * step.a, count * step.b, count * step.c},
                             .streaming = method->streaming};
  /* Spare lanes repeat the first element's products, since others could be 0 times an infinity. */
  for (int word = 0; word < WEFT_REGISTER_WORDS; word++)
    job->a_words[word] = job->b_words[word] = (uint8_t)(word & (size / 4 - 1));
  for (int64_t i = 0, word = 0; i < count; i++) {
    for (int64_t column = 0; column < fit->columns; column++) {
      for (int64_t row = 0; row < method->m.extent; row++) {
        for (int64_t byte = 0; byte < size; byte += 4, word++) {
          job->a_words[word] = (uint8_t)((i * step.a + row * method->m.step.a + byte) / 4);
          job->b_words[word] = (uint8_t)((i * step.b + column * method->n.step.b + byte) / 4);
        }
      }
    }
  }
  const int64_t shortest =
      min_i64(min_i64(step.a ? step.a : step.c, step.b ? step.b : step.c), step.c);
  fit->tail = divide_up(fit->register_bytes, shortest) - count;
  method->loop = in_registers;
}
