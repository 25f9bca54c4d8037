#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/kernels/fill.h"

namespace zermelo {

// A code is the Grundy value plus CodeArray::bias, so one bit says of several whether all are
// known.
struct FillGrundyJob : FillJob {
  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules, [&](FillTargets<Rules>& targets, const Point& point) {
      return CodeOf(rules, targets, point);
    });
  }

 private:
  // What one move leaves.
  struct Parts {
    uint64_t count = 0;
    uint64_t last = 0;  // Places in the array.
    uint64_t before_last = 0;
    uint64_t total = 0;         // Of their codes, by xor.
    uint64_t all = UINT64_MAX;  // By and.

    void Add(const CodeArray& array, uint64_t place) {
      const uint64_t code = array[place];
      *this = {count + 1, place, last, total ^ code, all & code};
    }
  };

  // A point may have thousands of moves, of which a few lead to the points that other threads are
  // at. Those few are looked at again after the rest, if they leave at most two parts.
  static constexpr size_t kMostLateMoves = 32;
  struct LateMove {
    bool has_two_parts;
    uint64_t last, before_last;
  };

  // The values that a point's moves reach.
  struct Reached {
    // Gives false if the point cannot be worked out.
    bool Add(const Parts& parts) {
      if (__builtin_expect((parts.all & known) != 0 ? 1 : 0, 1) != 0) {
        marks[parts.total & (known - 1)] = mark;
      } else if (parts.count <= 2 && late_count < kMostLateMoves) {
        late[late_count++] = {parts.count == 2, parts.last, parts.before_last};
      } else {
        return Fail(kNotYetKnown);
      }
      return true;
    }
    bool Fail(uint64_t code) {
      failure = code;
      return false;
    }

    uint64_t known;
    uint32_t* marks;
    uint32_t mark;
    LateMove* late;
    size_t late_count = 0;
    uint64_t failure = known;
  };

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, FillTargets<Rules>& targets, const Point& point) {
    const CodeArray array = targets.array();
    const uint64_t known = array.bias();
    std::array<LateMove, kMostLateMoves> late;  // NOLINT(*-member-init): as far as it is used.
    Reached values = {known, reached, ++attempt, late.data()};
    Parts parts;
    const auto take = [&](const ArrayMove& move) {
      if (move.target != nullptr) {
        if (!targets.Locate(move)) [[unlikely]] {
          return values.Fail(kNeverKnown);
        }
        parts.Add(targets.array(), targets.last);
        if (rules.splits()) return true;
      }
      const bool goes_on = values.Add(parts);
      parts = {};
      return goes_on;
    };
    const auto take_all = [&](const ArrayProgression& moves) {
      return AddAll(moves, targets, values);
    };
    if (!rules.Moves(point, targets.index, take, take_all)) return kNeverKnown;
    if (values.failure != known) return values.failure;
    for (size_t i = 0; i < values.late_count; ++i) {
      const uint64_t a = array[late[i].last];
      const uint64_t b = late[i].has_two_parts ? array[late[i].before_last] : known;
      if ((a & b & known) == 0) return a < b ? a : b;
      values.marks[a ^ b] = values.mark;
    }
    for (uint64_t value = 0; value < reached_count; ++value) {
      if (values.marks[value] != values.mark) return value + known;
    }
    has_overflowed = true;
    return kNeverKnown;
  }

  template <typename Rules>
  bool AddAll(const ArrayProgression& moves, const FillTargets<Rules>& targets,
              Reached& values) const {
    constexpr uint64_t kLeastVectorTerms = 192;
    constexpr uint64_t kTermsAfterStop = 32;
    const bool has_two = moves.line_count == 2;
    TargetLine a{};
    TargetLine b{};
    if (!targets.Locate(moves.lines[0], a) || (has_two && !targets.Locate(moves.lines[1], b)))
      return values.Fail(kNeverKnown);
    const bool is_split = has_two && targets.array().bytes == 2 && Rules::form().is_compact == 0 &&
                          (a.step == 1 || b.step == 1) && a.step + b.step == 0 &&
                          mark_splits != nullptr;
    for (uint64_t term = 0; term < moves.count;) {
      uint64_t stop = moves.count;
      if (is_split && stop - term >= kLeastVectorTerms) {
        const auto* from = static_cast<const uint16_t*>(targets.array().data);
        term += mark_splits(from + targets.PlaceOn(a.step == 1 ? a : b, term),
                            from + targets.PlaceOn(a.step == 1 ? b : a, term), stop - term,
                            values.marks, values.mark);
        if (stop - term > kTermsAfterStop) stop = term + kTermsAfterStop;
      }
      for (; term < stop; ++term) {
        Parts parts;
        parts.Add(targets.array(), targets.PlaceOn(a, term));
        if (has_two) parts.Add(targets.array(), targets.PlaceOn(b, term));
        if (!values.Add(parts)) return false;
      }
    }
    return true;
  }
};

}  // namespace zermelo
