/* Forward substitution on one column of B, for one floating-point type. */
#define A_AT(i, k) (at[WEFT_X] + (i)*s->a_row + (k)*s->a_column)
#define B_AT(i) (at[WEFT_OUT] + (i)*s->b_row)
#define A(i, k) TYPED(weft_load)(&s->loops.slots[WEFT_X], A_AT(i, k))
#define B(i) TYPED(weft_load)(&s->loops.slots[WEFT_OUT], B_AT(i))
#define SET_B(i, value) TYPED(weft_store)(&s->loops.slots[WEFT_OUT], B_AT(i), value)

WEFT_FN T TYPED(weft_eliminated)(WEFT_UNUSED const weft_triangular *s, T b, T solved, T a) {
  return OF_T(mul_add)(solved, OF_PARTS(-RE(a), s->conjugates_a ? IM(a) : -IM(a)), b);
}

WEFT_FN T TYPED(weft_solved)(const weft_triangular *s, char *const *at, int64_t i, T b) {
  if (s->is_unit) return b;
  const T d = A(i, i);
  return TYPED(weft_divided)(
      b, TYPED(weft_divisor_of)(OF_PARTS(RE(d), s->conjugates_a ? -IM(d) : IM(d))));
}

/* One member walks A's rows, a few at once to hide an FMA's latency. */
WEFT_FN void TYPED(weft_solve_alone)(const weft_triangular *s, char *const *at) {
  enum { ROWS = 4 };
  const T alpha = TYPED(weft_load)(&s->loops.slots[WEFT_P], at[WEFT_P]);
  if (OF_T(is_zero)(alpha)) {
    for (int64_t i = 0; i < s->order; i++) SET_B(i, weft_identity(T));
    return;
  }
  for (int64_t first = 0; first < s->order; first += ROWS) {
    int64_t rows[ROWS]; /* a row past the end repeats the last row */
    T b[ROWS];
    WEFT_EVERY_TERM
    for (int r = 0; r < ROWS; r++) {
      rows[r] = weft_min(first + r, s->order - 1);
      b[r] = OF_T(scaled_once)(B(rows[r]), alpha);
    }
    for (int64_t k = 0; k < first; k++) {
      const T solved = B(k);
      WEFT_EVERY_TERM
      for (int r = 0; r < ROWS; r++) b[r] = TYPED(weft_eliminated)(s, b[r], solved, A(rows[r], k));
    }
    WEFT_EVERY_TERM
    for (int r = 0; r < ROWS; r++) {
      if (first + r >= s->order) break;
      WEFT_EVERY_TERM
      for (int k = 0; k < r; k++)
        b[r] = TYPED(weft_eliminated)(s, b[r], b[k], A(first + r, first + k));
      b[r] = TYPED(weft_solved)(s, at, first + r, b[r]);
      SET_B(first + r, b[r]);
    }
  }
}

/* A GPU's team walks A's columns. Both matrices are aligned. */
WEFT_FN void TYPED(weft_solve_together)(const weft_triangular *s, char *const *at, weft_team team) {
  const T alpha = TYPED(weft_load)(&s->loops.slots[WEFT_P], at[WEFT_P]);
  for (int64_t i = team.rank; i < s->order; i += team.size) {
    *(T *)B_AT(i) = OF_T(is_zero)(alpha) ? weft_identity(T) : OF_T(scaled)(*(T *)B_AT(i), alpha);
  }
  for (int64_t k = 0; k < s->order && !OF_T(is_zero)(alpha); k++) {
    weft_team_barrier(team);
    const T solved = TYPED(weft_solved)(s, at, k, *(T *)B_AT(k));
    weft_team_barrier(team);
    WEFT_TEAM_ONCE(team) * (T *)B_AT(k) = solved;
    WEFT_TEAM_FOR(team, i, weft_between(k + 1, s->order)) {
      *(T *)B_AT(i) = TYPED(weft_eliminated)(s, *(T *)B_AT(i), solved, *(const T *)A_AT(i, k));
    }
  }
}

WEFT_FOR_3D(TYPED(weft_solve_by_rows), weft_triangular, s, i, j, k) {
  char *at[WEFT_SLOTS];
  weft_locate(&s->loops, i, j, k, at);
  TYPED(weft_solve_alone)(s, at);
}

WEFT_TEAM_OF(WEFT_OWN_TEAM, TYPED(weft_solve_by_columns), weft_triangular, s, team) {
  int64_t rest = team.league_rank;
  const int64_t k = weft_take_digit(&rest, s->loops.extents[0]);
  const int64_t j = weft_take_digit(&rest, s->loops.extents[1]);
  char *at[WEFT_SLOTS];
  weft_locate(&s->loops, rest, j, k, at);
  TYPED(weft_solve_together)(s, at, team);
}

#undef A_AT
#undef B_AT
#undef A
#undef B
#undef SET_B
