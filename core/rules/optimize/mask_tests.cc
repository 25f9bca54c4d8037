#include "core/rules/optimize/mask_tests.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "core/rules/ir/operands.h"
#include "core/rules/optimize/dead_code.h"

namespace zermelo::rules {
namespace {

// So many bits of a list are tested at once, which leaves the mask an immediate.
constexpr size_t kMostMaskBits = 62;

// A test that some items, which are among those that one kPackedItems gives, have certain values.
struct MaskTest {
  Register field = 0;
  size_t first = 0;               // Of the items that are read.
  std::optional<Register> value;  // That they all must have. If none, `pattern` says.
  uint64_t ones = 0;              // The lowest bit of each that is tested.
  uint64_t pattern = 0;
  uint32_t if_so = 0, if_not = 0;  // Instructions, of which one is `follows`.
  uint32_t follows = 0;
};

class TestMerger {
 public:
  TestMerger(Function& function, const Assumptions& assumptions)
      : function_(function),
        lists_(assumptions.lists),
        code_(std::exchange(function.code, {})),
        writers_(function.frame.size()),
        is_target_(code_.size()) {
    for (const Instruction& in : code_) {
      if (HasResult(in.op)) writers_[in.a].push_back(&in);
      if (HasTarget(in.op)) is_target_[in.e] = true;
    }
  }

  void Run() {
    const std::vector<Place> places = std::exchange(function_.places, {});
    std::vector<uint32_t> new_index(code_.size());
    std::optional<MaskTest> waiting;  // For the test that it is merged with.
    for (uint32_t at = 0; at < code_.size(); ++at) {
      new_index[at] = static_cast<uint32_t>(function_.code.size());
      std::optional<MaskTest> test = TestAt(at);
      if (test && waiting) test = Merged(*std::exchange(waiting, {}), *test);
      if (!test) {
        function_.code.push_back(code_[at]);
      } else if (MergesWithNext(*test, at)) {
        waiting = test;
      } else {
        Write(*test);
      }
      function_.places.resize(function_.code.size(), places[at]);
    }
    for (Instruction& in : function_.code) {
      if (HasTarget(in.op)) in.e = new_index[in.e];
    }
    RemoveUnreadItems();
  }

 private:
  std::optional<Word> ConstantIn(Register reg) const {
    if (reg < function_.arguments || (reg < writers_.size() && !writers_[reg].empty())) return {};
    return function_.frame[reg];
  }

  // Whether it reads an item that is sure to be there.
  bool IsSafeItem(const Instruction& in) const {
    if (in.op != Op::kItem || in.b >= lists_.size() || !lists_[in.b]) return false;
    const Word index = ConstantIn(in.c).value_or(kNone);
    return IsImmediate(index) && index / 2 < lists_[in.b]->length.value_or(0);
  }

  const Instruction* PackedItemIn(Register reg) const {
    if (writers_[reg].size() != 1) return nullptr;
    const Instruction* item = writers_[reg][0];
    if (!IsSafeItem(*item)) return nullptr;
    const size_t bits = lists_[item->b]->item_bits;
    return bits > 0 && 2 * bits <= kMostMaskBits ? item : nullptr;
  }

  std::optional<MaskTest> TestAt(uint32_t at) const {
    Instruction in = code_[at];
    if (in.op < Op::kJumpIfEqual || in.op > Op::kJumpIfFalse) return std::nullopt;
    const bool compares = in.op <= Op::kJumpIfUnequal;
    if (compares && PackedItemIn(in.b) == nullptr) std::swap(in.b, in.c);
    const Instruction* item = PackedItemIn(in.b);
    if (item == nullptr) return std::nullopt;
    const ListField& list = *lists_[item->b];
    const size_t index = SmallValue(function_.frame[item->c]);
    const size_t offset = index % (kMostMaskBits / list.item_bits);
    MaskTest test = {.field = item->b,
                     .first = index - offset,
                     .ones = uint64_t{1} << offset * list.item_bits,
                     .if_so = at + 1,
                     .if_not = in.e,
                     .follows = at + 1};
    if (in.op == Op::kJumpIfEqual || in.op == Op::kJumpIfFalse) std::swap(test.if_so, test.if_not);
    const std::optional<Word> wanted = compares ? ConstantIn(in.c) : Small(0);
    if (!wanted) {
      test.value = in.c;
      return function_.kinds[in.c] == Kind::kInt ? std::optional(test) : std::nullopt;
    }
    if (!IsImmediate(*wanted) && !HasTag(*wanted, Tag::kBool)) return std::nullopt;
    const uint64_t number = IsImmediate(*wanted) ? SmallValue(*wanted) : NumberOf(*wanted);
    const uint64_t bits = list.codes.empty()
                              ? number - list.least
                              : std::ranges::find(list.codes, *wanted) - list.codes.begin();
    test.pattern = bits * test.ones;
    return bits >> list.item_bits == 0 ? std::optional(test) : std::nullopt;
  }

