// oneDNN's batched matmul, for the narrow types. It is loaded at run time, so its few constants and
// prototypes are spelt out here, as version 3 has them.
#include <dlfcn.h>
#include <omp.h>

#include <memory>

#include "perf_test/peers/contestant.hpp"

namespace {

enum : int {
  cpu_engine = 1,
  in_order = 1,
  source = 1,
  destination = 17,
  weights = 33,
  most_dimensions = 12
};

int type_of(weft_dtype dtype) {
  const weft_dtype in_its_order[] = {WEFT_F16, WEFT_BF16, WEFT_F32, WEFT_I32, WEFT_I8, WEFT_U8};
  int type = 1;
  while (in_its_order[type - 1] != dtype) type++;
  return type;
}

class matmul {
 public:
  explicit matmul(void *library) : library_(library) {}
  matmul(const matmul &) = delete;
  matmul &operator=(const matmul &) = delete;
  ~matmul() {
    for (; !owned_.empty(); owned_.pop_back())
      call(owned_.back().first + "_destroy", owned_.back().second);
  }

  // It is row-major, so it is given the transposed product.
  bool prepare(const gemm_case &shape, const gemm_operands &data) {
    void *engine = make("engine", "_create", cpu_engine, size_t{0});
    stream_ = make("stream", "_create", engine, in_order);
    const weft_view views[] = {data.b, data.a, data.c};
    void *descriptions[3];
    for (int i = 0; i < 3; i++) {
      const weft_view v = weft_transpose(views[i]);
      int64_t extents[most_dimensions] = {v.strides[0] ? v.extents[0] : 1, v.extents[1],
                                          v.extents[2]};
      int64_t strides[most_dimensions] = {
          v.strides[0] ? v.strides[0] : v.strides[1] * v.strides[2] * v.extents[1] * v.extents[2],
          v.strides[1], v.strides[2]};
      descriptions[i] =
          make("memory_desc", "_create_with_strides", 3, +extents, type_of(v.dtype), +strides);
      arguments_[i].memory = make("memory", "_create", descriptions[i], engine, v.data);
    }
    void *attributes = make("primitive_attr", "_create"), *after = make("post_ops", "_create");
    if (shape.beta != 0) call("post_ops_append_sum", after, static_cast<float>(shape.beta), 0, 0);
    call("primitive_attr_set_post_ops", attributes, after);
    void *description = nullptr;
    if (call("matmul_primitive_desc_create", &description, engine, descriptions[0], descriptions[1],
             nullptr, descriptions[2], attributes) != 0)
      return false;
    owned_.emplace_back("primitive_desc", description);
    primitive_ = make("primitive", "_create", description);
    execute_ = reinterpret_cast<decltype(execute_)>(dlsym(library_, "dnnl_primitive_execute"));
    return primitive_ != nullptr;
  }

  // On a CPU it has finished when this returns.
  void run() { execute_(primitive_, stream_, 3, arguments_); }

 private:
  struct argument {
    int role;
    void *memory;
  };
  void *library_, *stream_ = nullptr, *primitive_ = nullptr;
  argument arguments_[3] = {{source, nullptr}, {weights, nullptr}, {destination, nullptr}};
  int (*execute_)(void *, void *, int, const argument *) = nullptr;
  std::vector<std::pair<std::string, void *>> owned_;

  template <typename... Arguments>
  int call(const std::string &name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, ("dnnl_" + name).c_str()))(
        arguments...);
  }

  template <typename... Arguments>
  void *make(const std::string &kind, const char *how, Arguments... arguments) {
    void *made = nullptr;
    if (call(kind + how, &made, arguments...) == 0) owned_.emplace_back(kind, made);
    return made;
  }
};

}  // namespace

contestant onednn_peer(void *library) {
  return {"onednn", [library](const gemm_case &shape, const gemm_operands &data) -> product {
            if (!shape.is_narrow()) return {};
            omp_set_num_threads(shape.threads);
            const auto prepared = std::make_shared<matmul>(library);
            if (!prepared->prepare(shape, data)) return {};
            return [prepared] { prepared->run(); };
          }};
}
