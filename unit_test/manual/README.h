static weft_space *space;
static int64_t n;
static double *x, *y, result;
