/* The interface between libweft and the code that the kernel macros generate in a user's program.
   Programs do not use these names themselves, but they are compiled against these definitions, so
   later versions may only add to them. */
#ifndef WEFT_KERNEL_DETAIL_ABI_H
#define WEFT_KERNEL_DETAIL_ABI_H

#include <stddef.h>
#include <weft/launch.h>
#include <weft/space.h>

enum {
  WEFT_KERNEL_ABI = 1,
  WEFT_CHUNK = 4096, /* elements under one leaf of a reduction or scan */
  WEFT_SCRATCH_ALIGNMENT = 16,
  WEFT_MOST_LOOP_THREADS = 256 /* in a GPU block, except in a team kernel */
};

/* One member's handle on its team. Kernels read the first six fields. */
typedef struct weft_team {
  int64_t league_rank, league_size;
  int32_t rank, size;
  int32_t warp, lane; /* rank / 32 and rank % 32 */

  uint32_t lanes;    /* the lanes of this warp that take part in a warp call */
  int32_t automatic; /* nonzero if the space chose the team's size */
  int32_t nesting;   /* 1 in a loop divided among warps, 2 in a loop divided among members */
  char *scratch;     /* what weft_scratch() has not yet handed out */
  int64_t scratch_bytes;
  void *runner;
} weft_team;

typedef enum weft_pattern {
  WEFT_PATTERN_FOR = 1,
  WEFT_PATTERN_REDUCE = 2,
  WEFT_PATTERN_SCAN = 3,
  WEFT_PATTERN_TEAM = 4
} weft_pattern;

typedef enum weft_scan_stage {
  WEFT_SCAN_TOTALS = 0, /* only each chunk's total is wanted */
  WEFT_SCAN_SINGLE = 1, /* there is one chunk, which starts from the identity */
  WEFT_SCAN_SEEDED = 2  /* each chunk starts from its entry in `results` */
} weft_scan_stage;

/* One sweep over indices. A launch is one pass, or several for a long reduction or scan. */
typedef struct weft_pass {
  weft_range ranges[3]; /* the last is the fastest; most patterns use only the last */
  union {
    struct {
      int64_t start[3], count; /* on the host: this call's `count` iterations, from `start` */
    } loop;
    struct {
      void *values;  /* if not NULL, the elements are these results of the level below */
      void *results; /* one for each chunk */
      void *total;   /* where a scan writes its total, if not NULL */
      weft_scan_stage stage;
    } tree;
    struct {
      int32_t size, automatic;
      int64_t scratch_bytes;
      uint64_t *fault; /* on a device: where a member reports `signature | its weft_team_fault` */
      uint64_t signature;
    } team;
  } as;
} weft_pass;

/* How a pass is laid over a GPU. */
typedef struct weft_grid {
  uint32_t blocks[3], threads[3]; /* x, y, z */
  void *stream;
  int32_t most_shared_bytes;         /* the most shared memory that the device allows a block */
  int32_t argument_size, value_size; /* as the host's compiler saw them */
  uint64_t context;                  /* a number, not 0, that no other CUDA context ever has */
} weft_grid;

/* `member` is NULL except in a team kernel. */
typedef void (*weft_host_entry)(const void *arguments, const weft_pass *pass,
                                const weft_team *member);

enum { WEFT_SIZES_DIFFER = -1 };

/* Returns a cudaError_t, or WEFT_SIZES_DIFFER. The launch is made by the program's code, because
   only the program's copy of the CUDA runtime knows the program's kernels. */
typedef int (*weft_device_entry)(const void *arguments, const weft_pass *pass,
                                 const weft_grid *grid);

typedef struct weft_view_use {
  const char *name; /* NULL ends a list */
  size_t offset;
  int dtype, rank;
} weft_view_use;

enum { WEFT_HOST_BASELINE, WEFT_HOST_AVX2, WEFT_HOST_AVX512, WEFT_HOST_VARIANTS = 6 };

