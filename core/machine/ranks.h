/* This process's place among those that an MPI launcher has started on its node. */
#ifndef WEFT_CORE_MACHINE_RANKS_H
#define WEFT_CORE_MACHINE_RANKS_H

/* This process's rank on its node, counted from 0. It is 0 without a launcher. */
long weft_local_rank(void);

/* The part of the affinity mask that is this rank's own: the share numbered `index`, of `cores`
   cores. A launcher may bind several ranks to one socket, or leave them all unbound. In the first
   case Weft cannot tell which ranks share the socket, so `index` is -1. */
typedef struct {
  int cores, index;
} weft_rank_share;
weft_rank_share weft_share_of(int mask_cores, int node_cores);

#endif
