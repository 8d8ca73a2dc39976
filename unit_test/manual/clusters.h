extern weft_space *space;
extern weft_view my_share;

/* So that the page compiles without MPI; examples/global_sum.c has the real call. */
enum { MPI_IN_PLACE, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD };
int MPI_Allreduce(int from, void *to, int count, int type, int op, int communicator);
