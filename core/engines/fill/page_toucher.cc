#include "core/engines/fill/page_toucher.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/base/parallel.h"

namespace zermelo {
namespace {

constexpr size_t kTouchedAtOnce = size_t{4} << 20;

// A virtual machine may have given its free huge pages back to its host. They then take over ten
// times as long as usual to come, and twice as long as small ones.
constexpr std::chrono::microseconds kSlowPiece(3000);
constexpr int kMostSlowPieces = 4;

}  // namespace

PageToucher::PageToucher(std::span<uint8_t> bytes, bool read_in_order)
    : bytes_(bytes),
      may_use_small_pages_(read_in_order),
      touched_(bytes.size() < kTouchedAtOnce ? bytes.size() : 0) {}

void PageToucher::TouchBefore(size_t end, int threads, const Budget& budget) {
  end = std::min(end, bytes_.size());
  if (end <= touched_) return;
  const size_t count = (end - touched_ + kTouchedAtOnce - 1) / kTouchedAtOnce;
  ParallelFor(threads, count, [&](int /*worker*/, size_t piece) {
    budget.Poll();
    const std::span<uint8_t> rest = bytes_.subspan(touched_ + piece * kTouchedAtOnce);
    const auto began = std::chrono::steady_clock::now();
    madvise(rest.data(), std::min(kTouchedAtOnce, rest.size()), MADV_POPULATE_WRITE);
    if (!may_use_small_pages_ || std::chrono::steady_clock::now() - began < kSlowPiece) return;
    if (++std::atomic_ref(slow_pieces_) == kMostSlowPieces)
      madvise(rest.data(), rest.size(), MADV_NOHUGEPAGE);
  });
  touched_ += count * kTouchedAtOnce;
}

}  // namespace zermelo
