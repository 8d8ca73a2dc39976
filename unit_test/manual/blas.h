extern weft_space *space;
extern weft_memory memory;
extern double *data, *room;
