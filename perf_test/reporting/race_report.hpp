// Prints a line for each case: every contestant's speed, and Weft's ratio to the best peer.
#ifndef WEFT_PERF_TEST_REPORTING_RACE_REPORT_HPP
#define WEFT_PERF_TEST_REPORTING_RACE_REPORT_HPP

#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

// Benchmarks are named "case/contestant", and come case by case. The first contestant is Weft.
// A speed is read from a run's only counter. The last contestant may be a ceiling and not a peer.
class race_report : public benchmark::BenchmarkReporter {
 public:
  enum class unit { gigaflops, gigabytes, nanoseconds };

  race_report(std::vector<std::string> contestants, unit shown, bool has_ceiling = false)
      : names_(std::move(contestants)), unit_(shown), has_ceiling_(has_ceiling) {}
  // Widens the first column, if this case's name needs it.
  void make_room_for(const std::string &name) {
    name_width_ = std::max(name_width_, static_cast<int>(name.size()));
  }
  bool ReportContext(const Context &context) override;
  void ReportRuns(const std::vector<Run> &runs) override;
  void Finalize() override;

 private:
  std::vector<std::string> names_;
  unit unit_;
  bool has_ceiling_;
  int name_width_ = 28;
  std::string case_;
  std::map<std::string, std::vector<double>> speeds_;
  std::vector<std::pair<double, std::string>> ratios_, shares_;

  void finish_case();
};

#endif
