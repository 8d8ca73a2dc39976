extern weft_space *space;
extern void *stream;
extern weft_space *producer, *consumer;
