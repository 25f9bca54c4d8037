// Goes backward with a histogram for each position: how many games from it add each amount to the
// first player's lead. That is the sum of its targets' histograms, each shifted by the move's
// points, so all the threads can share a level.
//
// Only the sign of the final margin matters. So the amounts that win however the position was
// reached share one bin, as do those that lose. That keeps histograms short near the root, where
// few points have been won, as they are near the end, where few are left. Most positions are near
// the end and have few games, so their bins take two bytes.

#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <mutex>
#include <numeric>

#include "core/base/error.h"
#include "core/engines/census/margins.h"

namespace zermelo {
namespace {

struct TooSparse : std::exception {};

constexpr size_t kLanes = 8;  // Bins are padded with zeros to a multiple of this.
constexpr size_t kHistogramsAhead = 8;

size_t PaddedSize(size_t bins) { return (bins + kLanes - 1) / kLanes * kLanes; }

// The fixed inner loop is what gets it vectorized.
template <typename Sum, typename Bin>
void AddBins(Sum* __restrict sums, const Bin* __restrict bins, size_t count) {
  for (size_t first = 0; first < count; first += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[first + lane] += bins[first + lane];
  }
}

// Zeroed memory that is freed a level at a time, or not at all.
class BinArena {
 public:
  explicit BinArena(Budget& budget) : budget_(budget) {}

  // `bytes` is a multiple of 16.
  std::byte* Allocate(size_t bytes) {
    constexpr size_t kLargestBlock = size_t{8} << 20;
    if (blocks_.empty() || blocks_.back().bytes.size() + bytes > blocks_.back().bytes.capacity()) {
      const size_t size = std::min({2 * allocated_, kLargestBlock, budget_.memory_left() / 8});
      blocks_.push_back({Array<std::byte>(budget_, std::max(bytes, size))});
      blocks_.back().bytes.Truncate(0);
    }
    Block& block = blocks_.back();
    block.last_level = level_;
    block.bytes.SetSize(block.bytes.size() + bytes);
    allocated_ += bytes;
    return block.bytes.end() - bytes;
  }

  // Keeps only the level that has just ended.
  void NextLevel() {
    while (blocks_.size() > 1 && blocks_.front().last_level < level_) blocks_.pop_front();
    ++level_;
  }

 private:
  struct Block {
    Array<std::byte> bytes;
    size_t last_level = 0;
  };

  Budget& budget_;
  std::deque<Block> blocks_;
  size_t allocated_ = 0;
  size_t level_ = 0;
};

// `Wide` can hold the number of all games.
template <typename Wide>
class Histograms {
 public:
  Histograms(StateSpace& space, const Array<MarginRange>& ranges)
      : space_(space),
        ranges_(ranges),
        all_(space.budget(), space.size()),
        arena_(space.budget()) {}

  void Count(const TopologicalOrder& order, TreeCounts& tree) {
    space_.Backward(
        order, [&](const Edges& edges) { Make(edges); },
        [&] {
          if (order.is_layered) arena_.NextLevel();
        });
    const Histogram& root = all_[StateSpace::kRoot];
    std::array<Wide, 3> by_sign{};
    for (int bin = 0; bin < int{root.size}; ++bin) {
      const Integer margin = int64_t{ranges_[StateSpace::kRoot].lowest} + root.lowest + bin;
      by_sign.at(margin.sign() + 1) += root.is_narrow() ? root.narrow()[bin] : root.wide()[bin];
    }
    tree.second_wins = Total(by_sign[0]).value();
    tree.draws = Total(by_sign[1]).value();
    tree.first_wins = Total(by_sign[2]).value();
  }

 private:
  struct Histogram {
    bool is_narrow() const { return games < UINT16_MAX; }
    size_t bytes() const { return PaddedSize(size) * (is_narrow() ? 2 : sizeof(Wide)); }
    uint16_t* narrow() const { return static_cast<uint16_t*>(bins); }
    Wide* wide() const { return static_cast<Wide*>(bins); }

    void* bins;
    int32_t lowest;  // The amount of the first bin.
    uint16_t size;
    uint16_t games;  // Or the most that this holds.
  };
  // The amounts of a position's games, before any share a bin.
  struct Extent {
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
  };

  void Make(const Edges& edges) {
    Budget& budget = space_.budget();
    for (size_t i = 0; i < edges.size(); ++i) {
      StartLoading(&ranges_[edges.ids[i]]);
      StartLoading(&all_[edges.ids[i]]);
    }
    Array<Histogram> shifted(budget, edges.targets.size());  // For each move.
    for (size_t move = 0; move < shifted.size(); ++move) shifted[move] = all_[edges.targets[move]];
    Array<Extent> extents(budget, edges.size());
    size_t bytes = 0;
    size_t widest = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
      extents[i] = Outline(edges, i, shifted);
      bytes += all_[edges.ids[i]].bytes();
      widest = std::max<size_t>(widest, extents[i].highest - extents[i].lowest + 1);
    }
    std::byte* memory = Allocate(bytes);
    Array<uint16_t> narrow_sums(budget, widest + kLanes);
    Array<Wide> wide_sums(budget, widest + kLanes);
    int64_t waste = 0;
    for (size_t i = 0; i < edges.size(); ++i) {
      budget.Poll();
      Histogram& histogram = all_[edges.ids[i]];
      histogram.bins = std::exchange(memory, memory + histogram.bytes());
      if (edges.is_ending(i)) {
        histogram.narrow()[0] = 1;
      } else if (histogram.is_narrow()) {
        waste += Fill(edges, i, shifted, extents[i], narrow_sums.begin());
      } else {
        waste += Fill(edges, i, shifted, extents[i], wide_sums.begin());
      }
    }
    constexpr int64_t kMostWaste = 1 << 20;
    const std::scoped_lock lock(mutex_);
    waste_ += waste;
    if (waste_ > kMostWaste) throw TooSparse();
  }

