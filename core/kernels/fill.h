// Fills an array of values in the order of its indexes, as a programmer would. A point's value
// comes from those of its moves' targets, which must have lower indexes. Where one has not, or the
// rules fail, or a target's value is never known, neither is the point's. So only true values are
// stored, and each rests on values before it.
//
// Other threads fill earlier parts meanwhile. A point that needs one of theirs is put off.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/array_kernel.h"
#include "core/kernels/fill_targets.h"
#include "core/kernels/win_stretches.h"

namespace zermelo {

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

  // For who wins, where the order of the moves changes only the time.
  bool goes_backwards = false;
  WinStretches stretches;

  // For Grundy values: the last attempt in which a move reached each value. Their count is a power
  // of two.
  uint32_t* reached = nullptr;
  uint64_t reached_count = 0;
  uint32_t attempt = 0;
  // Null, or for codes of 2 bytes, marks the values of rising[i] and falling[-i] together, from
  // i = 0 on. It may stop early, and does before a code that is no value. Gives how many it did.
  uint64_t (*mark_splits)(const uint16_t* rising, const uint16_t* falling, uint64_t count,
                          uint32_t* reached, uint32_t attempt) = nullptr;

 protected:
  // `code_of(targets, point)` works a point out.
  template <typename Rules, typename CodeOf>
  void Fill(Rules& rules, CodeOf code_of) {
    const ArrayForm& form = rules.form();
    FillTargets<Rules> targets = {codes, left_out};
    const CodeArray array = targets.array();
    const uint64_t turns = form.box.axes[kTurnAxis].size;
    Axis inner = rules.numbers().box.axes[form.inner];
    inner.is_reversed = form.box.axes[form.inner].is_reversed;
    const uint64_t stop = end;
    const bool skips_known = is_repeated;
    Point point;  // NOLINT(*-member-init): Decode sets all that is used.
    for (uint64_t next = at; next < stop;) {
      rules.Decode(next, point);
      const uint64_t row = next - inner.DigitOf(point[form.inner]) * turns - point[kTurnAxis];
      const uint64_t shift = form.is_compact != 0 ? left_out[targets.RowOf(row)] : 0;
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

}  // namespace zermelo
