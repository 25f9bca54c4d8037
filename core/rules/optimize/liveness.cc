#include "core/rules/optimize/liveness.h"

#include <algorithm>
#include <span>

#include "core/rules/ir/operands.h"

namespace zermelo::rules {

Liveness::Liveness(const Function& function, const std::vector<bool>& is_optional)
    : words_(function.frame.size() / 64 + 1), bits_((function.code.size() + 1) * words_) {
  const auto row = [&](size_t at) { return std::span(bits_).subspan(at * words_, words_); };
  const auto bit = [](Register reg) { return uint64_t{1} << reg % 64; };
  std::vector<uint64_t> live(words_);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t at = function.code.size(); at-- > 0;) {
      const Instruction& in = function.code[at];
      std::ranges::fill(live, 0);
      if (FallsThrough(in.op)) std::ranges::copy(row(at + 1), live.begin());
      const bool is_idle = !is_optional.empty() && is_optional[at] && !IsLiveBefore(at + 1, in.a);
      if (HasResult(in.op)) live[in.a / 64] &= ~bit(in.a);
      for (size_t i = 0; HasTarget(in.op) && i < words_; ++i) live[i] |= row(in.e)[i];
      if (!is_idle) {
        for (const Register input : InputsOf(function, in)) live[input / 64] |= bit(input);
      }
      if (std::ranges::equal(live, row(at))) continue;
      std::ranges::copy(live, row(at).begin());
      has_changed = true;
    }
  }
}

}  // namespace zermelo::rules
