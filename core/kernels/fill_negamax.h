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
  // Of a point's moves so far. Each function gives false if a target has no value.
  struct Best {
    bool Add(const CodeArray& array, uint64_t code, int64_t points, bool goes_again) {
      last = code;
      if (code <= kNeverKnown) [[unlikely]] {
        return false;
      }
      auto worth = static_cast<int64_t>(code - array.bias());
      if constexpr (kDistances) worth -= (worth > 0 ? 1 : 0) - (worth < 0 ? 1 : 0);
      worth = goes_again ? points + worth : points - worth;
      value = worth > value ? worth : value;
      return true;
    }

    template <typename Rules>
    bool AddAll(const FillTargets<Rules>& targets, const ArrayProgression& moves) {
      const CodeArray array = targets.array();
      const int64_t first = moves.lines[0][ArrayProgression::kFirst].points;
      const int64_t step = moves.lines[0][ArrayProgression::kSecond].points - first;
      TargetLine line{};
      if (!targets.Locate(moves.lines[0], line)) return Add(array, kNeverKnown, 0, false);
      for (uint64_t term = 0; term < moves.count; ++term) {
        const int64_t points = first + static_cast<int64_t>(term) * step;
        if (!Add(array, array[targets.PlaceOn(line, term)], points, moves.goes_again)) return false;
      }
      return true;
    }

    int64_t value = INT64_MIN;
    uint64_t last;  // The code of the last target.
  };

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, FillTargets<Rules>& targets, const Point& point) {
    const CodeArray array = targets.array();
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      Best best = {.last = array.bias()};
      const auto take = [&](const ArrayMove& move) {
        uint64_t code = kNeverKnown;
        if (move.ends) {
          code = CodeOfEnding(targets.array(), move.outcome);
        } else if (targets.Locate(move)) {
          code = targets.array()[targets.last];
        }
        return best.Add(targets.array(), code, move.points, move.goes_again);
      };
      const auto take_all = [&](const ArrayProgression& moves) {
        return best.AddAll(targets, moves);
      };
      if (!rules.Moves(point, targets.index, take, take_all)) return kNeverKnown;
      if (best.last <= kNeverKnown) return best.last;
      if (best.value != INT64_MIN) return Encode(array, best.value);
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
