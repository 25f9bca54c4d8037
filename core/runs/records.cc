// A radix sort that takes its digits only from the bits in which the keys differ. Those of a game
// share many. It splits by the highest digit until a part fits in the cache and has few digits
// left, and then sorts that from its lowest digit up, which needs no branches.

#include "core/runs/records.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

namespace zermelo {
namespace {

template <size_t kWidth>
class RadixSort {
 public:
  RadixSort(const RecordFormat& format, Budget& budget)
      : width_(format.width()), payload_words_(format.payload_words), budget_(budget) {}

  // Leaves the result at `to` if it `moves`, and otherwise where it was.
  void Sort(uint64_t* from, uint64_t* to, size_t count, bool moves) const {
    if (count <= kMostForInsertion) {
      InsertInto(from, to, count);
      if (!moves) std::copy_n(to, count * width(), from);
      return;
    }
    const size_t digit_bits = std::clamp<size_t>(std::bit_width(count) - 2, 4, kMostDigitBits);
    const Digits digits = FindDigits(from, count, digit_bits);
    if (!digits.empty() && (digits.size() > kMostPasses || count * width() > kCachedWords)) {
      Split(from, to, count, moves, digits[0]);
      return;
    }
    Counts ends;  // NOLINT(*-member-init): Distribute sets what is used.
    for (size_t i = digits.size(); i-- > 0; moves = !moves) {
      Distribute(from, to, count, digits[i], ends);
      std::swap(from, to);
    }
    if (moves) std::copy_n(from, count * width(), to);
  }

 private:
  static constexpr size_t kMostForInsertion = 12;
  static constexpr size_t kMostDigitBits = 11;
  static constexpr size_t kMostPasses = 5;
  static constexpr size_t kCachedWords = size_t{1} << 15;

  struct Digit {
    size_t Of(const uint64_t* record) const {
      uint32_t bits = 0;
      std::memcpy(&bits, reinterpret_cast<const char*>(record) + byte, sizeof(bits));
      return bits >> shift & mask;
    }

    size_t byte;
    uint32_t shift;
    uint32_t mask;
  };
  using Digits = absl::InlinedVector<Digit, kMostPasses + 1>;
  using Counts = std::array<size_t, size_t{1} << kMostDigitBits>;

  size_t width() const { return kWidth != 0 ? kWidth : width_; }

  void Copy(const uint64_t* from, uint64_t* to) const { std::memcpy(to, from, 8 * width()); }

  bool IsLess(const uint64_t* a, const uint64_t* b) const {
    size_t word = width() - 1;
    while (word > payload_words_ && a[word] == b[word]) --word;
    return a[word] < b[word];
  }

  void InsertInto(const uint64_t* from, uint64_t* to, size_t count) const {
    for (size_t i = 0; i < count; ++i, from += width()) {
      uint64_t* place = to + i * width();
      for (; place != to && IsLess(from, place - width()); place -= width()) {
        Copy(place - width(), place);
      }
      Copy(from, place);
    }
  }

  // From the highest down. It stops once there are more than kMostPasses.
  Digits FindDigits(const uint64_t* records, size_t count, size_t digit_bits) const {
    Digits digits;
    size_t covered = 64 * width();  // The digits hold all the varying bits from this one up.
    for (size_t word = width(); word-- > payload_words_;) {
      uint64_t varying = 0;
      for (size_t i = 0; i < count; ++i) varying |= records[i * width() + word] ^ records[word];
      while (covered > 64 * word) {
        if (covered < 64 * word + 64) varying &= (uint64_t{1} << covered % 64) - 1;
        if (varying == 0) break;
        const size_t end = 64 * word + std::bit_width(varying);
        covered = end - std::min(digit_bits, end - 64 * payload_words_);
        const size_t byte = std::min(covered / 8, 8 * width() - 4);
        digits.push_back(
            {byte, static_cast<uint32_t>(covered - 8 * byte), (1U << (end - covered)) - 1});
        if (digits.size() > kMostPasses || count * width() > kCachedWords) return digits;
      }
    }
    return digits;
  }

  // A stable counting sort. It sets where each value of the digit ends.
  void Distribute(const uint64_t* from, uint64_t* to, size_t count, Digit digit,
                  Counts& ends) const {
    const uint64_t* const end = from + count * width();
    std::fill_n(ends.begin(), digit.mask + 1, 0);
    for (const uint64_t* record = from; record != end; record += width()) ++ends[digit.Of(record)];
    for (size_t value = 0, start = 0; value <= digit.mask; ++value) {
      start += std::exchange(ends[value], start);
    }
    for (const uint64_t* record = from; record != end; record += width()) {
      Copy(record, to + ends[digit.Of(record)]++ * width());
    }
  }

  void Split(uint64_t* from, uint64_t* to, size_t count, bool moves, Digit digit) const {
    budget_.Poll();
    Counts ends;  // NOLINT(*-member-init): Distribute sets what is used.
    Distribute(from, to, count, digit, ends);
    for (size_t value = 0, start = 0; value <= digit.mask; start = ends[value++]) {
      if (ends[value] == start) continue;
      Sort(to + start * width(), from + start * width(), ends[value] - start, !moves);
    }
  }

  size_t width_;
  size_t payload_words_;
  Budget& budget_;
};

// Gives how many words are left. REQUIRES: there are some.
template <size_t kWidth>
size_t CombineNeighbours(const RecordFormat& format, std::span<uint64_t> records) {
  const size_t width = kWidth != 0 ? kWidth : format.width();
  const size_t payload_words = format.payload_words;
  const bool combines = format.combine != nullptr;
  uint64_t* last = records.data();
  for (size_t at = width; at < records.size(); at += width) {
    const uint64_t* record = &records[at];
    uint64_t difference = 0;
    for (size_t word = 0; word < width; ++word) {
      difference |= word >= payload_words ? record[word] ^ last[word] : 0;
    }
    if (combines && difference == 0) format.combine(last, record);
    std::memmove(last + width, record, 8 * width);  // Spares a branch.
    last += difference != 0 ? width : 0;
  }
  return last + width - records.data();
}

}  // namespace

size_t RecordFormat::CountBelow(const uint64_t* records, size_t count, const uint64_t* bound,
                                bool or_equal) const {
  size_t below = 0;
  while (below < count) {
    const size_t middle = (below + count) / 2;
    const std::strong_ordering order = Compare(records + middle * width(), bound);
    if (or_equal ? std::is_lteq(order) : std::is_lt(order)) {
      below = middle + 1;
    } else {
      count = middle;
    }
  }
  return below;
}

void SortRecords(const RecordFormat& format, std::span<uint64_t> records,
                 Array<uint64_t>& scratch) {
  scratch.Resize(records.size());
  WithWidth(format.width(), [&](auto width) {
    RadixSort<width>(format, scratch.budget())
        .Sort(records.data(), scratch.begin(), records.size() / format.width(), /*moves=*/false);
  });
}

void SortAndCombine(const RecordFormat& format, Array<uint64_t>& records,
                    Array<uint64_t>& scratch) {
  if (records.empty()) return;
  SortRecords(format, records, scratch);
  WithWidth(format.width(),
            [&](auto width) { records.Truncate(CombineNeighbours<width>(format, records)); });
}

}  // namespace zermelo
