// Fills an array of values in the order of its indexes, as a programmer would. A point's value
// comes from those of its moves' targets, which must have lower indexes. Where one has not, or the
// rules fail, or a target's value is never known, neither is the point's. So only true values are
// stored, and each rests on values before it.
//
// Other threads fill earlier parts meanwhile. A point that needs one of theirs is put off.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/kernels/array_kernel.h"

namespace zermelo {

// What an array holds for a point, unless it is a value.
inline constexpr uint64_t kNotYetKnown = 0;
inline constexpr uint64_t kNeverKnown = 1;

// An array of unsigned codes, each of 1, 2, 4 or 8 bytes. Compiled code reads and writes them
// plainly, since LLVM would move nothing past an atomic access.
struct CodeArray {
  uint64_t operator[](uint64_t index) const {
    if (bytes == 1) return static_cast<const uint8_t*>(data)[index];
    if (bytes == 2) return static_cast<const uint16_t*>(data)[index];
    if (bytes == 4) return static_cast<const uint32_t*>(data)[index];
    return static_cast<const uint64_t*>(data)[index];
  }
  void Set(uint64_t index, uint64_t code) const {
    if (bytes == 1) static_cast<uint8_t*>(data)[index] = static_cast<uint8_t>(code);
    if (bytes == 2) static_cast<uint16_t*>(data)[index] = static_cast<uint16_t>(code);
    if (bytes == 4) static_cast<uint32_t*>(data)[index] = static_cast<uint32_t>(code);
    if (bytes == 8) static_cast<uint64_t*>(data)[index] = code;
  }

  // The index may be any.
  void Prefetch(uint64_t index) const {
    const uintptr_t address = reinterpret_cast<uintptr_t>(data) + index * bytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be taken out of its array.
    __builtin_prefetch(reinterpret_cast<const void*>(address));
  }

  // A signed value is stored with this added.
  uint64_t bias() const { return uint64_t{1} << (8 * bytes - 1); }
  // The greatest size that it may have.
  int64_t most() const { return static_cast<int64_t>(bytes == 8 ? bias() / 2 : bias()) - 2; }

  void* data = nullptr;
  uint64_t bytes = 1;
};

struct FillJob {
  static constexpr uint64_t kNonePutOff = UINT64_MAX;

  void* codes = nullptr;
  // If the form is compact: for each row, what to take from an index to get its place in `codes`. A
  // row is the points that differ only in the inner coordinate and the turn.
  const uint64_t* left_out = nullptr;
  uint64_t at = 0;  // The index to start from, and then the one that it has come to.
  uint64_t end = 0;
  // It stops once it has put off this many points. With 0 it puts off none: all before `at` is
  // done.
  uint64_t most_put_off = 0;
  uint64_t first_put_off = kNonePutOff;
  bool is_repeated = false;     // Some of its points may have values.
  bool has_overflowed = false;  // A value was too large for its code.

  bool goes_backwards = false;  // For who wins, where the order of the moves changes only the time.

  // For Grundy values: the last attempt in which a move reached each value. Their count is a power
  // of two.
  uint32_t* reached = nullptr;
  uint64_t reached_count = 0;
  uint32_t attempt = 0;

 protected:
  // The array as one point's moves see it.
  struct Targets {
    // Gives false if the target's value can never be used.
    bool Locate(const ArrayMove& move) {
      if (form->is_monotone == 0 && move.index >= index) return false;
      if (form->is_compact != 0 && !form->IsWithinLimits(move.target)) return false;
      last = move.index;
      if (form->is_compact != 0) last -= left_out[RowOf(move.target)];
      return true;
    }
    uint64_t CodeOf(const ArrayMove& move) { return Locate(move) ? array[last] : kNeverKnown; }

    uint64_t RowOf(const int64_t* point) const {
      const Box& box = form->box;
      const uint64_t row_size = box.axes[form->inner].size * box.axes[kTurnAxis].size;
      uint64_t row = 0;
      for (size_t i = kTurnAxis + 1; i < box.count; ++i) {
        if (i != form->inner)
          row += box.axes[i].DigitOf(point[i]) * (box.axes[i].stride / row_size);
      }
      return row;
    }

    const ArrayForm* form;
    CodeArray array;
    const uint64_t* left_out;
    uint64_t index = 0;  // Of the point.
    uint64_t last = 0;   // The place in the array of the last target.
  };

