#pragma once

#include <cstdint>

#include "core/kernels/fill.h"

namespace zermelo {

// A code is kDrawCode plus the outcome.
struct FillWinnersJob : FillJob {
  static constexpr uint64_t kDrawCode = 3;
  static constexpr uint64_t kLossCode = kDrawCode - 1;
  static constexpr uint64_t kWinCode = kDrawCode + 1;

  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules, [&](FillTargets<Rules>& targets, const Point& point) {
      return CodeOf(rules, targets, point);
    });
  }

 private:
  // What moves have been met is a set, with a bit for the code that each would give.
  static constexpr uint64_t Met(uint64_t code) { return uint64_t{1} << code; }
  static constexpr uint64_t Met(uint64_t target_code, bool goes_again) {
    const bool is_decided = target_code == kWinCode || target_code == kLossCode;
    return Met(is_decided && !goes_again ? 2 * kDrawCode - target_code : target_code);
  }

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, FillTargets<Rules>& targets, const Point& point) {
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      uint64_t met = 0;
      const auto take = [&](const ArrayMove& move) { return Take(move, targets, met); };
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

  // Gives whether to go on.
  template <typename Rules>
  [[gnu::always_inline]] static bool Take(const ArrayMove& move, FillTargets<Rules>& targets,
                                          uint64_t& met) {
    if (!move.ends && !targets.Locate(move)) [[unlikely]] {
      met |= Met(kNeverKnown);
      return false;
    }
    const uint64_t code = move.ends ? kDrawCode + move.outcome : targets.array()[targets.last];
    if (code == (move.goes_again ? kLossCode : kWinCode)) [[likely]] {
      met |= Met(kLossCode);
      return true;
    }
    const bool wins = code == (move.goes_again ? kWinCode : kLossCode);
    met |= Met(wins ? kWinCode : code);
    return !wins;
  }

  template <typename Rules>
  uint64_t Meet(const ArrayProgression& moves, const FillTargets<Rules>& targets,
                uint64_t indexes) {
    TargetLine line{};
    if (!targets.Locate(moves.lines[0], line)) return Met(kNeverKnown);
    if (static_cast<int64_t>(line.step) < 0) {
      line = {moves.lines[0][ArrayProgression::kLast].index, -line.step,
              line.row + (moves.count - 1) * line.row_step, -line.row_step};
    }
    const uint64_t count = line.step == 0 ? 1 : moves.count;
    const bool has_stretch = !moves.goes_again && line.step != 0;
    WinStretches::Stretch* const table =
        has_stretch ? stretches.TableFor(line.step, indexes) : nullptr;
    const uint64_t low = has_stretch ? line.index / line.step : 0;
    WinStretches::Stretch* const stretch =
        table != nullptr ? table + (line.index - low * line.step) : nullptr;
    if (Rules::form().is_compact != 0) {
      return MeetLine(CompactLine{static_cast<const uint8_t*>(codes), left_out, line}, count, low,
                      stretch, moves.goes_again);
    }
    return MeetLine(PlainLine{static_cast<const uint8_t*>(codes) + line.index, line.step}, count,
                    low, stretch, moves.goes_again);
  }

  // The codes of a progression's targets, from the lowest index.
  struct PlainLine {
    uint64_t operator[](uint64_t term) const { return first[term * step]; }

    const uint8_t* first;
    uint64_t step;
  };
  struct CompactLine {
    uint64_t operator[](uint64_t term) const {
      return all[line.index + term * line.step - left_out[line.row + term * line.row_step]];
    }

    const uint8_t* all;
    const uint64_t* left_out;
    TargetLine line;
  };

  // `low` is the place of the line's first term in its `stretch`, which may be null. It is compiled
  // once, however many loops the rules have.
  template <typename Line>
  [[gnu::noinline]] static uint64_t MeetLine(Line line, uint64_t count, uint64_t low,
                                             WinStretches::Stretch* stretch, bool goes_again) {
    if (stretch != nullptr) [[likely]] {
      const uint64_t high = low + count;
      uint64_t first = stretch->first;
      uint64_t next = stretch->end;
      if (next < low || first > high) first = next = high;
      for (; next < high; ++next) {
        const uint64_t code = line[next - low];
        if (code == kWinCode) continue;
        if (code == kNotYetKnown) return Met(kNotYetKnown);
        first = next + 1;
      }
      while (first > low && line[first - 1 - low] == kWinCode) --first;
      *stretch = {static_cast<uint32_t>(first), static_cast<uint32_t>(next)};
      if (first <= low) return Met(kLossCode);
      if (line[first - 1 - low] == kLossCode) return Met(kWinCode);
      count = first - low;
    }
    uint64_t met = Met(kLossCode);
    for (uint64_t term = count; term-- > 0 && met < Met(kWinCode);) {
      const uint64_t code = line[term];
      if (code != (goes_again ? kLossCode : kWinCode)) met |= Met(code, goes_again);
    }
    return met;
  }
};

}  // namespace zermelo
