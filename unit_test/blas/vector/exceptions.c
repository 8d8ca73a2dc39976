/* Levels 1 and 2 and trsm on the host raise the floating-point exceptions of their true arithmetic,
   and no others. */
#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/hazards.h"
#include "support/steps.h"

static hazard danger;

static weft_view operand(int slot, weft_dtype dtype, shape s) {
  const weft_view v = random_output(slot, dtype, s);
  fill_with_hazard(v, danger);
  return v;
}

static int64_t random_length(void) {
  return random_between(1, (int64_t[]){3, 9, 20, 40, 150}[random_between(0, 4)]);
}

/* One number, or one for each member of the batch. */
static weft_scalar factor_for(int slot, weft_dtype dtype, shape batch, weft_view *each) {
  if (random_between(0, 3) > 0) return scalar_with_hazard(dtype, danger);
  *each = operand(slot, is_half(dtype) ? WEFT_F32 : dtype, batch);
  return weft_scalar_each(each);
}

#define CHECK(call, result)                                                     \
  do {                                                                          \
    const int raised = FLAGS_OF(call);                                          \
    assert_flags(#call, space, result, raised, flags_shown_by(result, danger)); \
  } while (0)

static void try_update(weft_space *space, weft_dtype dtype) {
  const shape batch = random_batch(12), vectors = with(batch, random_length());
  const weft_view x = operand(SLOT_A, dtype, vectors), y = operand(SLOT_B, dtype, vectors);
  weft_view each[2];
  const weft_scalar alpha = factor_for(SLOT_D, dtype, batch, each),
                    beta = factor_for(SLOT_E, dtype, batch, each + 1);
  const int64_t which = random_between(0, 4);
  if (which == 0) CHECK(weft_scal(space, alpha, y), y);
  if (which == 1) CHECK(weft_axpy(space, alpha, x, y), y);
  if (which == 2) CHECK(weft_axpby(space, alpha, x, beta, y), y);
  if (which == 3) {
    const weft_scalar cosine = scalar_with_hazard(part_of(dtype), danger);
    const int raised = FLAGS_OF(weft_rot(space, x, y, cosine, beta));
    assert_flags("rot", space, x, raised, flags_shown_by(x, danger) | flags_shown_by(y, danger));
  }
  if (which == 4) {
    const int64_t columns = random_between(1, 10);
    const weft_view row = operand(SLOT_B, dtype, with(batch, columns)),
                    a = operand(SLOT_C, dtype, with(vectors, columns));
    CHECK(weft_ger(space, alpha, x, row, a), a);
  }
}

static void try_reduction(weft_space *space, weft_dtype dtype) {
  const bool is_long = random_between(0, 40) == 0;
  const shape batch = random_batch(is_long ? 2 : 20),
              vectors = with(batch, is_long ? 4200 : random_length());
  const weft_view x = operand(SLOT_A, dtype, vectors), y = operand(SLOT_B, dtype, vectors);
  const int64_t which = random_between(0, 5);
  const weft_view out = random_output(SLOT_C,
                                      which == 5   ? WEFT_I64
                                      : which >= 3 ? part_of(dtype)
                                                   : dtype,
                                      batch);
  if (which == 0) CHECK(weft_dot(space, x, y, out), out);
  if (which == 1) CHECK(weft_dotc(space, x, y, out), out);
  if (which == 2) CHECK(weft_reduce(space, WEFT_SUM, x, out), out);
  if (which == 2 && !is_complex(dtype)) CHECK(weft_reduce(space, WEFT_MAX, x, out), out);
  if (which == 3) CHECK(weft_asum(space, x, out), out);
  if (which == 4) CHECK(weft_nrm2(space, x, out), out);
  if (which == 5) CHECK(weft_iamax(space, x, out), out);
}

static void try_gemv(weft_space *space, weft_dtype dtype) {
  const shape batch = random_batch(3);
  const int64_t m = random_between(1, 20), n = random_length();
  const weft_view a = operand(SLOT_A, dtype, with(with(batch, m), n)),
                  x = operand(SLOT_B, dtype, with(batch, n)),
                  y = operand(SLOT_C, dtype, with(batch, m));
  weft_view each;
  const weft_scalar alpha = scalar_with_hazard(dtype, danger),
                    beta = factor_for(SLOT_E, dtype, batch, &each);
  CHECK(weft_gemv(space, alpha, a, x, beta, y), y);
}

/* The diagonal is ordinary, since dividing by an infinity would hide one. */
static void try_solve(weft_space *space, weft_dtype dtype) {
  const shape batch = random_batch(2);
  const int64_t n = random_between(0, 9) ? random_between(1, 9) : 35;
  if (is_half(dtype)) return;
  const weft_view a = operand(SLOT_A, dtype, with(with(batch, n), n)),
                  b = operand(SLOT_B, dtype, with(with(batch, n), random_between(1, 19)));
  for (int64_t i = 0; i < n; i++) {
    fill_values(weft_select(weft_select(a, batch.rank, i), batch.rank, i),
                (number){(double)random_between(1, 3), (double)random_between(0, 4)});
  }
  const weft_triangle triangle = random_between(0, 1) ? WEFT_UPPER : WEFT_LOWER;
  const weft_diagonal diagonal = random_between(0, 3) ? WEFT_NON_UNIT : WEFT_UNIT;
  const weft_scalar alpha = scalar_with_hazard(dtype, danger);
  CHECK(weft_trsm(space, WEFT_LEFT, triangle, diagonal, alpha, a, b), b);
}

static void (*attempt)(weft_space *, weft_dtype);

static void try_each_type(weft_space *space) {
  const int turns = 120;
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_CF64; dtype++) {
    for (int turn = 0; turn < turns; turn++) {
      danger = (hazard)(turn % HAZARD_COUNT);
      attempt(space, dtype);
    }
  }
}

