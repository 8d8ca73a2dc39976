#include "perf_test/reporting/race_report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// A shared machine's speed changes from round to round, so each turn is compared with Weft's in the
// same round. The result is on the scale of Weft's median.
double beside_weft(std::vector<double> own, const std::vector<double> &weft) {
  if (own.size() != weft.size()) return median(own);
  for (size_t round = 0; round < own.size(); round++) own[round] /= weft[round];
  return median(own) * median(weft);
}

}  // namespace

bool race_report::ReportContext(const Context & /*context*/) {
  const char *const headings[] = {"GFLOP/s", "GB/s read and written", "ns"};
  std::printf("%-*s", name_width_, headings[static_cast<int>(unit_)]);
  for (const std::string &name : names_) std::printf(" %9s", name.c_str());
  std::printf(" %7s%s\n", "ratio", has_ceiling_ ? "   share" : "");
  return true;
}

void race_report::ReportRuns(const std::vector<Run> &runs) {
  for (const Run &run : runs) {
    const std::string &name = run.run_name.function_name;
    const size_t slash = name.find('/');
    if (name.substr(0, slash) != case_) finish_case();
    case_ = name.substr(0, slash);
    if (run.run_type != Run::RT_Iteration) continue;
    std::vector<double> &speeds = speeds_[name.substr(slash + 1)];
    if (unit_ == unit::nanoseconds) {
      speeds.push_back(1 / run.GetAdjustedRealTime());
    } else if (!run.counters.empty()) {
      speeds.push_back(run.counters.begin()->second.value * 1e-9);
    }
  }
}

void race_report::finish_case() {
  if (case_.empty()) return;
  std::printf("%-*s", name_width_, case_.c_str());
  double best_peer = 0;
  for (const std::string &name : names_) {
    const double speed = beside_weft(speeds_[name], speeds_[names_.front()]);
    if (name != names_.front() && !(has_ceiling_ && name == names_.back()))
      best_peer = std::max(best_peer, speed);
    const double shown = unit_ == unit::nanoseconds ? 1 / speed : speed;
    speed > 0 ? std::printf(shown < 1e6 ? " %9.1f" : " %9.0f", shown) : std::printf(" %9s", "-");
  }
  if (best_peer > 0) {
    ratios_.emplace_back(median(speeds_[names_.front()]) / best_peer, case_);
    std::printf(" %7.2f", ratios_.back().first);
  }
  if (has_ceiling_ && median(speeds_[names_.back()]) > 0) {
    shares_.emplace_back(median(speeds_[names_.front()]) /
                             beside_weft(speeds_[names_.back()], speeds_[names_.front()]),
                         case_);
    std::printf(" %*.0f%%", best_peer > 0 ? 6 : 14, 100 * shares_.back().first);
  }
  std::printf("\n");
  std::fflush(stdout);
  speeds_.clear();
}

void race_report::Finalize() {
  finish_case();
  if (unit_ != unit::gigaflops) return;  // the others are unlike cases, whose mean says nothing
  if (!shares_.empty()) {
    const auto least = *std::min_element(shares_.begin(), shares_.end());
    std::printf("The least share of %s's speed: %.0f%% (%s)\n", names_.back().c_str(),
                100 * least.first, least.second.c_str());
  }
  if (ratios_.empty()) {
    std::printf("No peer ran. See docs/performance.md for where they are looked for.\n");
    return;
  }
  double logarithms = 0;
  for (const auto &ratio : ratios_) logarithms += std::log(ratio.first);
  const auto worst = *std::min_element(ratios_.begin(), ratios_.end());
  std::printf("Against the best peer, over %zu cases: geometric mean %.2fx, worst %.2fx (%s)\n",
              ratios_.size(), std::exp(logarithms / static_cast<double>(ratios_.size())),
              worst.first, worst.second.c_str());
}
