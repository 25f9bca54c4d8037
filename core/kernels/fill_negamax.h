#pragma once

#include <cstdint>

#include "core/kernels/fill.h"

namespace zermelo {

// Negamax. A value is a score, or else with kDistances, a win in n plies is CodeArray::most less n,
// a loss its negative and a draw 0.
template <bool kDistances>
struct FillNegamaxJob : FillJob {
  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules, [&](FillTargets<Rules>& targets, const Point& point) {
      return CodeOf(rules, targets, point);
    });
  }

 private:
  template <typename Rules>
  uint64_t CodeOf(Rules& rules, FillTargets<Rules>& targets, const Point& point) {
    const CodeArray array = targets.array();
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      int64_t best = INT64_MIN;
      uint64_t last = array.bias();
      const auto weigh = [&](uint64_t code, int64_t points, bool goes_again) {
        last = code;
        if (code <= kNeverKnown) [[unlikely]] {
          return false;
        }
        auto value = static_cast<int64_t>(code - targets.array().bias());
        if constexpr (kDistances) value -= (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
        value = goes_again ? points + value : points - value;
        best = value > best ? value : best;
        return true;
      };
      const auto take = [&](const ArrayMove& move) {
        if (move.ends)
          return weigh(CodeOfEnding(targets.array(), move.outcome), move.points, move.goes_again);
        return weigh(targets.Locate(move) ? targets.array()[targets.last] : kNeverKnown,
                     move.points, move.goes_again);
      };
      const auto take_all = [&](const ArrayProgression& moves) {
        const auto& [first, second, final] = moves.lines[0];
        TargetLine line{};
        if (!targets.Locate(moves.lines[0], line)) return weigh(kNeverKnown, 0, false);
        for (uint64_t term = 0; term < moves.count; ++term) {
          const int64_t points =
              first.points + static_cast<int64_t>(term) * (second.points - first.points);
          if (!weigh(targets.array()[targets.PlaceOn(line, term)], points, moves.goes_again))
            return false;
        }
        return true;
      };
      const bool has_run = rules.Moves(point, targets.index, take, take_all);
      if (!has_run) return kNeverKnown;
      if (last <= kNeverKnown) return last;
      if (best != INT64_MIN) return Encode(array, best);
      ending = rules.Stuck(point, outcome);
    }
    return ending == Ending::kOver ? CodeOfEnding(array, outcome) : kNeverKnown;
  }

  uint64_t CodeOfEnding(const CodeArray& array, int64_t outcome) {
    return Encode(array, kDistances ? outcome * array.most() : outcome);
  }

  uint64_t Encode(const CodeArray& array, int64_t value) {
    const bool is_too_far = kDistances && (value == 1 || value == -1);
    if (value > array.most() || value < -array.most() || is_too_far) [[unlikely]] {
      has_overflowed = true;
      return kNeverKnown;
    }
    return value + array.bias();
  }
};

using FillDistancesJob = FillNegamaxJob<true>;
using FillScoresJob = FillNegamaxJob<false>;

}  // namespace zermelo
