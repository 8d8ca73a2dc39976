// Allocations between guard pages, and copies.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "state.hpp"

struct CUmemPoolHandle_st {
  int device;
};

namespace simulator {
namespace {

constexpr size_t alignment = 256, capacity = size_t{4} << 30;
constexpr char garbage = '\xFF';  // NaN, or -1
// At each end of new memory. Every page that has been touched makes each wait slower.
constexpr size_t longest_garbage = size_t{1} << 20;

// The data ends as near the upper guard page as its alignment allows, or starts at the lower one.
// Memory that the program has registered has no pages of ours.
struct allocation {
  char *pages;
  size_t page_bytes, bytes;
  cudaMemoryType type;
  int device;
  char *on_host, *on_device;        // its two addresses, which differ if it is mapped twice
  std::weak_ptr<void> graphs_hold;  // if it was allocated in a capture
};
std::map<char *, allocation> allocations;
bool guards_next_start;

size_t page() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
size_t round_up(size_t x, size_t step) { return (x + step - 1) / step * step; }

cudaError_t allocate(void **data, size_t bytes, cudaMemoryType type, int device) {
  const bool guards_start = std::exchange(guards_next_start, false);
  if (bytes > capacity) return cudaErrorMemoryAllocation;
  const size_t page_bytes = round_up(bytes, page());
  void *mapped =
      mmap(nullptr, page_bytes + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return cudaErrorMemoryAllocation;  // NOLINT(performance-no-int-to-ptr)
  char *pages = static_cast<char *>(mapped) + page();
  mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
  const size_t spoilt = std::min(page_bytes, longest_garbage);
  std::memset(pages, garbage, spoilt);
  std::memset(pages + page_bytes - spoilt, garbage, spoilt);
  if (type == cudaMemoryTypeDevice) mprotect(pages, page_bytes, PROT_NONE);
  char *start = guards_start ? pages : pages + page_bytes - round_up(bytes, alignment);
  allocations[start] = {pages, page_bytes, bytes,
                        type,  device,     type == cudaMemoryTypeDevice ? nullptr : start,
                        start, {}};
  live_objects++;
  counts.allocations++;
  *data = start;
  return cudaSuccess;
}

cudaError_t allocate_now(void **data, size_t bytes, cudaMemoryType type) {
  return call([&] {
    if (allocation_spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    return allocate(data, bytes, type, current_context()->device);
  });
}

cudaError_t release(void *data, bool pinned) {
  const auto found = allocations.find(static_cast<char *>(data));
  if (found == allocations.end() || (found->second.type == cudaMemoryTypeHost) != pinned) {
    return cudaErrorInvalidValue;
  }
  const allocation gone = found->second;
  if (gone.pages) munmap(gone.pages - page(), gone.page_bytes + 2 * page());
  if (gone.on_device != data) munmap(gone.on_device, gone.bytes);
  allocations.erase(found);
  allocations.erase(gone.on_device);
  live_objects--;
  return cudaSuccess;
}

// In a capture the memory is the graph's, and lasts as long as that does.
cudaError_t allocate_in_order(void **data, size_t bytes, int device, cudaStream_t stream) {
  CUstream_st *queue = find_stream(stream);
  if (!queue) return cudaErrorInvalidResourceHandle;
  const cudaError_t error = allocate(data, bytes, cudaMemoryTypeDevice, device);
  if (error != cudaSuccess || !is_captured(stream)) return error;
  const std::shared_ptr<void> hold(*data, [](void *held) {
    const std::lock_guard<std::recursive_mutex> locked(lock);
    release(held, false);
  });
  allocations[static_cast<char *>(*data)].graphs_hold = hold;
  queue->work.emplace_back([hold] {});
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
  return begin == end || (*begin == garbage && std::memcmp(begin, begin + 1, end - begin - 1) == 0);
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

allocation_facts find_allocation(const void *data) {
  if (!device_reaches(data, 1)) return {};
  const auto found = --allocations.upper_bound(const_cast<char *>(static_cast<const char *>(data)));
  const allocation &a = found->second;
  if (!a.graphs_hold.expired()) return {};
  return {reinterpret_cast<uintptr_t>(found->first), a.bytes, a.type, a.device};
}

}  // namespace simulator

using namespace simulator;

void cuda_simulator_guard_next_start() { guards_next_start = true; }

cudaError_t cudaMalloc(void **data, size_t bytes) {
  return allocate_now(data, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void **data, size_t bytes, unsigned /*flags*/) {
  return allocate_now(data, bytes, cudaMemoryTypeManaged);
}

cudaError_t cudaHostAlloc(void **data, size_t bytes, unsigned /*flags*/) {
  return allocate_now(data, bytes, cudaMemoryTypeHost);
}

// Linux can map a second time only what was mapped as shared, and refuses to for the rest.
cudaError_t cudaHostRegister(void *data, size_t bytes, unsigned /*flags*/) {
  return call([&] {
    if (device_reaches(data, 1)) return cudaErrorInvalidValue;
    void *again = mremap(data, 0, bytes, MREMAP_MAYMOVE);
    char *on_host = static_cast<char *>(data);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char *on_device = again == MAP_FAILED ? on_host : static_cast<char *>(again);
    allocations[on_host] = allocations[on_device] = {
        nullptr, 0, bytes, cudaMemoryTypeHost, current_context()->device, on_host, on_device, {}};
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
    *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, const_cast<void *>(data)};
    if (!found || !found->graphs_hold.expired()) return cudaSuccess;
    const auto address = reinterpret_cast<uintptr_t>(data);
    uintptr_t offset = address - reinterpret_cast<uintptr_t>(found->on_device);
    if (offset >= found->bytes) offset = address - reinterpret_cast<uintptr_t>(found->on_host);
    *attributes = {found->type, found->device, found->on_device + offset,
                   found->on_host ? found->on_host + offset : nullptr};
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void *data, int value, size_t bytes, cudaStream_t stream) {
  return call([&] {
    bool fits = true;
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    const allocation *found = holder(data, bytes, &fits);
    if (!found || !fits) return cudaErrorInvalidValue;
    // Pages that are given back read as zero, and count as untouched again.
    const bool gives_back = value == 0 && data == found->pages && bytes == found->page_bytes;
    queue->work.emplace_back([=] {
      if (!gives_back || madvise(data, bytes, MADV_DONTNEED) != 0) std::memset(data, value, bytes);
    });
    return cudaSuccess;
  });
}

// NVIDIA's "API synchronization behavior" says that a copy between pageable memory and the device
// "might be synchronous with respect to host". So it counts as a wait, and yet happens as late as
// anything else. One from any host memory to any host memory is "fully synchronous".
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return call([&] {
    bool fits = true;
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    const allocation *to = holder(dst, bytes, &fits), *from = holder(src, bytes, &fits);
    if (!fits) return cudaErrorInvalidValue;
    const bool to_host = !to || to->type == cudaMemoryTypeHost,
               from_host = !from || from->type == cudaMemoryTypeHost;
    if ((to_host || from_host) && spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    counts.copies++;
    counts.waits += !from || (to_host && from_host);
    queue->work.emplace_back([=] {
      if (sticky_error == cudaSuccess) std::memcpy(dst, src, bytes);
    });
    if (to_host && from_host) drain(queue);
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
  return call([&] { return allocate_in_order(data, bytes, pool->device, stream); });
}

cudaError_t cudaMallocAsync(void **data, size_t bytes, cudaStream_t stream) {
  return call([&] { return allocate_in_order(data, bytes, current_context()->device, stream); });
}

cudaError_t cudaFreeAsync(void *data, cudaStream_t stream) {
  const auto enqueue = [&] {
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    if (!is_captured(stream)) queue->work.emplace_back([data] { release(data, false); });
    return cudaSuccess;
  };
  return call(enqueue, true);
}
