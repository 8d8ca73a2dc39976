#ifndef WEFT_BACKENDS_CUDA_PIECE_H
#define WEFT_BACKENDS_CUDA_PIECE_H

/* The bytes in a thread's widest access, which must be aligned to as many. */
enum { WEFT_PIECE = 16 };

#endif
