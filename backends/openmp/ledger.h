/* Whether threads are repaying the process. A parallel region ends only when its last thread does.
   So if another program, or another pool of threads, has taken a core, a region of microseconds
   lasts a scheduler's time slice. The ledger adds up the time that regions have saved or lost. When
   the balance runs out, short calls stay on one thread for a while. */
#ifndef WEFT_BACKENDS_OPENMP_LEDGER_H
#define WEFT_BACKENDS_OPENMP_LEDGER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Times are in nanoseconds. Threads may race for a ledger, which at worst loses an entry. */
typedef struct {
  _Atomic int64_t balance, rest_end;
} weft_ledger;

enum {
  /* Enough to forgive a rare interruption, and soon spent if the machine becomes busy. */
  WEFT_MOST_BALANCE = 20000000,
  /* Enough to wake sleeping threads a few times. */
  WEFT_MOST_DEBT = 300000,
  /* A rest lasts this many times the debt, so that trying threads again costs little. */
  WEFT_REST_FOR_DEBT = 24,
  WEFT_LONGEST_REST = 500000000
};

/* Enters a region that ended at `now`, and took `saved` less than one thread would have. */
static inline void weft_ledger_enter(weft_ledger *ledger, int64_t saved, int64_t now) {
  int64_t balance = atomic_load_explicit(&ledger->balance, memory_order_relaxed) + saved;
  if (balance > WEFT_MOST_BALANCE) balance = WEFT_MOST_BALANCE;
  if (balance < -WEFT_MOST_DEBT) {
    const int64_t rest = -balance * WEFT_REST_FOR_DEBT;
    ledger->rest_end = now + (rest < WEFT_LONGEST_REST ? rest : WEFT_LONGEST_REST);
    balance = 0;
  }
  atomic_store_explicit(&ledger->balance, balance, memory_order_relaxed);
}

/* Whether work that takes one thread this long should have more. Work that would outlast a rest
   does, since it has more to gain than a region can lose. */
static inline bool weft_ledger_allows(const weft_ledger *ledger, double work, int64_t now) {
  return work > (double)(atomic_load_explicit(&ledger->rest_end, memory_order_relaxed) - now);
}

#endif