  // `code_of(targets, point)` works a point out.
  template <typename Rules, typename CodeOf>
  void Fill(Rules& rules, CodeOf code_of) {
    const ArrayForm& form = rules.form();
    Targets targets = {&form, {codes, form.value_bytes}, left_out};
    const CodeArray array = targets.array;
    const uint64_t turns = form.box.axes[kTurnAxis].size;
    Axis inner = rules.numbers().box.axes[form.inner];
    inner.is_reversed = form.box.axes[form.inner].is_reversed;
    const uint64_t stop = end;
    const bool skips_known = is_repeated;
    Point point;  // NOLINT(*-member-init): Decode sets all that is used.
    for (uint64_t next = at; next < stop;) {
      rules.Decode(next, point);
      const uint64_t row = next - inner.DigitOf(point[form.inner]) * turns - point[kTurnAxis];
      const uint64_t shift = form.is_compact != 0 ? left_out[targets.RowOf(point.data())] : 0;
      const Digits digits = DigitsOf(inner, form.InnerSpan(rules.numbers(), point.data()));
      const uint64_t row_end = Least(stop - row, digits.end * turns);
      for (uint64_t i = Greatest(next - row, digits.first * turns); i < row_end; ++i) {
        const uint64_t index = row + i;
        if (skips_known && array[index - shift] != kNotYetKnown) continue;
        at = targets.index = index;
        point[kTurnAxis] = static_cast<int64_t>(i % turns);
        point[form.inner] = inner.ValueOf(i / turns);
        const uint64_t same = form.uses_canonical != 0 ? rules.CanonicalIndex(point, index) : index;
        const uint64_t before = targets.last;
        uint64_t code = kNeverKnown;
        if (same < index) code = array[targets.last = same];
        if (same == index) code = code_of(targets, point);
        const uint64_t ahead = targets.last + kPointsAhead * (targets.last - before);
        if (form.box.count > 2) array.Prefetch(ahead);
        if (code != kNotYetKnown) [[likely]] {
          array.Set(index - shift, code);
          continue;
        }
        if (most_put_off == 0) {
          array.Set(index - shift, kNeverKnown);
        } else if (!PutOff(index)) {
          return;
        }
      }
      next = row + inner.size * turns;
    }
    at = stop;
  }

 private:
  // The targets of neighbouring points often lie evenly apart, but too far for the processor to
  // see.
  static constexpr uint64_t kPointsAhead = 24;

  struct Digits {
    uint64_t first;
    uint64_t end;
  };

  static uint64_t Least(uint64_t a, uint64_t b) { return a < b ? a : b; }
  static uint64_t Greatest(uint64_t a, uint64_t b) { return a < b ? b : a; }

  static Digits DigitsOf(const Axis& inner, const ArrayForm::Span& span) {
    if (span.low > span.high) return {0, 0};
    return inner.is_reversed != 0 ? Digits{inner.DigitOf(span.high), inner.DigitOf(span.low) + 1}
                                  : Digits{inner.DigitOf(span.low), inner.DigitOf(span.high) + 1};
  }

  // Returns whether to go on.
  bool PutOff(uint64_t index) {
    first_put_off = Least(first_put_off, index);
    return --most_put_off > 0;
  }
};

// A code is kDrawCode plus the outcome.
struct FillWinnersJob : FillJob {
  static constexpr uint64_t kDrawCode = 3;

  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules,
         [&](Targets& targets, const Point& point) { return CodeOf(rules, targets, point); });
  }

 private:
  static constexpr uint64_t kLossCode = kDrawCode - 1;
  static constexpr uint64_t kWinCode = kDrawCode + 1;

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, Targets& targets, const Point& point) {
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      uint64_t met = 0;  // A bit for the code that each move would give.
      const bool has_run = rules.Moves(
          point, targets.index,
          [&](const ArrayMove& move) {
            if (!targets.Locate(move)) [[unlikely]] {
              met |= 1U << kNeverKnown;
              return false;
            }
            const uint64_t code = targets.array[targets.last];
            if (code == (move.goes_again ? kLossCode : kWinCode)) [[likely]] {
              met |= 1U << kLossCode;
              return true;
            }
            const bool wins = code == (move.goes_again ? kWinCode : kLossCode);
            met |= 1U << (wins ? kWinCode : code);
            return !wins;
          },
          goes_backwards);
      if (met >= 1U << kWinCode) return kWinCode;
      if (met == 1U << kLossCode && has_run) return kLossCode;
      if ((met & 1U << kNotYetKnown) != 0) return kNotYetKnown;
      if ((met & 1U << kNeverKnown) != 0 || !has_run) return kNeverKnown;
      if (met != 0) return kDrawCode;
      ending = rules.Stuck(point, outcome);
    }
    return ending == Ending::kOver ? kDrawCode + outcome : kNeverKnown;
  }
};