static void try_everywhere(void (*one)(weft_space *, weft_dtype)) {
  attempt = one;
  for_each_blas_space("", try_each_type);
  assert_both_outcomes_were_tried();
}

TEST(an_update_raises_what_its_result_shows) { try_everywhere(try_update); }
TEST(a_reduction_raises_what_its_result_shows) { try_everywhere(try_reduction); }
TEST(gemv_raises_what_its_result_shows) { try_everywhere(try_gemv); }
TEST(a_solve_raises_what_its_result_shows) { try_everywhere(try_solve); }

static int flags_of_quotient(weft_space *space, weft_dtype dtype, number x, number d,
                             int64_t columns) {
  const weft_view a = make_operand(SLOT_A, dtype, 2, LIST(1, 1), &(layout){0}),
                  b = make_operand(SLOT_B, dtype, 2, LIST(1, columns), &(layout){0});
  fill_values(a, d), fill_values(b, x);
  return FLAGS_OF(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, weft_real(1), a, b));
}

static void check_odd_diagonals(weft_space *space, weft_dtype dtype) {
  const number x = {1, 2};
  for (int64_t columns = 1; columns <= 3; columns += 2) {
    assert_int_equal(flags_of_quotient(space, dtype, x, (number){0, 0}, columns), FE_DIVBYZERO);
    assert_int_equal(flags_of_quotient(space, dtype, x, (number){NAN, 1}, columns), 0);
    assert_int_equal(flags_of_quotient(space, dtype, x, (number){INFINITY, 1}, columns), 0);
  }
}

TEST(only_a_zero_on_the_diagonal_raises_divide) { for_each_target("", check_odd_diagonals); }

/* A trap ends the process, so each call is made in a child. Returns the signal, or 0. */
static int signal_from(weft_status (*call)(weft_space *), const char *settings) {
  const pid_t child = fork();
  if (child == 0) {
    weft_space *space = open_space("%s", settings);
    signal(SIGFPE, SIG_DFL);
    feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(PROMISED_FLAGS) == -1) _exit(2);
    _exit(call(space) != WEFT_OK || fegetexcept() != PROMISED_FLAGS);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 2) return -1; /* the CPU has no traps */
  assert_true(WIFSIGNALED(status) || WEXITSTATUS(status) == 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static weft_view floats(float *data, int64_t count) {
  return weft_vector(data, WEFT_F32, WEFT_HOST, count);
}

static weft_status finite_results(weft_space *space) {
  float x[] = {3e19F, 4e19F}, norm = 0, logs[2];
  return weft_nrm2(space, floats(x, 2), floats(&norm, 1)) || fabsf(norm - 5e19F) > 5e12F ||
                 weft_unary(space, WEFT_ASINH, floats(x, 2), floats(logs, 2))
             ? WEFT_ERROR_ARGUMENT
             : WEFT_OK;
}

static weft_status overflowing_norm(weft_space *space) {
  return weft_nrm2(space, floats((float[]){3e38F, 3e38F}, 2), floats((float[]){0}, 1));
}

static weft_status overflowing_update(weft_space *space) {
  return weft_scal(space, weft_real(2), floats((float[]){3e38F}, 1));
}

TEST(a_trap_fires_for_a_true_overflow_and_not_on_the_way_to_a_finite_result) {
  static const char *const settings[] = {"serial", "serial,isa=generic", "serial,reproducible=1"};
  for (int s = 0; s < COUNT_OF(settings); s++) {
    const int quiet = signal_from(finite_results, settings[s]);
    if (quiet == -1) skip();
    assert_int_equal(quiet, 0);
    assert_int_equal(signal_from(overflowing_norm, settings[s]), SIGFPE);
    assert_int_equal(signal_from(overflowing_update, settings[s]), SIGFPE);
  }
}

RUN_TESTS(cmocka_unit_test(a_trap_fires_for_a_true_overflow_and_not_on_the_way_to_a_finite_result),
          cmocka_unit_test(an_update_raises_what_its_result_shows),
          cmocka_unit_test(a_reduction_raises_what_its_result_shows),
          cmocka_unit_test(gemv_raises_what_its_result_shows),
          cmocka_unit_test(a_solve_raises_what_its_result_shows),
          cmocka_unit_test(only_a_zero_on_the_diagonal_raises_divide))
