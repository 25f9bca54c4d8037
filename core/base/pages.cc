#include "core/base/pages.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "core/base/error.h"

namespace zermelo {
namespace {

constexpr size_t kLeastMapped = size_t{256} << 10;
constexpr size_t kHugePage = size_t{2} << 20;

// Every question makes a few dozen tiny arrays, and each cell of a sweep some more. Charging them
// would cost more than they do.
size_t Charged(size_t bytes) { return bytes > 256 ? bytes : 0; }

bool IsMapped(size_t bytes) { return bytes >= kLeastMapped; }

void Free(void* data, size_t bytes) {
  if (IsMapped(bytes)) {
    munmap(data, bytes);
  } else {
    std::free(data);
  }
}

void* Remap(void* data, size_t old_bytes, size_t bytes) {
#ifndef __SANITIZE_THREAD__  // ThreadSanitizer loses track of memory that mremap moves.
  if (IsMapped(old_bytes)) return mremap(data, old_bytes, bytes, MREMAP_MAYMOVE);
#endif
  if (!IsMapped(bytes)) {
    auto* grown = static_cast<char*>(std::realloc(data, bytes));
    if (grown == nullptr) return MAP_FAILED;
    std::memset(grown + old_bytes, 0, bytes - old_bytes);
    return grown;
  }
  void* grown = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (grown == MAP_FAILED) return MAP_FAILED;
  if (old_bytes > 0) std::memcpy(grown, data, old_bytes);
  Free(data, old_bytes);
  return grown;
}

}  // namespace

Pages::~Pages() {
  if (size_ == 0) return;
  Free(data_, size_);
  if (Charged(size_) > 0) budget_->Release(size_);
}

void Pages::GrowTo(size_t bytes) {
  if (bytes <= size_) return;
  // The kernel aligns a mapping to huge pages only if its size is a multiple of them.
  const bool huge = bytes >= 4 * kHugePage;
  if (huge) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  const size_t more = Charged(bytes) - Charged(size_);
  if (more > 0) budget_->Charge(more);
  void* grown = Remap(data_, size_, bytes);
  if (grown == MAP_FAILED) {
    budget_->Release(more);
    throw Error(Reason::kOutOfMemory, "the machine ran out of memory, so the answer is unknown");
  }
  if (huge) madvise(grown, bytes, MADV_HUGEPAGE);
  data_ = grown;
  size_ = bytes;
}

}  // namespace zermelo
