extern weft_space *space;
extern weft_view z, row, out, x, low, high;

typedef struct {
  weft_cf64 *psi;
  const double *phase;
} args;
