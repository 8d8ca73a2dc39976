#include "perf_test/suites/gemm_case.hpp"

#include <algorithm>
#include <cctype>
#include <random>
#include <sstream>
#include <stdexcept>

const char *const case_syntax =
    "A suite is one of: cache, streamed, streamed-beta0, transposed, padded, applications,\n"
    "columns, interleaved, scattered, scattered-plain, large, narrow, halves, gpu, gpu-types,\n"
    "gpu-transposed, gpu-pointers, gpu-plans, gpu-large; or random=SEED, 200 cases with sides up\n"
    "to 100; or small=SEED, with sides up to 24.\n"
    "A case is TYPE:SIZE[:OPTION...], such as f64:8 or cf32:7x13x5:TN:pad=3:streamed.\n"
    "  TYPE           f32, f64, cf32 or cf64; f16 or bf16, into f32; i8, times u8 into i32,\n"
    "                 or on a GPU times i8, as cuBLAS takes no other\n"
    "  SIZE           n, or MxNxK\n"
    "  NN, TN, NC...  op(A) and op(B)\n"
    "  pad=P          P more elements in each leading dimension\n"
    "  beta=B         1, 0 or -1, which keep C finite; 1 if not given\n"
    "  streamed       192 MiB on all threads, not 384 KiB on one\n"
    "  gpu            768 MiB on the CUDA space, beside cuBLAS and a copy\n"
    "  batch=N, threads=N, threads=all\n"
    "  shared=a, shared=b   one operand for the whole batch\n"
    "  narrow         f16 or bf16 gives a result of the same type\n"
    "  precision=P, math=M, reproducible=R   Weft's policy\n"
    "  pointers       Weft gets arrays of pointers, as does cuBLAS\n"
    "  host-arrays    the same, but on a GPU Weft's arrays are in host memory\n"
    "  scattered      all get arrays of pointers, in a random order\n"
    "  plan           Weft runs a plan that was made before the clock started\n"
    "  interleaved    batch stride 1, beside MKL's compact GEMM\n";

stored_matrix gemm_case::a() const {
  return transa == 'N' ? stored_matrix{m, k, m + pad} : stored_matrix{k, m, k + pad};
}

stored_matrix gemm_case::b() const {
  return transb == 'N' ? stored_matrix{k, n, k + pad} : stored_matrix{n, k, n + pad};
}

double gemm_case::flops() const {
  return (is_complex() ? 8.0 : 2.0) * m * n * k * static_cast<double>(count);
}

int64_t gemm_case::bytes_moved() const {
  const int64_t inputs =
      int64_t{m} * k * (shared_a ? 1 : count) + int64_t{k} * n * (shared_b ? 1 : count);
  return inputs * size_of(dtype) + count * m * n * size_of(c_dtype) * (beta != 0 ? 2 : 1);
}

int whole_number(const std::string &text, int least) {
  const bool digits = !text.empty() && text.size() <= 9 &&
                      text.find_first_not_of("0123456789") == std::string::npos;
  if (!digits || std::stoi(text) < least) {
    throw std::invalid_argument("\"" + text + "\" is not a whole number from " +
                                std::to_string(least) + " to 999999999");
  }
  return std::stoi(text);
}

std::string gpu_case(const std::string &type, const std::string &rest) {
  if (type == "tf32") return "f32:" + rest + ":precision=tf32:gpu";
  return type + ":" + rest + (type == "f16" || type == "bf16" ? ":narrow:gpu" : ":gpu");
}

