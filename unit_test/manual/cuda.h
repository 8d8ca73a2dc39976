extern weft_space *space;
extern void *stream;
