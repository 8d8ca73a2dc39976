extern weft_space *space;
extern int64_t n;
extern double *x, *y;

typedef struct {
  weft_view u;
} grids;

typedef struct {
  int *counts, *starts;
} rows;

typedef struct {
  double *x, *y;
  int64_t rows, length;
} table;

const double *row(const table *t, int64_t i);