// Negamax. A value is a score, or else with kDistances, a win in n plies is CodeArray::most less n,
// a loss its negative and a draw 0.
template <bool kDistances>
struct FillNegamaxJob : FillJob {
  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules,
         [&](Targets& targets, const Point& point) { return CodeOf(rules, targets, point); });
  }

 private:
  template <typename Rules>
  uint64_t CodeOf(Rules& rules, Targets& targets, const Point& point) {
    const CodeArray& array = targets.array;
    int64_t outcome = 0;
    Ending ending = rules.Result(point, outcome);
    if (ending == Ending::kNotYet) {
      int64_t best = INT64_MIN;
      uint64_t last = array.bias();
      const bool has_run = rules.Moves(point, targets.index, [&](const ArrayMove& move) {
        last = targets.CodeOf(move);
        if (last <= kNeverKnown) [[unlikely]] {
          return false;
        }
        auto value = static_cast<int64_t>(last - array.bias());
        if constexpr (kDistances) value -= (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
        value = move.goes_again ? move.points + value : move.points - value;
        best = value > best ? value : best;
        return true;
      });
      if (!has_run) return kNeverKnown;
      if (last <= kNeverKnown) return last;
      if (best != INT64_MIN) return Encode(array, best);
      ending = rules.Stuck(point, outcome);
    }
    if (ending != Ending::kOver) return kNeverKnown;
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

// A code is the Grundy value plus CodeArray::bias, so one bit says of several whether all are
// known.
struct FillGrundyJob : FillJob {
  template <typename Rules>
  void Run(Rules& rules) {
    Fill(rules,
         [&](Targets& targets, const Point& point) { return CodeOf(rules, targets, point); });
  }

 private:
  // A point may have thousands of moves, of which a few lead to the points that other threads are
  // at. Those few are looked at again after the rest, if they leave at most two parts.
  struct Parts {
    uint64_t count;
    uint64_t last;  // Places in the array.
    uint64_t before_last;
  };
  static constexpr size_t kMostLateMoves = 32;

  template <typename Rules>
  uint64_t CodeOf(Rules& rules, Targets& targets, const Point& point) {
    const CodeArray& array = targets.array;
    const uint64_t known = array.bias();
    uint32_t* const marks = reached;
    const uint32_t mark = ++attempt;
    std::array<Parts, kMostLateMoves> late;  // NOLINT(*-member-init): as far as it is used.
    size_t late_count = 0;
    Parts parts = {};
    uint64_t total = 0;
    uint64_t all = known;
    uint64_t failure = known;
    const bool has_run = rules.Moves(point, targets.index, [&](const ArrayMove& move) {
      if (move.target != nullptr) {
        if (!targets.Locate(move)) [[unlikely]] {
          failure = kNeverKnown;
          return false;
        }
        parts = {parts.count + 1, targets.last, parts.last};
        total ^= array[targets.last];
        all &= array[targets.last];
        if (rules.splits()) return true;
      }
      if (__builtin_expect(all != 0 ? 1 : 0, 1) != 0) {
        marks[total & (known - 1)] = mark;
      } else if (parts.count <= 2 && late_count < kMostLateMoves) {
        late[late_count++] = parts;
      } else {
        failure = kNotYetKnown;
        return false;
      }
      parts = {};
      total = 0;
      all = known;
      return true;
    });
    if (!has_run) return kNeverKnown;
    if (failure != known) return failure;
    for (size_t i = 0; i < late_count; ++i) {
      const uint64_t a = array[late[i].last];
      const uint64_t b = late[i].count == 2 ? array[late[i].before_last] : known;
      if ((a & b & known) == 0) return a < b ? a : b;
      marks[a ^ b] = mark;
    }
    for (uint64_t value = 0; value < reached_count; ++value) {
      if (marks[value] != mark) return value + known;
    }
    has_overflowed = true;
    return kNeverKnown;
  }
};

}  // namespace zermelo
