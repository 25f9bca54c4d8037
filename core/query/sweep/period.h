#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace zermelo {

// Looks for a repeat at the end of a sequence of values.
class PeriodFinder {
 public:
  // Past either of these it lets go of the values, and finds nothing.
  static constexpr size_t kMostValues = 1'000'000;
  static constexpr size_t kMostDistinctBytes = size_t{16} << 20;

  struct Period {
    size_t length = 0;
    size_t start = 0;  // The index from which the values repeat.

    bool operator==(const Period&) const = default;
  };

  void Add(const std::string& value);
  bool overflowed() const { return overflowed_; }

  // The repeat with the least length + start, among those that fill at least half of the values and
  // run at least three times. Linear in the values.
  std::optional<Period> Find() const;

 private:
  absl::flat_hash_map<std::string, uint32_t> ids_;
  std::vector<uint32_t> values_;
  size_t distinct_bytes_ = 0;
  bool overflowed_ = false;
};

}  // namespace zermelo
