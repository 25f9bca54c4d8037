#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/rules/ir/program.h"

namespace zermelo::rules {

// Whether a pass can afford something for each instruction and register, as Liveness takes. Such
// memory is not charged to a budget.
inline bool IsSmallEnoughToAnalyse(const Function& function) {
  constexpr size_t kMostCells = 1'000'000;
  return function.code.size() * function.frame.size() <= kMostCells;
}

// Which registers may be read, from each instruction on, before they are set again. It does not
// follow exceptions to their handlers. It takes a bit for each instruction and register.
class Liveness {
 public:
  // An instruction that `is_optional` reads nothing unless its result is live.
  explicit Liveness(const Function& function, const std::vector<bool>& is_optional = {});

  bool IsLiveBefore(size_t instruction, Register reg) const {
    return (bits_[instruction * words_ + reg / 64] >> reg % 64 & 1) != 0;
  }

 private:
  size_t words_;  // For each instruction.
  std::vector<uint64_t> bits_;
};

}  // namespace zermelo::rules
