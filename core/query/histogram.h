#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "core/base/integer.h"
#include "core/game/definition.h"

namespace zermelo {

// Counts the cells or positions that have each value of --by, and adds up --sum over them.
struct Histogram {
  static constexpr size_t kMostGroups = 10'000;
  static constexpr size_t kMostValueBytes = 200;

  struct Group {
    std::string
        value;  // As Python's str() writes it. Of equal values, such as 1 and True, the least.
    uint64_t count = 0;
    Integer sum;
  };

  // Both throw Error past those limits.
  void Add(const Datum& value, const Integer& addend, uint64_t count = 1);
  void Merge(const Histogram& more);

  // By bytes that sort as the values do: numbers by size, and sequences item by item.
  std::map<std::string, Group> groups;
};

}  // namespace zermelo
