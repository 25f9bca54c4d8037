#pragma once

#include <cstdint>

#include "core/kernels/fill.h"

namespace zermelo {

// A code is kDrawCode plus the outcome.
struct FillWinnersJob : FillJob {
  static constexpr uint64_t kDrawCode = 3;

  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules,
         [&](FillTargets& targets, const Point& point) { return CodeOf(rules, targets, point); });
  }

 private:
  static constexpr uint64_t kLossCode = kDrawCode - 1;
  static constexpr uint64_t kWinCode = kDrawCode + 1;

  // What moves have been met is a set, with a bit for the code that each would give.
  static constexpr uint64_t Met(uint64_t code) { return uint64_t{1} << code; }
  static constexpr uint64_t Met(uint64_t target_code, bool goes_again) {
    const bool is_decided = target_code == kWinCode || target_code == kLossCode;
    return Met(is_decided && !goes_again ? 2 * kDrawCode - target_code : target_code);
  }

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, FillTargets& targets, const Point& point) {
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      uint64_t met = 0;
      const auto take = [&](const ArrayMove& move) {
        if (!move.ends && !targets.Locate(move)) [[unlikely]] {
          met |= Met(kNeverKnown);
          return false;
        }
        const uint64_t code = move.ends ? kDrawCode + move.outcome : targets.array[targets.last];
        if (code == (move.goes_again ? kLossCode : kWinCode)) [[likely]] {
          met |= Met(kLossCode);
          return true;
        }
        const bool wins = code == (move.goes_again ? kWinCode : kLossCode);
        met |= Met(wins ? kWinCode : code);
        return !wins;
      };
      const auto take_all = [&](const ArrayProgression& moves) {
        met |= Meet(moves, targets, rules.numbers().box.size);
        return met < Met(kWinCode);
      };
      const bool has_run = rules.Moves(point, targets.index, take, take_all, goes_backwards);
      if (met >= Met(kWinCode)) return kWinCode;
      if (met == Met(kLossCode) && has_run) return kLossCode;
      if ((met & Met(kNotYetKnown)) != 0) return kNotYetKnown;
      if ((met & Met(kNeverKnown)) != 0 || !has_run) return kNeverKnown;
      if (met != 0) return kDrawCode;
      ending = rules.Stuck(point, outcome);
    }
    return ending == Ending::kOver ? kDrawCode + outcome : kNeverKnown;
  }

  uint64_t Meet(const ArrayProgression& moves, const FillTargets& targets, uint64_t indexes) {
    FillTargets::Line line{};
    if (!targets.Locate(moves.lines[0], line)) return Met(kNeverKnown);
    if (line.step == 0) return Met(targets.array[targets.PlaceOn(line, 0)], moves.goes_again);
    if (static_cast<int64_t>(line.step) < 0) {
      line = {moves.lines[0][ArrayProgression::kLast].index, -line.step,
              line.row + (moves.count - 1) * line.row_step, -line.row_step};
    }
    const auto* bytes = static_cast<const uint8_t*>(targets.array.data);
    const uint64_t* const shifts = targets.form->is_compact != 0 ? targets.left_out : nullptr;
    WinStretches::Stretch* const table =
        moves.goes_again ? nullptr : stretches.TableFor(line.step, indexes);
    uint64_t left = moves.count;
    if (table != nullptr) [[likely]] {
      const uint64_t low = line.index / line.step;
      const uint64_t high = low + moves.count;
      const auto code_at = [&](uint64_t at) { return bytes[targets.PlaceOn(line, at - low)]; };
      WinStretches::Stretch& stretch = table[line.index % line.step];
      uint64_t first = stretch.first;
      uint64_t next = stretch.end;
      if (next < low || first > high) first = next = high;
      for (; next < high; ++next) {
        const uint64_t code = code_at(next);
        if (code == kWinCode) continue;
        if (code == kNotYetKnown) return Met(kNotYetKnown);
        first = next + 1;
      }
      while (first > low && code_at(first - 1) == kWinCode) --first;
      stretch = {static_cast<uint32_t>(first), static_cast<uint32_t>(next)};
      if (first <= low) return Met(kLossCode);
      if (code_at(first - 1) == kLossCode) return Met(kWinCode);
      left = first - low;
    }
    return MeetEach(bytes, shifts, line.index, line.step, line.row, line.row_step, left,
                    moves.goes_again);
  }

  // Takes a FillTargets::Line apart, so that its caller's stays in registers.
  [[gnu::noinline]] static uint64_t MeetEach(const uint8_t* bytes, const uint64_t* shifts,
                                             uint64_t index, uint64_t step, uint64_t row,
                                             uint64_t row_step, uint64_t count, bool goes_again) {
    const uint64_t loses = goes_again ? kLossCode : kWinCode;
    uint64_t met = Met(kLossCode);
    for (uint64_t term = count; term-- > 0;) {
      const uint64_t shift = shifts != nullptr ? shifts[row + term * row_step] : 0;
      const uint64_t code = bytes[index + term * step - shift];
      if (code == loses) continue;
      met |= Met(code, goes_again);
      if (met >= Met(kWinCode)) break;
    }
    return met;
  }
};

}  // namespace zermelo
