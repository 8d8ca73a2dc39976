/* Stores a chunk's value for the next level or, at the top level, turns the value into the result.
   Adding zero gives every zero sum the same sign, whichever kernel computed it. */
WEFT_FN void TYPED(weft_deliver)(const weft_fold *f, char *const *at, T value, int64_t tag) {
  const weft_slot *slots = f->loops.slots, *out = &slots[WEFT_OUT];
  const T zero = weft_identity(T);
  if (f->chunks > 1) {
    *(T *)at[WEFT_OUT] = value;
    *(int64_t *)at[WEFT_SECOND_OUT] = tag;
  } else if (weft_gives_place(f->op)) {
    weft_store_i64(out, at[WEFT_OUT], tag);
  } else if (f->op == WEFT_ASUM || f->op == WEFT_NRM2) {
    const PART total = RE(value) + IM(value);
    if (f->op == WEFT_ASUM) {
      PART_TYPED(weft_store)(out, at[WEFT_OUT], total);
      return;
    }
    const PART norm = OF_PART(sqrt)(total) * (PART)weft_power_of_two(tag);
    PART_TYPED(weft_store)(out, at[WEFT_OUT], norm);
#if WEFT_RAISES_EXCEPTIONS
    const PART largest_f16 = 65504; /* no smaller norm overflows any type */
    if (norm > largest_f16 && isfinite(total) && isinf(PART_TYPED(weft_load)(out, at[WEFT_OUT])))
      __atomic_store_n(f->norm_overflowed, true, __ATOMIC_RELAXED);
#endif
  } else {
    if (f->conjugates_result) value = OF_T(conj)(value);
    if (f->op == WEFT_DOT || f->op == WEFT_SUM) value = weft_join(T, value, zero);
    if (slots[WEFT_P].access) {
      const T beta = TYPED(weft_load)(&slots[WEFT_Q], at[WEFT_Q]);
      value = OF_T(plus_scaled)(zero, value, TYPED(weft_load)(&slots[WEFT_P], at[WEFT_P]));
      if (!OF_T(is_zero)(beta))
        value = OF_T(plus_scaled)(value, TYPED(weft_load)(out, at[WEFT_OUT]), beta);
    }
    TYPED(weft_store)(out, at[WEFT_OUT], value);
  }
}