  // One test for `test` and then `next`, to which it leads.
  std::optional<MaskTest> Merged(MaskTest test, MaskTest next) const {
    const bool are_alike = test.field == next.field && test.first == next.first &&
                           test.value == next.value && (test.ones & next.ones) == 0;
    if (!are_alike) return std::nullopt;
    // One bit that is not 0 is 1.
    const auto turn_round = [&](MaskTest& one) {
      if (one.value || lists_[one.field]->item_bits != 1 || !std::has_single_bit(one.ones)) return;
      one.pattern ^= one.ones;
      std::swap(one.if_so, one.if_not);
    };
    if (test.if_so != test.follows) turn_round(test);
    if (next.if_not != test.if_not) turn_round(next);
    if (test.if_so != test.follows || next.if_not != test.if_not) return std::nullopt;
    next.ones |= test.ones;
    next.pattern |= test.pattern;
    return next;
  }

  bool MergesWithNext(const MaskTest& test, uint32_t at) const {
    for (++at; !is_target_[at]; ++at) {
      if (const std::optional<MaskTest> next = TestAt(at)) return Merged(test, *next).has_value();
      if (!IsSafeItem(code_[at])) break;
    }
    return false;
  }

  Register Add(Op op, uint32_t b, uint32_t c, uint32_t d = 0) {
    const Register result = function_.AddRegister(Kind::kInt);
    function_.code.push_back({.op = op, .a = result, .b = b, .c = c, .d = d});
    return result;
  }

  // A value that is out of range makes a pattern that is negative or more than the mask.
  void Write(const MaskTest& test) {
    const ListField& list = *lists_[test.field];
    const auto constant = [&](uint64_t number) {
      return function_.AddRegister(Kind::kInt, number << 1);
    };
    const size_t count = std::min(kMostMaskBits / list.item_bits, *list.length - test.first);
    const Register all = Add(Op::kPackedItems, test.field, static_cast<uint32_t>(test.first),
                             static_cast<uint32_t>(count));
    const uint64_t mask = (test.ones << list.item_bits) - test.ones;
    Instruction jump = {.op = test.if_so == test.follows ? Op::kJumpIfUnequal : Op::kJumpIfEqual,
                        .b = Add(Op::kAnd, all, constant(mask)),
                        .c = constant(test.pattern),
                        .e = test.if_so == test.follows ? test.if_not : test.if_so};
    if (test.value) {
      jump.c =
          list.least == 0 ? *test.value : Add(Op::kSubtract, *test.value, constant(list.least));
      if (!list.codes.empty()) jump.c = Add(Op::kPackedRank, *test.value, test.field);
      jump.c = Add(Op::kMultiply, jump.c, constant(test.ones));
    }
    function_.code.push_back(jump);
  }

  void RemoveUnreadItems() {
    std::vector<bool> is_read(function_.frame.size());
    for (const Instruction& in : function_.code) {
      for (const Register input : InputsOf(function_, in)) is_read[input] = true;
    }
    std::vector<bool> goes;
    goes.reserve(function_.code.size());
    for (const Instruction& in : function_.code) goes.push_back(IsSafeItem(in) && !is_read[in.a]);
    RemoveInstructions(function_, goes);
  }

  Function& function_;
  const std::vector<std::optional<ListField>>& lists_;
  const std::vector<Instruction> code_;
  std::vector<std::vector<const Instruction*>> writers_;
  std::vector<bool> is_target_;
};

}  // namespace

void MergeTestsOfItems(Function& function, const Assumptions& assumptions) {
  if (!assumptions.lists.empty()) TestMerger(function, assumptions).Run();
}

}  // namespace zermelo::rules