typedef struct weft_kernel {
  int32_t abi;
  weft_pattern pattern;
  const char *name;
  int32_t argument_size;
  int32_t rank;      /* the number of ranges of a loop */
  int32_t team_size; /* the size that the kernel declares, or 0 */
  int32_t value_size, value_alignment;
  int32_t value_dtype; /* 0 if the value is not one number */
  const weft_view_use *views;
  weft_host_entry host[WEFT_HOST_VARIANTS];
  weft_host_entry host_over_values;
  weft_device_entry device; /* NULL if the kernel was not compiled for CUDA */
  double cycles;            /* a CPU's cost for one index or one team, or 0 if unknown */
} weft_kernel;

WEFT_API weft_status weft_launch_loop(weft_space *space, const weft_kernel *kernel,
                                      const void *arguments, const weft_range *ranges);

/* Launches a reduction or scan. The value goes to `into`, or to `result` if `into` is NULL. */
WEFT_API weft_status weft_launch_tree(weft_space *space, const weft_kernel *kernel,
                                      const void *arguments, weft_range range, void *result,
                                      const weft_view *into);

WEFT_API weft_status weft_launch_teams(weft_space *space, const weft_kernel *kernel,
                                       const void *arguments, const weft_league *league);

/* Why a team was abandoned. */
typedef enum weft_team_fault {
  WEFT_TEAM_FAULT_UNREACHED = 1,
  WEFT_TEAM_FAULT_MISMATCH = 2,
  WEFT_TEAM_FAULT_AUTOMATIC_SIZE = 3,
  WEFT_TEAM_FAULT_SCRATCH = 4,
  WEFT_TEAM_FAULT_WIDTH = 5,
  WEFT_TEAM_FAULT_LANES = 6,
  WEFT_TEAM_FAULT_ROOT = 7,
  WEFT_TEAM_FAULT_STACK = 8,
  WEFT_TEAM_FAULT_NESTING = 9
} weft_team_fault;

typedef enum weft_meeting_kind {
  WEFT_MEET_SYNC = 1,
  WEFT_MEET_FETCH = 2,  /* out = the `in` of member `source` */
  WEFT_MEET_BALLOT = 3, /* in: a uint32_t; out: the lanes whose `in` is not 0 */
  WEFT_MEET_MATCH = 4,  /* in: a uint64_t; out: the lanes whose `in` equals this member's */
  WEFT_MEET_REDUCE = 5,
  WEFT_MEET_INCLUSIVE_SCAN = 6,
  WEFT_MEET_EXCLUSIVE_SCAN = 7 /* the first member's `out` is left meaningless */
} weft_meeting_kind;

/* One member's part in a collective call on the host. */
typedef struct weft_meeting {
  weft_meeting_kind kind;
  int32_t line;
  uint32_t lanes; /* the lanes of the caller's warp that meet; 0 for the whole team */
  int32_t source;
  size_t size;
  const void *in;
  void *out;
  void (*join)(void *into, const void *left, const void *right);
} weft_meeting;

/* Runs the team's other members until all that take part have reached the meeting. */
WEFT_API void weft_host_meet(void *runner, const weft_meeting *meeting);
WEFT_API __attribute__((noreturn, cold)) void weft_host_abandon(void *runner, weft_team_fault fault,
                                                                int line);

/* The arguments of weft_T_gemm_conj() in <weft/kernel/blas.h>. */
typedef struct weft_host_product {
  int32_t dtype, conjugates;
  int64_t m, n, k;
  const void *alpha, *a;
  int64_t a_row, a_column;
  const void *b;
  int64_t b_row, b_column;
  const void *beta;
  void *c;
  int64_t c_row, c_column;
} weft_host_product;

/* Computes the product on the calling thread, with the bits of that header's loops. */
WEFT_API void weft_host_multiply(const weft_host_product *product);

#endif
