/* The determinant, as a product of pivots whose exponent is kept apart. */

WEFT_FN NUMBER OWN(normalised)(NUMBER x, WHOLE *exponent) {
  const REAL normaliser = OWN(normaliser)(OWN(size)(x));
  *exponent -= OWN(exponent)(OWN(bits)(normaliser));
  return OWN(times_real)(x, normaliser);
}

/* log(fraction 2^exponent), a lane at a time. */
RARE REAL OWN(logarithm)(REAL fraction, WHOLE exponent) {
  PART x[WIDTH];
  INTEGER e[WIDTH];
  memcpy(x, &fraction, sizeof x), memcpy(e, &exponent, sizeof e);
  for (int lane = 0; lane < WIDTH; lane++)
    x[lane] = (PART)fma((double)e[lane], 0x1.62e42fefa39efp-1, weft_f64_log(x[lane]));
  memcpy(&fraction, x, sizeof x);
  return fraction;
}

/* Sets the three results in the first row of `out`. */
WEFT_FN WHOLE OWN(determinant)(MATRIX a, SIZE n, WHOLE *pivots, MATRIX out, bool wants_logarithm) {
  const WHOLE is_levelled = OWN(has_extreme_row)(a, n, n);
  WHOLE exponent = OWN(whole)(0), info = OWN(whole)(0);
  if (ANY(is_levelled)) exponent -= OWN(shift_equations)(a, n, n, is_levelled, a, 0, pivots);
  OWN(factor_lu)(a, n, n, pivots, a, 0);
  NUMBER product = OF_REAL(CONSTANT(0.25));
  for (SIZE k = 0; k < n; k++) {
    const NUMBER pivot = OWN(normalised)(AT(a, k, k), &exponent);
    info = OWN(noting)(info, OWN(is_not_finite)(OWN(size)(pivot)), k + 1);
    product = OWN(times)(product, OWN(pick)(pivots[k] == (INTEGER)k, pivot, OWN(negated)(pivot)));
    product = OWN(normalised)(product, &exponent);
  }
  const WHOLE is_zero = OWN(size)(product) == 0;
  product = OWN(pick)(is_zero, OWN(zero)(), OWN(times_real)(product, CONSTANT(4)));
  const REAL modulus =
      PARTS == 1 ? OWN(magnitude)(RE(product)) : ROOT(OWN(plus_square)(product, CONSTANT(0)));
  ONCE {
    AT(out, 0, 0) = OWN(shifted)(product, exponent);
    AT(out, 0, 1) =
        OWN(pick)(is_zero, product, OF_PARTS(RE(product) / modulus, IM(product) / modulus));
    AT(out, 0, 2) = OF_REAL(wants_logarithm ? OWN(logarithm)(modulus, exponent) : modulus);
  }
  OWN(spoil)(out, 1, 3, info);
  return info;
}
