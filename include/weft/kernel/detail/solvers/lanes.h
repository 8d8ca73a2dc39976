/* The language that the solvers are written in. Not for programs.

   Each algorithm is written once, over a *lane* type. A REAL is one number of one matrix, or on a
   CPU a vector that holds that number from each of WIDTH matrices. Comparisons give a WHOLE, PICK
   chooses by it, and a branch on ANY may only skip work that would change nothing. So no matrix's
   bits depend on its neighbours.

   A matrix may also be shared out. A GPU's threads take its elements through EACH, and compute
   everything else alike. A CPU's vectors take a PIECE of a row. Neither changes the order of a sum.

   Whoever includes the templates defines:
     OWN(name)             that name for this type and this use
     PARTS, PART, INTEGER  1 if real or 2 if complex; float or double; a signed integer of that size
     WIDTH, REAL, WHOLE    the matrices in a lane; and a lane of PART and of INTEGER
     NUMBER                REAL, or a struct of two called re and im
     PIVOT, SIZE, STEP     how a row's number is stored; the type of extents; and of stored steps
     ROUTINE, RARE         how to declare a long function, and one that ordinary matrices never need
     FUSED, ROOT, ANY, PICK, PICK_WHOLE, GREATER
     ALONG(m)              the step along a row of a matrix that is written, which may be 1
     MEMBER, MEMBERS, SYNC()  this thread's place among those that share the matrix, and a barrier
     TILE_ROWS, TILE_PIECES   the sums that lines.inc keeps in registers; pieces are 1, 2 or 4
     BLOCK                 the rows or columns that are finished at a time
     SWEPT_ROWS            a swap among this many rows visits them all, and needs no address
   and may define HAS_PIECES, HAS_GEMM and HAS_TEAM, which numbers.inc and lines.inc explain. */

#define MATRIX OWN(matrix)
#define DIVISOR OWN(divisor)
#define ROTATION OWN(rotation)
/* NOLINTBEGIN(*implicit-widening*): a SIZE holds any offset within a matrix */
#define AT(m, i, j) (m).at[(SIZE)(i) * (m).down + (SIZE)(j) * (m).along]
#define IN_LINE(m, i, j) (m).at[(SIZE)(i) * (m).down + (SIZE)(j)*ALONG(m)]
/* NOLINTEND(*implicit-widening*) */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares i */
#define EACH(i, begin, end) for (SIZE i = (begin) + MEMBER; i < (end); i += MEMBERS)
#define ONCE if (MEMBER == 0)

#define RE(x) OWN(re)(x)
#define IM(x) OWN(im)(x)
#define OF_PARTS(re, im) OWN(of_parts)(re, im)
#define OF_REAL(re) OF_PARTS(re, CONSTANT(0))
#define CONSTANT(x) OWN(constant)((PART)(x))
#define FRACTION_BITS (sizeof(PART) == 4 ? 23 : 52)
#define BIAS (sizeof(PART) == 4 ? 127 : 1023)

/* Calls function(pieces, ...) with as many pieces, as a constant, as `columns` needs and a tile
   may have. */
#define WITH_PIECES(columns, function, ...)                                     \
  (TILE_PIECES > 3 && (columns) > 3 * PIECE_LENGTH   ? function(4, __VA_ARGS__) \
   : TILE_PIECES > 2 && (columns) > 2 * PIECE_LENGTH ? function(3, __VA_ARGS__) \
   : TILE_PIECES > 1 && (columns) > PIECE_LENGTH     ? function(2, __VA_ARGS__) \
                                                     : function(1, __VA_ARGS__))

#if defined(__CUDACC__) || defined(__clang__)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
