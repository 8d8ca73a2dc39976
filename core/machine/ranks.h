/* This process's place among those that an MPI launcher has started on its node. */
#ifndef WEFT_CORE_MACHINE_RANKS_H
#define WEFT_CORE_MACHINE_RANKS_H

/* From 0, and 0 without a launcher. */
long weft_local_rank(void);

/* The part of its affinity mask that is this rank's own. A launcher may bind several ranks to one
   socket, or none to anything. Which of them share a socket is not known, so `index` is then -1. */
typedef struct {
  int cores, index;
} weft_rank_share;
weft_rank_share weft_share_of(int mask_cores, int node_cores);

#endif
