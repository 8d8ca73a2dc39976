/* Matrices, and the steps along their rows that take most of every solver's time. Each step that
   writes ends with a barrier, unless it says otherwise. */

typedef struct {
  NUMBER *at;
  STEP down, along;
} MATRIX;

WEFT_FN MATRIX OWN(matrix_of)(const NUMBER *at, SIZE down, SIZE along) {
  const MATRIX m = {(NUMBER *)at, (STEP)down, (STEP)along};
  return m;
}

WEFT_FN MATRIX OWN(from)(MATRIX m, SIZE i, SIZE j) {
  return OWN(matrix_of)(&AT(m, i, j), m.down, m.along);
}

WEFT_FN MATRIX OWN(transposed)(MATRIX m) { return OWN(matrix_of)(m.at, m.along, m.down); }

WEFT_FN MATRIX OWN(upside_down)(MATRIX m, SIZE rows) {
  return OWN(matrix_of)(&AT(m, rows - 1, 0), -m.down, m.along);
}

WEFT_FN void OWN(fill)(MATRIX m, SIZE rows, SIZE columns, NUMBER x) {
  for (SIZE i = 0; i < rows; i++)
    EACH(j, 0, columns) AT(m, i, j) = x;
  SYNC();
}

WEFT_FN void OWN(make_identity)(MATRIX m, SIZE rows, SIZE columns) {
  for (SIZE i = 0; i < rows; i++)
    EACH(j, 0, columns) IN_LINE(m, i, j) = OF_REAL(CONSTANT(i == j));
  SYNC();
}

/* Makes NaN of each lane whose `info` is not 0. */
RARE void OWN(spoil_lanes)(MATRIX m, SIZE rows, SIZE columns, WHOLE info) {
  const NUMBER nan = OF_PARTS(CONSTANT(NAN), CONSTANT(NAN));
  SYNC();
  for (SIZE i = 0; i < rows; i++)
    EACH(j, 0, columns) AT(m, i, j) = OWN(pick)(info != 0, nan, AT(m, i, j));
  SYNC();
}

WEFT_FN void OWN(spoil)(MATRIX m, SIZE rows, SIZE columns, WHOLE info) {
  if (ANY(info != 0)) OWN(spoil_lanes)(m, rows, columns, info);
}

/* Piece p of a strip that starts at row i's first element. Only the last may be short. */
WEFT_FN PIECE OWN(load_in_strip)(MATRIX m, SIZE i, int p, int pieces, SIZE columns) {
  const SIZE j = (SIZE)p * PIECE_LENGTH;
  return OWN(load_piece)(&IN_LINE(m, i, j), p + 1 < pieces ? PIECE_LENGTH : columns - j);
}

WEFT_FN void OWN(store_in_strip)(MATRIX m, SIZE i, int p, int pieces, SIZE columns, PIECE x) {
  const SIZE j = (SIZE)p * PIECE_LENGTH;
  OWN(store_piece)(&IN_LINE(m, i, j), p + 1 < pieces ? PIECE_LENGTH : columns - j, x);
}

WEFT_FN void OWN(update_tile)(const int pieces, const int rows, SIZE first, MATRIX c, MATRIX a,
                              MATRIX b, SIZE columns, SIZE depth, bool conjugates) {
  c = OWN(from)(c, first, 0), a = OWN(from)(a, first, 0);
  PIECE sums[TILE_ROWS * TILE_PIECES], line[TILE_PIECES];
  UNROLL
  for (int e = 0; e < rows * pieces; e++)
    sums[e] = OWN(load_in_strip)(c, e / pieces, e % pieces, pieces, columns);
  for (SIZE k = 0; k < depth; k++) {
    UNROLL
    for (int p = 0; p < pieces; p++) line[p] = OWN(load_in_strip)(b, k, p, pieces, columns);
    UNROLL
    for (int i = 0; i < rows; i++) {
      const NUMBER factor = OWN(negated)(OWN(conj_if)(conjugates, AT(a, i, k)));
      UNROLL
      for (int p = 0; p < pieces; p++)
        sums[i * pieces + p] = OWN(piece_mul_add)(line[p], factor, sums[i * pieces + p]);
    }
  }
  UNROLL
  for (int e = 0; e < rows * pieces; e++)
    OWN(store_in_strip)(c, e / pieces, e % pieces, pieces, columns, sums[e]);
}

