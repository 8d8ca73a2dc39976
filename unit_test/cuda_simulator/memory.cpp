// Allocations between guard pages, and copies.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "state.hpp"

struct CUmemPoolHandle_st {
  int device;
};

namespace simulator {
namespace {

constexpr size_t alignment = 256, capacity = size_t{4} << 30;
constexpr char garbage = '\xFF';  // NaN, or -1

// The data ends as near the upper guard page as its alignment allows. Memory that the program has
// registered has no pages of ours.
struct allocation {
  char *pages;
  size_t page_bytes, bytes;
  cudaMemoryType type;
  int device;
};
std::map<char *, allocation> allocations;

size_t page() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
size_t round_up(size_t x, size_t step) { return (x + step - 1) / step * step; }

cudaError_t allocate(void **data, size_t bytes, cudaMemoryType type, int device) {
  if (spoils_capture()) return cudaErrorStreamCaptureUnsupported;
  if (bytes > capacity) return cudaErrorMemoryAllocation;
  const size_t page_bytes = round_up(bytes, page());
  void *mapped =
      mmap(nullptr, page_bytes + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return cudaErrorMemoryAllocation;  // NOLINT(performance-no-int-to-ptr)
  char *pages = static_cast<char *>(mapped) + page();
  mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
  std::memset(pages, garbage, page_bytes);
  if (type == cudaMemoryTypeDevice) mprotect(pages, page_bytes, PROT_NONE);
  char *start = pages + page_bytes - round_up(bytes, alignment);
  allocations[start] = {pages, page_bytes, bytes, type, device};
  live_objects++;
  counts.allocations++;
  *data = start;
  return cudaSuccess;
}

cudaError_t release(void *data, bool pinned) {
  const auto found = allocations.find(static_cast<char *>(data));
  if (found == allocations.end() || (found->second.type == cudaMemoryTypeHost) != pinned) {
    return cudaErrorInvalidValue;
  }
  if (found->second.pages)
    munmap(found->second.pages - page(), found->second.page_bytes + 2 * page());
  allocations.erase(found);
  live_objects--;
  return cudaSuccess;
}

cudaError_t wait_and_release(void *data, bool pinned) {
  const auto body = [&] {
    if (spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    current_context();
    drain_all();
    return release(data, pinned);
  };
  return call(body, true);
}

// nullptr for ordinary host memory. `fits` is cleared if the bytes run past the allocation.
const allocation *holder(const void *data, size_t bytes, bool *fits) {
  char *address = const_cast<char *>(static_cast<const char *>(data));
  auto found = allocations.upper_bound(address);
  if (found == allocations.begin()) return nullptr;
  --found;
  const auto offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(found->first);
  if (offset >= found->second.bytes) return nullptr;
  *fits = *fits && offset + bytes <= found->second.bytes;
  return &found->second;
}

bool untouched(const char *begin, const char *end) {
  return std::all_of(begin, end, [](char c) { return c == garbage; });
}

}  // namespace

void open_device_memory() {
  for (const auto &[data, a] : allocations) {
    if (a.type == cudaMemoryTypeDevice) mprotect(a.pages, a.page_bytes, PROT_READ | PROT_WRITE);
  }
}

void close_device_memory() {
  for (const auto &[data, a] : allocations) {
    if (a.pages &&
        (!untouched(a.pages, data) || !untouched(data + a.bytes, a.pages + a.page_bytes))) {
      fault(cudaErrorIllegalAddress, "a write outside an allocation");
    }
    if (a.type == cudaMemoryTypeDevice) mprotect(a.pages, a.page_bytes, PROT_NONE);
  }
}

bool device_reaches(const void *data, size_t bytes) {
  bool fits = true;
  return holder(data, bytes, &fits) && fits;
}

void find_allocation(const void *data, uintptr_t *start, size_t *bytes) {
  if (!device_reaches(data, 1)) return;
  const auto found = --allocations.upper_bound(const_cast<char *>(static_cast<const char *>(data)));
  *start = reinterpret_cast<uintptr_t>(found->first);
  *bytes = found->second.bytes;
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaMalloc(void **data, size_t bytes) {
  return call(
      [&] { return allocate(data, bytes, cudaMemoryTypeDevice, current_context()->device); });
}

cudaError_t cudaMallocManaged(void **data, size_t bytes, unsigned /*flags*/) {
  return call(
      [&] { return allocate(data, bytes, cudaMemoryTypeManaged, current_context()->device); });
}

cudaError_t cudaHostAlloc(void **data, size_t bytes, unsigned /*flags*/) {
  return call([&] { return allocate(data, bytes, cudaMemoryTypeHost, current_context()->device); });
}

cudaError_t cudaHostRegister(void *data, size_t bytes, unsigned /*flags*/) {
  return call([&] {
    if (device_reaches(data, 1)) return cudaErrorInvalidValue;
    allocations[static_cast<char *>(data)] = {nullptr, 0, bytes, cudaMemoryTypeHost,
                                              current_context()->device};
    live_objects++;
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void *data) { return wait_and_release(data, true); }
cudaError_t cudaFree(void *data) { return wait_and_release(data, false); }
cudaError_t cudaFreeHost(void *data) { return wait_and_release(data, true); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *data) {
  return call([&] {
    current_context();
    bool fits = true;
    const allocation *found = holder(data, 0, &fits);
    *attributes = {cudaMemoryTypeUnregistered, -2};
    if (found) *attributes = {found->type, found->device};
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void *data, int value, size_t bytes, cudaStream_t stream) {
  return call([&] {
    bool fits = true;
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    if (!holder(data, bytes, &fits) || !fits) return cudaErrorInvalidValue;
    queue->work.emplace_back([=] { std::memset(data, value, bytes); });
    return cudaSuccess;
  });
}

// Ordinary host memory is read at once. It is written as late as anything else, which is later than
// CUDA does it today, but all that CUDA promises.
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return call([&] {
    bool fits = true;
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    if (spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    holder(dst, bytes, &fits);
    const bool pageable = !holder(src, bytes, &fits);
    if (!fits) return cudaErrorInvalidValue;
    counts.copies++;
    counts.waits += pageable;
    std::vector<char> staged;
    if (pageable)
      staged.assign(static_cast<const char *>(src), static_cast<const char *>(src) + bytes);
    queue->work.emplace_back([=, staged = std::move(staged)] {
      if (sticky_error == cudaSuccess) std::memcpy(dst, pageable ? staged.data() : src, bytes);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return call([&] {
    *pool = new CUmemPoolHandle_st{properties->location.id};
    live_objects++;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void *value) {
  return call([&] { return pool && value ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  const auto destroy = [&] {
    delete pool;
    live_objects--;
    return cudaSuccess;
  };
  return call(destroy, true);
}

cudaError_t cudaMallocFromPoolAsync(void **data, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return call([&] {
    if (!find_stream(stream)) return cudaErrorInvalidResourceHandle;
    return allocate(data, bytes, cudaMemoryTypeDevice, pool->device);
  });
}

cudaError_t cudaFreeAsync(void *data, cudaStream_t stream) {
  const auto enqueue = [&] {
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    queue->work.emplace_back([data] { release(data, false); });
    return cudaSuccess;
  };
  return call(enqueue, true);
}