namespace {

constexpr int64_t cached_bytes = 384 << 10, streamed_bytes = 192 << 20, gpu_bytes = 768 << 20;

constexpr int64_t most_lanes = 16;  // of the compact format, which takes only whole vectors

std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

weft_dtype parse_type(const std::string &text) {
  for (const weft_dtype dtype :
       {WEFT_F32, WEFT_F64, WEFT_CF32, WEFT_CF64, WEFT_F16, WEFT_BF16, WEFT_I8}) {
    if (text == weft_dtype_name(dtype)) return dtype;
  }
  throw std::invalid_argument("\"" + text + "\" is neither a suite nor a type");
}

void parse_option(const std::string &option, int all_threads, gemm_case &shape) {
  const std::string key = option.substr(0, option.find('='));
  const std::string value = option.substr(std::min(key.size() + 1, option.size()));
  if (option.size() == 2 && option.find_first_not_of("ntc") == std::string::npos) {
    shape.transa = static_cast<char>(std::toupper(option[0]));
    shape.transb = static_cast<char>(std::toupper(option[1]));
  } else if (key == "pad") {
    shape.pad = whole_number(value, 0);
  } else if (option == "beta=1" || option == "beta=0" || option == "beta=-1") {
    shape.beta = std::stoi(value);
  } else if (key == "batch") {
    shape.count = whole_number(value, 1);
  } else if (key == "threads") {
    shape.threads = value == "all" ? all_threads : whole_number(value, 1);
  } else if (option == "shared=a" || option == "shared=b") {
    (value == "a" ? shape.shared_a : shape.shared_b) = true;
  } else if (option == "pointers" || option == "interleaved") {
    (option == "pointers" ? shape.pointers : shape.interleaved) = true;
  } else if (option == "scattered") {
    shape.pointers = shape.scattered = true;
  } else if (option == "host-arrays") {
    shape.pointers = shape.host_arrays = true;
  } else if (option == "plan") {
    shape.planned = true;
  } else if (option == "narrow" && dtype_is_half(shape.dtype)) {
    shape.c_dtype = shape.dtype;
  } else if (key == "precision" || key == "math" || key == "reproducible") {
    shape.settings += "," + option;
  } else if (option == "gpu") {
    shape.on_gpu = true;
  } else if (option != "streamed") {
    throw std::invalid_argument("\"" + option + "\" is not an option");
  }
}

gemm_case parse_case(const std::string &word, int all_threads) {
  const std::vector<std::string> parts = split(word, ':');
  gemm_case shape;
  shape.name = word;
  shape.dtype = shape.b_dtype = shape.c_dtype = parse_type(parts.empty() ? "" : parts[0]);
  if (shape.is_narrow()) shape.c_dtype = WEFT_F32;
  if (shape.dtype == WEFT_I8) shape.b_dtype = WEFT_U8, shape.c_dtype = WEFT_I32;
  const std::vector<std::string> sizes = split(parts.size() > 1 ? parts[1] : "", 'x');
  if (sizes.size() != 1 && sizes.size() != 3) throw std::invalid_argument("SIZE is n or MxNxK");
  shape.m = whole_number(sizes.front(), 1);
  shape.n = whole_number(sizes[sizes.size() / 2], 1);
  shape.k = whole_number(sizes.back(), 1);

  const bool streamed = std::count(parts.begin(), parts.end(), "streamed") > 0;
  if (streamed) shape.threads = all_threads;
  for (size_t i = 2; i < parts.size(); i++) parse_option(parts[i], all_threads, shape);
  if (shape.on_gpu) shape.b_dtype = shape.dtype;
  if (shape.count == 0) {
    const int64_t bytes = (shape.a().stride() + shape.b().stride()) * size_of(shape.dtype) +
                          shape.c().stride() * size_of(shape.c_dtype);
    shape.count = std::max<int64_t>((shape.on_gpu ? gpu_bytes
                                     : streamed   ? streamed_bytes
                                                  : cached_bytes) /
                                        bytes,
                                    1);
    if (shape.interleaved) shape.count += -shape.count & (most_lanes - 1);
  }
  return shape;
}

std::vector<std::string> random_words(int seed, unsigned longest) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return random() % limit; };
  const char *const types[] = {"f32:", "f64:", "cf32:", "cf64:"};
  std::vector<std::string> words(200);
  for (std::string &word : words) {
    word = types[below(4)];
    const unsigned operations = word[0] == 'c' ? 3 : 2;
    for (const char *after : {"x", "x", ":"})
      word.append(std::to_string(1 + below(longest))) += after;
    for (int operand = 0; operand < 2; operand++) word += "ntc"[below(operations)];
    if (below(2)) word.append(":pad=") += std::to_string(1 + below(8));
    if (below(2)) word += ":beta=0";
  }
  return words;
}

