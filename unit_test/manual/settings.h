extern weft_space *space;
