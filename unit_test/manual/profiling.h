extern weft_space *space;
extern weft_view x;
