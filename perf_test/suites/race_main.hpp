#ifndef WEFT_PERF_TEST_SUITES_RACE_MAIN_HPP
#define WEFT_PERF_TEST_SUITES_RACE_MAIN_HPP

#include <benchmark/benchmark.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

// The main() of a race whose arguments are words. `current` holds the operands of its latest case,
// which must be freed before the libraries shut down.
template <class Current>
int run_race(const char *program, const char *usage, int argc, char **argv,
             int run(const std::vector<std::string> &), Current &current) {
  if (argc > 1 && std::string(argv[1]) == "--help") return std::puts(usage), 0;
  benchmark::Initialize(&argc, argv);
  int status = 1;
  try {
    status = run({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", program, error.what());
  }
  current.reset();
  return status;
}

#endif
