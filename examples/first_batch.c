/* Turns each of a batch of 2 x 2 matrices by one shared rotation. */
#include <stdio.h>
#include <weft/weft.h>

int main(void) {
  const double quarter_turn[2][2] = {{0, -1}, {1, 0}};
  const double before[3][2][2] = {{{1, 0}, {0, 1}}, {{2, 0}, {0, 3}}, {{1, 2}, {3, 4}}};
  double after[3][2][2] = {{{0}}};

  weft_space *space = NULL;
  weft_status status = weft_space_create(NULL, &space);
  if (status == WEFT_OK) {
    const weft_view a = weft_matrix(quarter_turn, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2);
    const weft_view b = weft_batch(before, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 3, 2, 2);
    const weft_view c = weft_batch(after, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 3, 2, 2);
    status = weft_gemm(space, weft_real(1), a, b, weft_real(0), c);
  }
  weft_space_destroy(space);
  if (status != WEFT_OK) {
    fprintf(stderr, "%s\n", weft_last_error());
    return 1;
  }
  printf("%g %g\n%g %g\n", after[2][0][0], after[2][0][1], after[2][1][0], after[2][1][1]);
  return after[2][0][0] == -3 && after[2][1][1] == 2 ? 0 : 1;
}
