/* How ranks on one node divide its cores. */
#include "core/machine/ranks.h"

#include "support/testing.h"

static void assert_share(const char *rank, const char *size, int mask_cores, int cores, int index) {
  setenv("MPI_LOCALRANKID", rank, 1), setenv("MPI_LOCALNRANKS", size, 1);
  const weft_rank_share share = weft_share_of(mask_cores, 32);
  assert_int_equal(share.cores, cores);
  assert_int_equal(share.index, index);
}

TEST(ranks_divide_only_the_cores_that_their_launcher_has_not) {
  setenv("SLURM_LOCALID", "9", 1);
  assert_share("3", "4", 32, 8, 3);   /* unbound */
  assert_share("2", "3", 32, 10, 2);  /* with cores left over */
  assert_share("3", "4", 16, 8, -1);  /* two to a socket */
  assert_share("3", "4", 8, 8, 0);    /* already divided */
  assert_share("1", "2", 1, 1, 0);    /* a core each */
  assert_share("40", "64", 32, 1, 8); /* more ranks than cores */
  assert_int_equal(weft_local_rank(), 40);
  assert_share("0", "lots", 32, 32, 0);
  assert_share("", "4", 32, 32, 0);
  assert_int_equal(weft_local_rank(), 9);
}

RUN_TESTS(cmocka_unit_test(ranks_divide_only_the_cores_that_their_launcher_has_not))
