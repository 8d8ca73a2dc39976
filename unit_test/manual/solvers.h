extern weft_space *space;
extern weft_memory memory;
extern double *matrices, *sides, *solutions;
extern int32_t *infos;