WEFT_FN void OWN(update_strip)(const int pieces, SIZE i, SIZE step, MATRIX c, MATRIX a, MATRIX b,
                               SIZE rows, SIZE columns, SIZE depth, bool conjugates) {
  /* A narrow strip takes twice the rows, for enough sums to hide an FMA's latency. */
  for (; PIECE_LENGTH > 1 && pieces == 1 && i + (SIZE)2 * TILE_ROWS <= rows;
       i += (SIZE)2 * TILE_ROWS) {
    OWN(update_tile)(1, 2 * TILE_ROWS, i, c, a, b, columns, depth, conjugates);
  }
  for (; TILE_ROWS > 1 && i + TILE_ROWS <= rows; i += TILE_ROWS) {
    OWN(update_tile)(pieces, TILE_ROWS, i, c, a, b, columns, depth, conjugates);
  }
  for (; i < rows; i += step) {
    OWN(update_tile)(pieces, 1, i, c, a, b, columns, depth, conjugates);
  }
}

/* C -= A B, or conj(A) B. Each element takes one mul_add for each step, in ascending order, so the
   bits are the same however an algorithm groups its updates. */
ROUTINE void OWN(update)(MATRIX c, MATRIX a, MATRIX b, SIZE rows, SIZE columns, SIZE depth,
                         bool conjugates) {
  const SIZE strip = (SIZE)TILE_PIECES * PIECE_LENGTH;
  SIZE first_row = 0, row_step = 1, first_strip = MEMBER, strip_step = MEMBERS;
  if (MEMBERS > 1 && rows > columns)
    first_row = MEMBER, row_step = MEMBERS, first_strip = 0, strip_step = 1;
  for (SIZE j = first_strip; j < columns; j += strip * strip_step) {
    WITH_PIECES(columns - j, OWN(update_strip), first_row, row_step, OWN(from)(c, 0, j), a,
                OWN(from)(b, 0, j), rows, columns - j, depth, conjugates);
  }
  SYNC();
}

/* The same with the arithmetic of weft_gemm(), for a depth of up to 256. With HAS_GEMM, the
   includer has defined OWN(gemm), and it is GEMM's own kernel. */
WEFT_FN void OWN(update_as_gemm)(MATRIX c, MATRIX a, MATRIX b, SIZE rows, SIZE columns, SIZE depth,
                                 bool conjugates) {
#ifdef HAS_GEMM
  OWN(gemm)(c.at, c.down, a.at, a.down, a.along, b.at, b.down, rows, columns, depth, conjugates);
#else
  EACH(e, 0, rows * columns) {
    const SIZE i = e / columns, j = e - i * columns;
    NUMBER by_re = OWN(zero)(), by_im = OWN(zero)();
    for (SIZE k = 0; k < depth; k++) {
      by_re = OWN(plus_times_real)(AT(b, k, j), RE(AT(a, i, k)), by_re);
      by_im = OWN(plus_times_real)(AT(b, k, j), IM(AT(a, i, k)), by_im);
    }
    WEFT_UNUSED const NUMBER other = conjugates ? OWN(negated)(by_im) : by_im;
    const NUMBER sum = PARTS == 1 ? by_re : OF_PARTS(RE(by_re) - IM(other), IM(by_re) + RE(other));
    AT(c, i, j) = OF_PARTS(RE(AT(c, i, j)) - RE(sum), IM(AT(c, i, j)) - IM(sum));
  }
  SYNC();
#endif
}

WEFT_SIDE_FN void OWN(update_by_gemm)(MATRIX c, MATRIX a, MATRIX b, SIZE rows, SIZE columns,
                                      SIZE depth, bool conjugates) {
  for (SIZE k = 0; k < depth; k += 256) {
    const SIZE part = depth - k < 256 ? depth - k : 256;
    OWN(update_as_gemm)(c, OWN(from)(a, 0, k), OWN(from)(b, k, 0), rows, columns, part, conjugates);
  }
}

/* Above this order, factorisations and substitutions go in blocks of 16 that GEMM updates. That
   decides their bits, whereas BLOCK decides only the speed. Such a matrix never shares a vector. */
WEFT_FN bool OWN(is_large)(SIZE order) { return WIDTH == 1 && order > 64; }
WEFT_FN SIZE OWN(block_for)(SIZE order) { return OWN(is_large)(order) ? 16 : BLOCK; }
WEFT_FN SIZE OWN(end_of_block)(SIZE first, SIZE order) {
  return order - first > OWN(block_for)(order) ? first + OWN(block_for)(order) : order;
}

