// The cells of a run form a tree, with a level for each range. At each node that it visits, the
// sampler goes into the first child, the last and a few seeded ones between, and counts the cells
// by the trapezoid rule. Where one child has cells and the next has none, it finds the edge by
// bisection. So it meets each range's extremes if the ends of ranges are monotonic.

#include "core/query/sweep/expected_starts.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/random.h"

namespace zermelo {
namespace {

class CellSampler {
 public:
  CellSampler(const Grid& grid, Cursor& cursor, Offsets from, const Mark& through)
      : cursor_(cursor), from_(std::move(from)), through_(through) {
    constexpr int64_t kMostCells = 512;
    path_.assign(from_.begin(), from_.begin() + static_cast<ptrdiff_t>(grid.outer_ranges()));
    count_ = Visit(kMostCells, /*leans_last=*/false);
  }

  const std::vector<Offsets>& cells() const { return cells_; }
  double count() const { return count_; }

 private:
  // Takes about `allowance` of the cells under path_, and gives roughly how many there are. With an
  // allowance of 1 it takes the first or the last.
  double Visit(int64_t allowance, bool leans_last) {
    const size_t rank = path_.size();
    if (rank == from_.size()) {
      cells_.push_back(path_);
      return 1;
    }
    const int64_t first = std::equal(path_.begin(), path_.end(), from_.begin()) ? from_[rank] : 0;
    const int64_t last = LastOffset();
    if (last < first) return 0;
    const int64_t size = last - first + 1;
    if (size == 1 || allowance <= 1) {
      return static_cast<double>(size) * VisitAt(leans_last ? last : first, allowance, leans_last);
    }
    const auto share =
        std::llround(std::pow(allowance, 1.0 / static_cast<double>(from_.size() - rank)));
    const auto picks = std::clamp<int64_t>(std::min<int64_t>({share, size, 3 + size / 8}), 2, 32);
    const int64_t stride = (size - 1) / (picks - 1);
    allowance /= picks;
    int64_t previous = first;
    double before = VisitAt(first, allowance, /*leans_last=*/false);
    double count = before;
    for (int64_t pick = 1; pick < picks; ++pick) {
      const int64_t offset =
          pick == picks - 1 ? last
                            : first + pick * stride + static_cast<int64_t>(random_.Below(stride));
      const double here = VisitAt(offset, allowance, /*leans_last=*/true);
      if (before > 0 && here == 0) VisitEdge(previous, offset, allowance);
      if (before == 0 && here > 0) VisitEdge(offset, previous, allowance);
      count += here + static_cast<double>(offset - previous - 1) * (before + here) / 2;
      previous = offset;
      before = here;
    }
    return count;
  }

  double VisitAt(int64_t offset, int64_t allowance, bool leans_last) {
    path_.push_back(offset);
    const double count = Visit(allowance, leans_last);
    path_.pop_back();
    return count;
  }

  void VisitEdge(int64_t full, int64_t empty, int64_t allowance) {
    const size_t taken = cells_.size();
    while (std::abs(empty - full) > 1) {
      const int64_t middle = full + (empty - full) / 2;
      (VisitAt(middle, 1, /*leans_last=*/false) > 0 ? full : empty) = middle;
    }
    cells_.resize(taken);
    VisitAt(full, allowance, /*leans_last=*/false);
  }

  // Of the range below path_, which counts as empty if its ends fail.
  int64_t LastOffset() {
    try {
      cursor_.Seek(path_);
      return cursor_.LastOffset(path_.size(), through_);
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      return -1;
    }
  }

  Cursor& cursor_;
  Offsets from_;
  const Mark& through_;
  Offsets path_;
  Random random_{0};
  std::vector<Offsets> cells_;
  double count_ = 0;
};

// The starts of the cells at which a range or an int field is least or greatest, and of some
// others.
std::vector<Position> ChooseStarts(const Grid& grid, Cursor& cursor,
                                   const std::vector<Offsets>& cells, const Game& game,
                                   Budget& budget) {
  constexpr size_t kOthers = 24;
  using Extreme = std::pair<Integer, size_t>;  // With an index in `starts`, which settles ties.
  std::vector<std::optional<std::pair<Extreme, Extreme>>> extremes(grid.axes().size());
  std::vector<Position> starts;
  for (const Offsets& cell : cells) {
    try {
      cursor.Seek(cell);
      starts.push_back(game.Start(cursor.Fields(), cursor.turn(), budget));
    } catch (const Error& error) {
      if (error.ran_out()) throw;
      continue;
    }
    for (size_t axis = 0; axis < extremes.size(); ++axis) {
      const Grid::Axis& setting = grid.axes()[axis];
      if (!setting.is_range() && setting.role != Role::kField) continue;
      const Extreme here = {cursor.ValueOf(axis).number, starts.size() - 1};
      const auto [least, most] = extremes[axis].value_or(std::pair(here, here));
      extremes[axis] = {std::min(least, here), std::max(most, here)};
    }
  }
  std::vector<Position> chosen;
  for (size_t i = 0; i < starts.size(); ++i) {
    const bool is_extreme = std::ranges::any_of(extremes, [&](const auto& ends) {
      return ends && (ends->first.second == i || ends->second.second == i);
    });
    if (is_extreme || i % (starts.size() / kOthers + 1) == 0)
      chosen.push_back(std::move(starts[i]));
  }
  return chosen;
}

// Roughly the share of the cells that `where` does not drop by their settings alone.
double ShareSolved(const SweepPlan& plan, Cursor& cursor, const std::vector<Offsets>& cells,
                   const Game& rules, Budget& budget) {
  constexpr size_t kMostTried = 32;
  struct NeedsMore : std::exception {};
  const auto lookup = [&](size_t variable) -> const Datum& {
    const auto [kind, index] = plan.sources[variable];
    if (kind != SweepPlan::Source::Kind::kAxis) throw NeedsMore();
    return cursor.ValueOf(index);
  };
  Evaluator where(*plan.where, budget);
  double tried = 1;  // The present cell is being solved.
  double dropped = 0;
  for (size_t i = 0; i < cells.size(); i += cells.size() / kMostTried + 1, ++tried) {
    try {
      cursor.Seek(cells[i]);
      if (!where.Holds(lookup, [&]() -> const Game& { return rules; })) ++dropped;
    } catch (const std::exception&) {
      budget.Poll();
    }
  }
  return 1 - dropped / tried;
}

}  // namespace

ExpectedStarts SampleStarts(const SweepPlan& plan, const Cursor& from, const Mark& through,
                            const GameInstance& instance, Budget& budget) {
  constexpr double kLeastFilteredCells = 4096;
  const Grid& grid = plan.grid;
  try {
    Budget brief(budget, {.time = kPatienceAhead, .cancel = budget.stopped()});
    Cursor cursor(grid, brief);
    const CellSampler sampler(grid, cursor, from.offsets(), through);
    if (sampler.count() < kLeastExpectedCells) return {};
    ExpectedStarts starts = {ChooseStarts(grid, cursor, sampler.cells(), instance.game(), brief),
                             sampler.count()};
    if (plan.where && starts.count >= kLeastFilteredCells) {
      starts.count *= ShareSolved(plan, cursor, sampler.cells(), instance.rules(), brief);
    }
    return starts;
  } catch (const Error&) {
    return {};  // The cells will meet it in their turn, if it is theirs.
  }
}

}  // namespace zermelo
