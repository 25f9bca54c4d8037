#include "core/engines/heaps/heap_solver.h"

#include <algorithm>

#include "core/game/choice.h"
#include "core/game/sum.h"

namespace zermelo {
namespace {

class HeapSolver final : public Solver {
 public:
  HeapSolver(const Game& game, HeapValues& values, Budget& budget)
      : game_(game), referee_(game.NewReferee(budget)), values_(values), budget_(budget) {}

  Value Solve(PositionView sum) override { return {GrundyOf(sum) != 0 ? kWin : kLoss}; }

  size_t BestMove(PositionView sum) override {
    const uint32_t total = GrundyOf(sum);
    if (total == 0) return 0;
    if (HasOnePart(sum) && game_.LeastSizeFrom(sum).plies <= 1) {
      if (const auto win = FindImmediateWin(*referee_, sum, budget_)) return *win;
    }
    size_t before = 0;
    std::optional<size_t> found;
    ForEachPart(sum, [&](PositionView part) {
      const int64_t heap = HeapRules::TokensOf(part);
      for (const HeapRules::Run& run : values_.rules().RunsOf(heap)) {
        if (found) return;
        if (const auto place = FindInRun(run, heap, values_.At(heap) ^ total))
          found = before + *place;
        before += run.count;
      }
    });
    return RequireMove(found);
  }

 private:
  uint32_t GrundyOf(PositionView sum) {
    uint32_t total = 0;
    ForEachPart(sum, [&](PositionView part) { total ^= values_.Of(HeapRules::TokensOf(part)); });
    return total;
  }

  // Once the smaller heap is a whole period into the periodic values, nothing new is reached.
  std::optional<int64_t> FindInRun(const HeapRules::Run& run, int64_t heap, uint32_t wanted) const {
    budget_.Poll();
    const auto& period = values_.period();
    const int64_t count =
        period ? std::min(run.count, period->from + period->length + 1) : run.count;
    for (int64_t small = run.first; small < run.first + count; ++small) {
      if ((values_.At(small) ^ values_.At(heap - run.taken - small)) == wanted)
        return small - run.first;
    }
    return std::nullopt;
  }

  const Game& game_;
  std::unique_ptr<Referee> referee_;
  HeapValues& values_;
  Budget& budget_;
};

class HeapRows final : public RowReader {
 public:
  explicit HeapRows(HeapValues& values) : values_(values) {}

  void Prepare(std::span<const int64_t> first, size_t count) override {
    const int64_t end = values_.rules().end;
    if (first[0] < end) values_.Extend(std::min(end, first[0] + static_cast<int64_t>(count)));
  }

  void Read(std::span<const int64_t> first, std::span<int64_t> values) const override {
    const int64_t end = values_.rules().end;
    for (int64_t heap = std::min(first[0], end); int64_t& value : values) {
      value = heap >= 0 && heap < end && values_.Knows(heap) ? values_.At(heap) : kUnknown;
      ++heap;
    }
  }

 private:
  HeapValues& values_;
};

}  // namespace

std::unique_ptr<Solver> NewHeapSolver(const Game& game, HeapValues& values, Budget& budget) {
  return std::make_unique<HeapSolver>(game, values, budget);
}

std::unique_ptr<RowReader> NewHeapRows(HeapValues& values) {
  return std::make_unique<HeapRows>(values);
}

}  // namespace zermelo
