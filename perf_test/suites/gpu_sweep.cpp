// Times GEMM on a GPU under each of the settings that its tuning chooses among, and prints tables
// of them. It exits with 77 if there is no GPU, and with 1 if a result is wrong.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "perf_test/suites/gemm_by_weft.hpp"

namespace {

const char *const usage =
    "usage: weft-gpu-sweep [--needs-cublas] [--batch=N] [--largest=N] [--rounds=N] [TYPE...]\n"
    "  --needs-cublas  fail if Weft does not use cuBLAS\n"
    "  --batch=N       N matrices in each case, not 768 MiB\n"
    "  --largest=N     leave out cases with a longer side\n"
    "  --rounds=N      a figure is the median of N, not 5\n"
    "  TYPE            f16, bf16, tf32, f32, f64, cf32, cf64 or i8; all of them if none is named\n";

constexpr int calls_per_wait = 3;

struct options {
  bool needs_cublas = false;
  int batch = 0, largest = 1 << 30, rounds = 5;
  std::vector<std::string> types;
};

// One setting to try. It is left out if the product is refused, or does not take `path`.
struct trial {
  std::string settings, path;
  weft_gemm_info info{};
  double speed = 0;  // in GFLOP/s, or 0 if it was left out
};

class sweep {
 public:
  explicit sweep(options chosen) : chosen_(std::move(chosen)), space_(open_space("cuda")) {}
  void run();

 private:
  options chosen_;
  space_handle space_;

  std::vector<gemm_case> cases(const std::string &type, const std::vector<std::string> &sizes,
                               const std::string &option = "") const;
  double seconds_of(const product &multiply) const;
  double race(const gemm_case &shape, std::vector<trial> &trials) const;
  bool has_cublas() const;
  void print_crossover(const std::string &type, const std::vector<gemm_case> &shapes,
                       const char *kind) const;
  void print_crossovers() const;
  void print_tiles(const gemm_case &shape) const;
  void print_units(const gemm_case &shape) const;
};

std::vector<gemm_case> sweep::cases(const std::string &type, const std::vector<std::string> &sizes,
                                    const std::string &option) const {
  const std::string batch = chosen_.batch ? ":batch=" + std::to_string(chosen_.batch) : "";
  std::vector<gemm_case> found;
  for (const std::string &size : sizes) {
    gemm_case shape = parse_cases(gpu_case(type, (size + option).append(batch)), 1).front();
    shape.name = (type + ":").append(size).append(option);
    if (std::max({shape.m, shape.n, shape.k}) <= chosen_.largest) found.push_back(shape);
  }
  return found;
}

double sweep::seconds_of(const product &multiply) const {
  require(weft_fence(space_.get()));
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls_per_wait; call++) multiply();
  require(weft_fence(space_.get()));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         calls_per_wait;
}

// Checks each trial's result, and then times them in turn. Returns the speed that a product would
// have if it took as long as a copy of its bytes.
double sweep::race(const gemm_case &shape, std::vector<trial> &trials) const {
  gemm_operands data(space_.get(), shape);
  std::vector<space_handle> spaces;
  std::vector<product> products;
  for (trial &t : trials) {
    weft_space *space = nullptr;
    require(weft_space_derive(space_.get(), (t.settings + shape.settings).c_str(), &space));
    spaces.emplace_back(space, weft_space_destroy);
    products.emplace_back();
    const weft_status status = describe_product(space, shape, data, &t.info);
    if (status == WEFT_ERROR_UNSUPPORTED) continue;
    require(status);
    if (!t.path.empty() && t.path != t.info.path) continue;
    products.back() = product_by_weft(space, shape, data);
    data.predict(t.info);
    products.back()();
    if (!data.as_predicted()) throw std::runtime_error(shape.name + " is wrong with " + t.settings);
  }
  products.push_back(copy_of_as_many_bytes(shape, data));

  std::vector<std::vector<double>> seconds(products.size());
  for (int round = 0; round < chosen_.rounds; round++) {
    for (size_t p = 0; p < products.size(); p++) {
      if (products[p]) seconds[p].push_back(seconds_of(products[p]));
    }
  }
  const auto speed = [&](std::vector<double> &times) {
    std::sort(times.begin(), times.end());
    return times.empty() ? 0 : shape.flops() * 1e-9 / times[times.size() / 2];
  };
  for (size_t t = 0; t < trials.size(); t++) trials[t].speed = speed(seconds[t]);
  return speed(seconds.back());
}