WEFT_FN void OWN(update_block)(SIZE order, MATRIX c, MATRIX a, MATRIX b, SIZE rows, SIZE columns,
                               SIZE depth, bool conjugates) {
  if (OWN(is_large)(order)) OWN(update_by_gemm)(c, a, b, rows, columns, depth, conjugates);
  if (depth > 0 && !OWN(is_large)(order)) OWN(update)(c, a, b, rows, columns, depth, conjugates);
}

/* Turns rows i and k into (c x + s y, c y - s x). A thread always gets the same columns, so
   there is no barrier. */
WEFT_FN void OWN(rotate)(MATRIX m, SIZE i, SIZE k, SIZE columns, REAL c, REAL s) {
  for (SIZE j = MEMBER; j < columns; j += (SIZE)MEMBERS * PIECE_LENGTH) {
    NUMBER *const first = &IN_LINE(m, i, j), *const second = &IN_LINE(m, k, j);
    const PIECE x = OWN(load_piece)(first, columns - j), y = OWN(load_piece)(second, columns - j);
    OWN(store_piece)
    (first, columns - j, OWN(piece_plus_times_real)(y, s, OWN(piece_times_real)(x, c)));
    OWN(store_piece)
    (second, columns - j, OWN(piece_plus_times_real)(x, -s, OWN(piece_times_real)(y, c)));
  }
}

WEFT_FN void OWN(sweep_swap)(MATRIX m, SIZE k, WHOLE other, SIZE end, SIZE columns) {
  EACH(j, 0, columns) {
    const NUMBER first = IN_LINE(m, k, j);
    NUMBER found = first;
    for (SIZE i = k + 1; i < end; i++) {
      const NUMBER x = IN_LINE(m, i, j);
      found = OWN(pick)(other == (INTEGER)i, x, found);
      IN_LINE(m, i, j) = OWN(pick)(other == (INTEGER)i, first, x);
    }
    IN_LINE(m, k, j) = found;
  }
}

#if WIDTH > 1
ROUTINE void OWN(addressed_swap)(MATRIX m, SIZE k, WHOLE other, SIZE columns) {
  if (!ANY(other != (INTEGER)k)) return;
  for (int lane = 0; lane < WIDTH; lane++) {
    PART *x = (PART *)&IN_LINE(m, k, 0) + lane, *y = (PART *)&IN_LINE(m, other[lane], 0) + lane;
#pragma GCC unroll 4
    for (SIZE j = 0; j < columns * PARTS * WIDTH; j += WIDTH) {
      INTEGER first, second; /* some cores move more integers in a cycle than reals */
      memcpy(&first, x + j, sizeof first), memcpy(&second, y + j, sizeof second);
      memcpy(x + j, &second, sizeof second), memcpy(y + j, &first, sizeof first);
    }
  }
}
#else
WEFT_FN void OWN(addressed_swap)(MATRIX m, SIZE k, WHOLE other, SIZE columns) {
  for (SIZE j = MEMBER; other != k && j < columns; j += (SIZE)MEMBERS * PIECE_LENGTH) {
    NUMBER *const first = &IN_LINE(m, k, j), *const second = &IN_LINE(m, (SIZE)other, j);
    const PIECE x = OWN(load_piece)(first, columns - j), y = OWN(load_piece)(second, columns - j);
    OWN(store_piece)(first, columns - j, y), OWN(store_piece)(second, columns - j, x);
  }
}
#endif

/* Exchanges row k with row `other`, which is from k to end - 1. */
WEFT_FN void OWN(swap)(MATRIX m, SIZE k, WHOLE other, SIZE end, SIZE columns) {
  if (end - k > SWEPT_ROWS) OWN(addressed_swap)(m, k, other, columns);
  if (end - k <= SWEPT_ROWS && end - k > 1) OWN(sweep_swap)(m, k, other, end, columns);
  SYNC();
}

/* With HAS_TEAM, the includer has defined this. It leaves every member with the greatest of their
   sizes, and the least place that came with that size. It is also a barrier. */
#ifndef HAS_TEAM
WEFT_FN void OWN(agree)(WEFT_UNUSED WHOLE *size, WEFT_UNUSED WHOLE *place) {}
#endif

WEFT_FN WHOLE OWN(greatest_in_team)(WHOLE size) {
  WHOLE place = OWN(whole)(0);
  OWN(agree)(&size, &place);
  return size;
}