  // Sets all but the bins of position i's histogram, and shifts those of its moves.
  Extent Outline(const Edges& edges, size_t i, Array<Histogram>& shifted) {
    const MarginRange past = ranges_[edges.ids[i]];
    const int64_t sure_loss = -int64_t{past.highest} - 1;
    const int64_t sure_win = -int64_t{past.lowest} + 1;
    Extent extent;
    uint64_t games = 0;
    if (edges.is_ending(i)) {
      const Integer lead = edges.Lead(i, edges.outcomes[i]);
      extent.lowest = extent.highest = std::clamp<Integer>(lead, sure_loss, sure_win).small();
      games = 1;
    }
    for (const size_t move : edges.moves(i)) {
      Histogram& next = shifted[move];  // The points are small, as the ranges at both ends are.
      const int64_t lowest =
          next.lowest + (edges.turns[i] == 0 ? edges.points[move] : -edges.points[move]);
      next.lowest = static_cast<int32_t>(lowest);
      extent = {std::min(extent.lowest, lowest), std::max(extent.highest, lowest + next.size - 1)};
      games += next.games;
    }
    if (extent.highest - extent.lowest >= UINT16_MAX) throw TooSparse();
    const int64_t lowest = std::clamp(extent.lowest, sure_loss, sure_win);
    const int64_t highest = std::clamp(extent.highest, sure_loss, sure_win);
    all_[edges.ids[i]] = {nullptr, static_cast<int32_t>(lowest),
                          static_cast<uint16_t>(highest - lowest + 1),
                          static_cast<uint16_t>(std::min<uint64_t>(games, UINT16_MAX))};
    return extent;
  }

  // Sets the bins. `sums` is zeros, before and after. Returns how many more bins it went through
  // than would cost as much as a list of those that are not empty.
  template <typename Bin>
  int64_t Fill(const Edges& edges, size_t i, const Array<Histogram>& shifted, Extent extent,
               Bin* sums) {
    for (const size_t move : edges.moves(i)) {
      if (move + kHistogramsAhead < shifted.size()) {
        StartLoading(shifted[move + kHistogramsAhead].bins);
        StartLoading(shifted[move + kHistogramsAhead].narrow() + 32);
      }
      const Histogram& next = shifted[move];
      Bin* place = sums + (next.lowest - extent.lowest);
      if (next.is_narrow()) {
        AddBins(place, next.narrow(), next.size);
      } else if constexpr (std::is_same_v<Bin, Wide>) {
        AddBins(place, next.wide(), next.size);
      }
    }
    const Histogram& histogram = all_[edges.ids[i]];
    Bin* bins = static_cast<Bin*>(histogram.bins);
    const int64_t width = extent.highest - extent.lowest + 1;
    const Bin* kept = sums + std::clamp<int64_t>(histogram.lowest - extent.lowest, 0, width - 1);
    const Bin* end = kept + histogram.size;
    std::copy(kept, end, bins);
    bins[0] += std::accumulate<const Bin*>(sums, kept, Bin{0});
    bins[histogram.size - 1] += std::accumulate<const Bin*>(end, sums + width, Bin{0});
    constexpr int64_t kBinsPerEntry = 64;
    const int64_t waste =
        width <= 2 * kBinsPerEntry
            ? 0
            : width - kBinsPerEntry * (width - std::count(sums, sums + width, Bin{0}));
    std::fill_n(sums, width, Bin{0});
    return waste;
  }

  std::byte* Allocate(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    return arena_.Allocate(bytes);
  }

  StateSpace& space_;
  const Array<MarginRange>& ranges_;
  Array<Histogram> all_;
  std::mutex mutex_;
  BinArena arena_;
  int64_t waste_ = 0;
};

}  // namespace

bool CountWinnersDensely(StateSpace& space, const TopologicalOrder& order,
                         const Array<MarginRange>& ranges, TreeCounts& tree) {
  if (ranges.empty() || tree.games > Total(~__uint128_t{0}).value()) return false;
  try {
    tree.games.is_small() ? Histograms<uint64_t>(space, ranges).Count(order, tree)
                          : Histograms<__uint128_t>(space, ranges).Count(order, tree);
    return true;
  } catch (const TooSparse&) {
    return false;
  } catch (const Error& error) {
    if (error.reason() != Reason::kOutOfMemory) throw;
    return false;
  }
}

}  // namespace zermelo