void print_speed(double speed) {
  speed > 0 ? std::printf(speed < 100 ? " %9.3g" : " %9.0f", speed) : std::printf(" %9s", "-");
}

void end_line() {
  std::printf("\n");
  std::fflush(stdout);
}

bool sweep::has_cublas() const {
  const gemm_case shape = parse_cases("f32:128:batch=1:gpu", 1).front();
  weft_gemm_info info{};
  require(describe_product(space_.get(), shape, gemm_operands(space_.get(), shape), &info));
  return std::strcmp(info.path, "cublas") == 0;
}

// With a `kind`, the cases are cubes in ascending order, and the crossover follows them.
void sweep::print_crossover(const std::string &type, const std::vector<gemm_case> &shapes,
                            const char *kind) const {
  int crossover = 0;
  for (const gemm_case &shape : shapes) {
    std::vector<trial> trials = {{"gemm_cublas=off", ""}, {"gemm_cublas=on", "cublas"}};
    const double copy = race(shape, trials), own = trials[0].speed, cublas = trials[1].speed;
    if (cublas == 0) throw std::runtime_error("cuBLAS did not take " + shape.name);
    std::printf("%-22s", shape.name.c_str());
    for (const double speed : {own, cublas, copy}) print_speed(speed);
    std::printf(" %9.2f", own / cublas);
    end_line();
    crossover = own >= cublas ? 0 : crossover ? crossover : shape.m;
  }
  if (!kind || shapes.empty()) return;
  crossover
      ? std::printf("  %s %s: cuBLAS is quicker from n = %d on\n", type.c_str(), kind, crossover)
      : std::printf("  %s %s: no crossover up to n = %d\n", type.c_str(), kind, shapes.back().m);
}

void sweep::print_crossovers() const {
  std::printf("\nThe cuBLAS crossover, in GFLOP/s\n");
  if (!has_cublas()) {
    if (chosen_.needs_cublas) throw std::runtime_error("Weft does not use cuBLAS");
    std::printf("Weft found no cuBLAS, so this table is missing.\n");
    return;
  }
  std::printf("%-22s %9s %9s %9s %9s\n", "case", "own", "cublas", "copy", "ratio");
  for (const std::string &type : chosen_.types) {
    if (type == "tf32" || type == "i8") continue;  // these never go to cuBLAS
    print_crossover(type,
                    cases(type, {"8", "16", "24", "32", "40", "48", "56", "64", "65", "80", "96",
                                 "128", "192", "256"}),
                    "strided");
    print_crossover(type, cases(type, {"256x256x16", "256x16x256", "16x16x1024"}), nullptr);
    print_crossover(type, cases(type, {"256", "384", "512", "768", "1024"}, ":pointers"),
                    "by pointers");
  }
}

constexpr std::array shared_sizes = {"auto", "8", "16", "24", "36", "64", "96"};

void sweep::print_tiles(const gemm_case &shape) const {
  std::vector<std::string> blocks = {"auto"};
  for (const int block : {16, 32, 48, 64}) {
    if (block < shape.m) blocks.push_back(std::to_string(block));
  }
  std::vector<trial> trials;
  for (const std::string &block : blocks) {
    for (const char *shared : shared_sizes) {
      trials.push_back(
          {("gemm_cublas=off,gemm_block=" + block).append(",gemm_shared=").append(shared), ""});
    }
  }
  const double copy = race(shape, trials);
  for (size_t b = 0; b < blocks.size(); b++) {
    const trial *row = &trials[b * shared_sizes.size()], *best = row;
    std::printf("%-16s %5s", shape.name.c_str(), blocks[b].c_str());
    for (const trial *t = row; t < row + shared_sizes.size(); t++) {
      print_speed(t->speed);
      if (t->speed > best->speed) best = t;
    }
    print_speed(copy);
    std::printf(" %6.2f %7d %7d", best->speed / trials.front().speed, best->info.threads,
                static_cast<int>(best->info.workspace_bytes));
    end_line();
  }
}

