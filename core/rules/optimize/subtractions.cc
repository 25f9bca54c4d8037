#include "core/rules/optimize/subtractions.h"

#include <algorithm>
#include <vector>

#include "core/rules/optimize/liveness.h"
#include "core/rules/optimize/specialize.h"

namespace zermelo::rules {
namespace {

constexpr int64_t kFarthestTraced = int64_t{1} << 60;
constexpr size_t kMostTracedSteps = 50'000;

class SubtractionTrace {
 public:
  explicit SubtractionTrace(int64_t n) : n_(n) {}

  // Gives what the function returns, unless that depends on n or cannot be followed.
  std::optional<Word> Run(const Function& function) {
    registers_.clear();
    for (const Word word : function.frame) registers_.push_back({word});
    registers_[0] = {Small(n_), true};
    registers_[1] = {Small(0)};
    next_ = 0;
    for (size_t steps = 0; steps < kMostTracedSteps; ++steps) {
      const Instruction& in = function.code[next_++];
      if (in.op == Op::kReturn && !registers_[in.b].has_n) return registers_[in.b].word;
      if (!Step(function, in)) break;
    }
    return std::nullopt;
  }

  Subtractions& found() { return found_; }

 private:
  struct Traced {
    Word word;           // At this n.
    bool has_n = false;  // It rises with n, one for one.
  };

  static bool IsNumber(const Traced& value) {
    return IsImmediate(value.word) && SmallValue(value.word) > -kFarthestTraced &&
           SmallValue(value.word) < kFarthestTraced;
  }

  bool Step(const Function& function, const Instruction& in) {
    switch (in.op) {
      case Op::kCopy:
        registers_[in.a] = registers_[in.b];
        return true;
      case Op::kAdd:
      case Op::kSubtract:
        return Add(in, in.op == Op::kAdd ? 1 : -1);
      case Op::kJump:
      case Op::kLoop:
        next_ = in.e;
        return true;
      case Op::kJumpIfLess:
      case Op::kJumpIfAtMost:
      case Op::kJumpIfEqual:
      case Op::kJumpIfUnequal:
        return Branch(in, registers_[in.b], registers_[in.c]);
      case Op::kJumpIfTrue:
      case Op::kJumpIfFalse: {
        const Traced& value = registers_[in.b];
        const bool is_bool = HasTag(value.word, Tag::kBool);
        return Branch(in, is_bool ? Traced{Small(value.word == kTrue ? 1 : 0)} : value, {Small(0)});
      }
      case Op::kNext:
        return Next(in);
      case Op::kFailIfSame:
        return !IsImmediate(registers_[in.c].word) &&
               registers_[in.b].word != registers_[in.c].word;
      case Op::kMove:
        return Move(std::span(function.lists).subspan(in.c, in.d));
      default:
        return false;
    }
  }

  bool Add(const Instruction& in, int sign) {
    const Traced b = registers_[in.b];
    const Traced c = registers_[in.c];
    const int slope = (b.has_n ? 1 : 0) + (c.has_n ? sign : 0);
    if (!IsNumber(b) || !IsNumber(c) || (slope != 0 && slope != 1)) return false;
    registers_[in.a] = {Small(SmallValue(b.word) + sign * SmallValue(c.word)), slope == 1};
    return true;
  }

  bool Branch(const Instruction& in, const Traced& b, const Traced& c) {
    if (!IsNumber(b) || !IsNumber(c)) return false;
    const int64_t gap = SmallValue(b.word) - SmallValue(c.word);
    if (b.has_n != c.has_n) {
      const int64_t equal_at = b.has_n ? n_ - gap : n_ + gap;
      if (equal_at <= n_) found_.low = std::max(found_.low, equal_at + 1);
      if (equal_at >= n_) found_.high = std::min(found_.high, equal_at - 1);
    }
    bool jumps = (gap == 0) == (in.op == Op::kJumpIfEqual || in.op == Op::kJumpIfFalse);
    if (in.op == Op::kJumpIfLess) jumps = gap < 0;
    if (in.op == Op::kJumpIfAtMost) jumps = gap <= 0;
    if (jumps) next_ = in.e;
    return true;
  }

  bool Next(const Instruction& in) {
    if (!IsListOrTuple(registers_[in.b].word)) return false;
    const std::span<const Word> items = ItemsOf(registers_[in.b].word);
    const int64_t index = SmallValue(registers_[in.c].word);
    if (index >= std::ssize(items)) {
      next_ = in.e;
      return true;
    }
    registers_[in.a] = {items[index]};
    registers_[in.c] = {Small(index + 1)};
    return true;
  }

  // The points, whether to go again, and the field.
  bool Move(std::span<const Register> operands) {
    const Traced& target = registers_[operands[2]];
    found_.takes.push_back(n_ - SmallValue(target.word));
    return registers_[operands[1]].word == kFalse && target.has_n && found_.takes.back() > 0;
  }

  int64_t n_;
  std::vector<Traced> registers_;
  size_t next_ = 0;
  Subtractions found_ = {-kFarthestTraced, kFarthestTraced};
};

}  // namespace

std::optional<Subtractions> ProveSubtractions(const Program& program, std::span<const Word> globals,
                                              int64_t n) {
  const Traits& traits = program.traits;
  if (traits.scored || traits.splits || traits.turn_matters) return std::nullopt;
  SubtractionTrace trace(n);
  const auto run = [&](uint32_t index) -> std::optional<Word> {
    const Function& function = program.functions[index];
    if (!IsSmallEnoughToAnalyse(function)) return std::nullopt;
    return trace.Run(Specialize(function, {.globals = globals}));
  };
  if ((program.result && run(*program.result) != kNone) || !run(program.moves)) return std::nullopt;
  Subtractions& found = trace.found();
  if (found.takes.empty() || n < found.low || n > found.high) return std::nullopt;
  return std::move(found);
}

}  // namespace zermelo::rules
