/* The registers path: which batches can take it, their permutations, and its loop. */
#include <string.h>

#include "backends/host/gemm/layout.h"

/* Whether an operand's matrices are packed end to end, by rows or by columns. */
static bool is_dense(int64_t size, int64_t rows, int64_t row_step, int64_t columns,
                     int64_t column_step, int64_t step) {
  const bool by_columns = row_step == size && (columns == 1 || column_step == rows * size);
  const bool by_rows = column_step == size && (rows == 1 || row_step == columns * size);
  return (by_columns || by_rows) && step == rows * columns * size;
}

/* How the registers path would run; `kernel` is NULL if it cannot. */
typedef struct {
  weft_register_kernel kernel;
  weft_register_kind kind;
  int64_t bytes, count; /* of the registers for one operand, and the matrices in them */
} register_fit;

static register_fit fit_registers(const weft_gemm_method *method) {
  const weft_gemm_axis *m = &method->m, *n = &method->n, *k = &method->k;
  const int64_t size = element_bytes(method), piece = 16;
  const weft_gemm_offsets step = method->step;
  const int64_t largest = max_i64(max_i64(step.a, step.b), step.c);
  if (k->extent < 1 || k->extent > WEFT_REGISTER_DEPTH || largest > 2 * vector_bytes(method) ||
      !is_dense(size, m->extent, m->step.a, k->extent, k->step.a, step.a) ||
      !is_dense(size, k->extent, k->step.b, n->extent, n->step.b, step.b) ||
      !is_dense(size, m->extent, m->step.c, n->extent, n->step.c, step.c)) {
    return (register_fit){0};
  }
  const int registers = largest > vector_bytes(method) ? 2 : 1;
  register_fit fit = {.bytes = registers * vector_bytes(method)};
  fit.count = fit.bytes / largest;
  const bool in_pieces = step.a == step.c && step.b == step.c && piece % step.c == 0;
  const bool by_columns = m->extent * size == piece && m->step.a == size &&
                          k->extent * size == piece && k->step.b == size && step.c == fit.bytes;
  const bool serves[WEFT_REGISTER_KINDS] = {
      /* With half of C's lanes idle a tile is as quick, and a store would spill two steps on. */
      [WEFT_REGISTERS_ANY] = 2 * fit.count * step.c >= fit.bytes,
      [WEFT_REGISTERS_PIECES] = in_pieces,
      [WEFT_REGISTERS_COLUMNS] = by_columns && fit.count == 1};
  for (int kind = 0; kind < WEFT_REGISTER_KINDS; kind++) {
    weft_register_kernel kernel = method->kernels->in_registers[kind][registers - 1][k->extent - 1];
    if (serves[kind] && kernel) fit.kernel = kernel, fit.kind = (weft_register_kind)kind;
  }
  return fit;
}

bool weft_gemm_fits_registers(const weft_gemm_method *method) {
  return fit_registers(method).kernel != NULL;
}

/* An instruction set has the other kinds only if a permutation across a whole register is slow. */
bool weft_gemm_prefers_registers(const weft_gemm_method *method) {
  const register_fit fit = fit_registers(method);
  const bool is_slow =
      fit.kind == WEFT_REGISTERS_ANY && method->kernels->in_registers[WEFT_REGISTERS_PIECES][0][0];
  return fit.kernel && !(is_slow && weft_gemm_has_dense_kernel(method));
}

static void in_registers(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
                         const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int64_t fulls = max_i64(count - method->register_tail, 0) / method->registerful;
  const int64_t done = fulls * method->registerful;
  if (fulls > 0) method->in_registers(&method->register_job, pass, a, b, c, fulls);
  if (done == count) return;

  /* Whole registers would reach past the end, so the last few go through copies. */
  const weft_gemm_offsets step = method->step;
  for (int64_t i = done; i < count; i += method->registerful) {
    const int64_t taken = min_i64(method->registerful, count - i);
    char copies[3][4 * WEFT_REGISTER_WORDS] = {{0}};
    memcpy(copies[0], a + i * step.a, (size_t)(taken * step.a));
    memcpy(copies[1], b + i * step.b, (size_t)(taken * step.b));
    if (pass->beta.kind != WEFT_FACTOR_ZERO) {
      memcpy(copies[2], c + i * step.c, (size_t)(taken * step.c));
    }
    method->in_registers(&method->register_job, pass, copies[0], copies[1], copies[2], 1);
    memcpy(c + i * step.c, copies[2], (size_t)(taken * step.c));
  }
}

void weft_gemm_lay_out_registers(weft_gemm_method *method) {
  const register_fit fit = fit_registers(method);
  const int64_t count = fit.count, size = element_bytes(method);
  const weft_gemm_offsets step = method->step;
  weft_register_job *job = &method->register_job;
  *job = (weft_register_job){.a_depth = (int)(method->k.step.a / 4),
                             .b_depth = (int)(method->k.step.b / 4),
                             .step = {count * step.a, count * step.b, count * step.c},
                             .streaming = method->streaming};
  for (int64_t i = 0, word = 0; i < count; i++) {
    for (int64_t column = 0; column < method->n.extent; column++) {
      for (int64_t row = 0; row < method->m.extent; row++) {
        for (int64_t byte = 0; byte < size; byte += 4, word++) {
          job->a_words[word] = (uint8_t)((i * step.a + row * method->m.step.a + byte) / 4);
          job->b_words[word] = (uint8_t)((i * step.b + column * method->n.step.b + byte) / 4);
        }
      }
    }
  }
  method->registerful = count;
  method->register_tail = divide_up(fit.bytes, min_i64(min_i64(step.a, step.b), step.c)) - count;
  method->in_registers = fit.kernel;
  method->loop = in_registers;
}
