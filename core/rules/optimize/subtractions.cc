#include "core/rules/optimize/subtractions.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/rules/optimize/liveness.h"
#include "core/rules/optimize/specialize.h"

namespace zermelo::rules {
namespace {

constexpr int64_t kFarthestTraced = int64_t{1} << 60;
constexpr size_t kMostTracedSteps = 1'000'000;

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

  [[gnu::always_inline]] bool Step(const Function& function, const Instruction& in) {
    switch (in.op) {
      case Op::kCopy:
        registers_[in.a] = registers_[in.b];
        return true;
      case Op::kAdd:
      case Op::kSubtract:
        return Add(in, in.op == Op::kAdd ? 1 : -1);
      case Op::kMultiply:
      case Op::kDivide:
      case Op::kModulo:
      case Op::kShiftLeft:
        return Compute(in);
      case Op::kItem:
      case Op::kLength:
        return ReadTable(in);
      case Op::kRoutine:
        return in.routine == Routine::kIsqrt && Root(in);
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

  // Only for naturals that do not depend on n.
  bool Compute(const Instruction& in) {
    const Traced b = registers_[in.b];
    const Traced c = registers_[in.c];
    if (b.has_n || c.has_n || !IsNumber(b) || !IsNumber(c) || Signed(b.word | c.word) < 0)
      return false;
    const int64_t left = SmallValue(b.word);
    const int64_t right = SmallValue(c.word);
    __int128_t result = kFarthestTraced;
    if (in.op == Op::kMultiply) result = __int128_t{left} * right;
    if (in.op == Op::kShiftLeft && right < 64) result = __int128_t{left} << right;
    if (in.op == Op::kDivide && right > 0) result = left / right;
    if (in.op == Op::kModulo && right > 0) result = left % right;
    if (result >= kFarthestTraced) return false;
    registers_[in.a] = {Small(static_cast<int64_t>(result))};
    return true;
  }

  bool ReadTable(const Instruction& in) {
    if (!IsListOrTuple(registers_[in.b].word)) return false;
    const std::span<const Word> items = ItemsOf(registers_[in.b].word);
    if (in.op == Op::kLength) {
      registers_[in.a] = {Small(std::ssize(items))};
      return true;
    }
    const Traced index = registers_[in.c];
    if (index.has_n || !IsImmediate(index.word) || index.word / 2 >= items.size()) return false;
    registers_[in.a] = {items[index.word / 2]};
    return true;
  }

  bool Root(const Instruction& in) {
    constexpr int64_t kMostExactSquare = int64_t{1} << 52;
    const Traced b = registers_[in.b];
    const int64_t square = SmallValue(b.word);
    if (!IsNumber(b) || square < 0 || square >= kMostExactSquare) return false;
    const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(square)));
    if (b.has_n) Narrow(root * root - square, (root + 1) * (root + 1) - 1 - square);
    registers_[in.a] = {Small(root)};
    return true;
  }

  // To what is at most these distances from n.
  void Narrow(int64_t down, int64_t up) {
    found_.low = std::max(found_.low, n_ + down);
    found_.high = std::min(found_.high, n_ + up);
  }

  [[gnu::always_inline]] bool Branch(const Instruction& in, const Traced& b, const Traced& c) {
    constexpr int64_t kNoLimit = 2 * kFarthestTraced;
    if (!IsNumber(b) || !IsNumber(c)) return false;
    const int64_t gap =
        SmallValue(b.word) - SmallValue(c.word) - (in.op == Op::kJumpIfAtMost ? 1 : 0);
    const bool is_order = in.op == Op::kJumpIfLess || in.op == Op::kJumpIfAtMost;
    if (b.has_n != c.has_n) {
      // How far the gap may fall and rise.
      const int64_t least = is_order || gap == 0 ? 0 : 1;
      const int64_t fall = gap < 0 ? kNoLimit : gap - least;
      int64_t rise = is_order || gap > 0 ? kNoLimit : 0;
      if (gap < 0) rise = -1 - gap;
      b.has_n ? Narrow(-fall, rise) : Narrow(-rise, fall);
    }
    const bool jumps =
        is_order ? gap < 0 : (gap == 0) == (in.op == Op::kJumpIfEqual || in.op == Op::kJumpIfFalse);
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

SubtractionProver::SubtractionProver(const Program& program, std::span<const Word> globals) {
  const Traits& traits = program.traits;
  const auto is_small = [&](uint32_t index) {
    return IsSmallEnoughToAnalyse(program.functions[index]);
  };
  if (traits.scored || traits.splits || traits.turn_matters || !is_small(program.moves) ||
      !is_small(program.result.value_or(program.moves))) {
    return;
  }
  const Assumptions assumptions = {.globals = globals};
  if (program.result) result_ = Specialize(program.functions[*program.result], assumptions);
  moves_ = Specialize(program.functions[program.moves], assumptions);
}

std::optional<Subtractions> SubtractionProver::Around(int64_t n) const {
  SubtractionTrace trace(n);
  if (!moves_ || (result_ && trace.Run(*result_) != kNone) || !trace.Run(*moves_))
    return std::nullopt;
  Subtractions& found = trace.found();
  if (found.takes.empty() || n < found.low || n > found.high) return std::nullopt;
  return std::move(found);
}

}  // namespace zermelo::rules