// Empty if the suite is not a GPU's. cuBLAS is quickest on int8 with A transposed, so that is there
// too.
std::vector<std::string> gpu_words(const std::string &suite) {
  std::vector<std::string> words;
  const auto add = [&](const std::vector<std::string> &types, const std::vector<std::string> &sizes,
                       const std::string &option = "") {
    for (const std::string &type : types) {
      for (const std::string &size : sizes) words.push_back(gpu_case(type, size + option));
    }
  };
  const std::vector<std::string> reals = {"f16", "f32", "f64"};
  if (suite == "gpu") {
    add(reals, {"2", "3", "4", "5", "8", "12", "16", "23", "32", "33", "48", "63", "64"});
  } else if (suite == "gpu-large") {
    add(reals, {"65", "96", "128", "256", "1024", "4096", "1024x1024x64"});
  } else if (suite == "gpu-types") {
    add({"cf32", "cf64", "bf16", "tf32", "i8"}, {"4", "8", "16", "23", "32", "64", "256"});
    add({"i8"}, {"16", "64", "256"}, ":tn");
  } else if (suite == "gpu-transposed") {
    for (const char *option : {":tn", ":nt"}) add(reals, {"8", "23", "64"}, option);
    for (const char *option : {":cn", ":tt"}) add({"cf32"}, {"8", "23", "64"}, option);
  } else if (suite == "gpu-pointers") {
    add(reals, {"2", "3", "4", "8", "16", "23", "32", "64", "256"}, ":pointers");
    add({"f64"}, {"4:scattered", "16:scattered", "16:host-arrays", "16:host-arrays:plan"});
  } else if (suite == "gpu-plans") {
    add(reals, {"4", "16", "32", "64"}, ":plan");
  }
  return words;
}

std::vector<std::string> suite_words(const std::string &suite) {
  if (std::vector<std::string> words = gpu_words(suite); !words.empty()) return words;
  if (suite.rfind("random=", 0) == 0) return random_words(whole_number(suite.substr(7), 0), 100);
  if (suite.rfind("small=", 0) == 0) return random_words(whole_number(suite.substr(6), 0), 24);
  std::vector<std::string> sizes = {"2", "3", "4", "5", "8", "12", "16", "23", "32", "64", "128"};
  std::vector<std::string> options = {""}, types = {"f32:", "f64:", "cf32:", "cf64:"};
  if (suite == "streamed") {
    options = {":streamed"};
  } else if (suite == "streamed-beta0") {
    options = {":streamed:beta=0"};
  } else if (suite == "columns") {
    types = {"f32:", "f64:"};
    sizes = {"3x1x3", "5x1x5", "8x1x8", "16x1x16", "23x1x23", "32x1x32", "64x1x64"};
    options = {"", ":tn"};
  } else if (suite == "scattered" || suite == "scattered-plain") {
    types = {"f32:", "f64:"};
    sizes = {"2", "3", "4", "5", "8", "13", "23", "2x4x5", "5x13x13"};
    options = {suite == "scattered" ? ":scattered:plan" : ":scattered"};
  } else if (suite == "halves") {
    types = {"f16:"};
    sizes = {"4", "8", "16", "32"};
    options = {":narrow:streamed"};
  } else if (suite == "transposed") {
    options = {":tn", ":nt", ":tt"};
  } else if (suite == "padded") {
    options = {":pad=3"};
  } else if (suite == "large") {
    sizes = {"256", "512", "1024", "2048"};
    options = {"", ":threads=all"};
  } else if (suite == "applications") {
    types = {"f32:", "f64:"};
    sizes = {"56x9x56", "35x9x35", "20x9x20", "23", "5x13x13", "64x8x8", "8x64x8", "3", "6"};
    options = {"", ":shared=a", ":shared=b"};
  } else if (suite == "interleaved") {
    sizes = {"2", "3", "4", "5", "8", "12", "16"};
    options = {":interleaved"};
  } else if (suite == "narrow") {
    types = {"bf16:", "f16:", "i8:"};
    sizes = {"4", "8", "16", "32", "64", "128"};
  } else if (suite != "cache") {
    return {suite};
  }
  std::vector<std::string> words;
  for (const std::string &option : options) {
    for (const std::string &type : types) {
      for (const std::string &size : sizes) words.push_back((type + size).append(option));
    }
  }
  return words;
}

}  // namespace

std::vector<gemm_case> parse_cases(const std::string &word, int all_threads) {
  std::string lower = word;
  for (char &c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::vector<gemm_case> cases;
  for (const std::string &each : suite_words(lower)) cases.push_back(parse_case(each, all_threads));
  return cases;
}