void sweep::print_units(const gemm_case &shape) const {
  std::vector<trial> trials = {{"gemm_cublas=off", ""},
                               {"math=float,gemm_path=tiny", "tiny"},
                               {"math=float,gemm_path=tiled", "tiled"},
                               {"math=tensor", "tiled"}};
  const double copy = race(shape, trials);
  std::printf("%-22s", shape.name.c_str());
  for (const trial &t : trials) print_speed(t.speed);
  print_speed(copy);
  std::printf("  %s, %s", trials[0].info.path, trials[0].info.unit);
  end_line();
}

void sweep::run() {
  std::printf(
      "%s\nC += A B, column-major. \"copy\" is the speed at which a copy moves the same bytes.\n",
      weft_space_device_name(space_.get()));
  print_crossovers();

  std::printf(
      "\nTiles, in GFLOP/s: a row for each gemm_block, and a column for each gemm_shared.\n"
      "The last three are the row's best over auto, and its block's threads and shared bytes.\n");
  std::printf("%-16s %5s", "case", "block");
  for (const char *shared : shared_sizes) std::printf(" %9s", shared);
  std::printf(" %9s %6s %7s %7s\n", "copy", "gain", "threads", "bytes");
  for (const std::string &type : chosen_.types) {
    for (const gemm_case &shape : cases(type, {"4", "8", "16", "23", "32", "48", "64", "128"}))
      print_tiles(shape);
  }

  std::printf("\nPaths and units, in GFLOP/s\n%-22s %9s %9s %9s %9s %9s  %s\n", "case", "auto",
              "tiny", "tiled", "tensor", "copy", "auto takes");
  for (const std::string &type : chosen_.types) {
    for (const gemm_case &shape : cases(type, {"3", "4", "5", "6", "7", "8", "12", "16", "32",
                                               "32x32x4", "32x32x8", "32x2x32"})) {
      print_units(shape);
    }
  }
  std::printf("\nThe sweep is complete, and every result was right.\n");
}

options parse_options(int argc, char **argv) {
  const std::vector<std::string> all = {"f16", "bf16", "tf32", "f32", "f64", "cf32", "cf64", "i8"};
  options parsed;
  for (int i = 1; i < argc; i++) {
    const std::string word = argv[i], key = word.substr(0, word.find('=') + 1);
    if (word == "--needs-cublas") {
      parsed.needs_cublas = true;
    } else if (key == "--batch=" || key == "--largest=" || key == "--rounds=") {
      (key[2] == 'b'   ? parsed.batch
       : key[2] == 'l' ? parsed.largest
                       : parsed.rounds) = whole_number(word.substr(key.size()), 1);
    } else if (std::count(all.begin(), all.end(), word)) {
      parsed.types.push_back(word);
    } else {
      throw std::invalid_argument("\"" + word + "\" is neither an option nor a type");
    }
  }
  if (parsed.types.empty()) parsed.types = all;
  return parsed;
}

}  // namespace

int main(int argc, char **argv) {
  if (argc > 1 && (argv[1] == std::string("--help") || argv[1] == std::string("-h"))) {
    std::fputs(usage, stdout);
    return 0;
  }
  try {
    const options chosen = parse_options(argc, argv);
    if (lacks_gpu()) return no_gpu;
    sweep(chosen).run();
  } catch (const std::invalid_argument &error) {
    std::fprintf(stderr, "weft-gpu-sweep: %s\n%s", error.what(), usage);
    return 2;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "weft-gpu-sweep: %s\n", error.what());
    return 1;
  }
  return 0;
}
