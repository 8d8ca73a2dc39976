extern weft_space *space;
extern weft_sparsity *sparsity;
extern weft_view blocks, x, y;
extern int64_t column_count;
