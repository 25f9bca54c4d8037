#include "core/rules/ir/print.h"

#include <fmt/core.h>
#include <gmpxx.h>

#include <array>
#include <bit>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "core/rules/ir/operands.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

constexpr auto kOpNames = std::to_array<std::string_view>({"copy",
                                                           "add",
                                                           "subtract",
                                                           "multiply",
                                                           "divide",
                                                           "modulo",
                                                           "and",
                                                           "or",
                                                           "xor",
                                                           "shift_left",
                                                           "shift_right",
                                                           "jump",
                                                           "loop",
                                                           "jump_if_less",
                                                           "jump_if_at_most",
                                                           "jump_if_equal",
                                                           "jump_if_unequal",
                                                           "jump_if_true",
                                                           "jump_if_false",
                                                           "next",
                                                           "item",
                                                           "member",
                                                           "length",
                                                           "packed_items",
                                                           "packed_rank",
                                                           "new_object",
                                                           "routine",
                                                           "global",
                                                           "set_global",
                                                           "fail_if_same",
                                                           "fail",
                                                           "call",
                                                           "closure",
                                                           "call_value",
                                                           "return",
                                                           "start",
                                                           "resume",
                                                           "yield",
                                                           "input",
                                                           "need_game",
                                                           "declare",
                                                           "part",
                                                           "move",
                                                           "progression"});
static_assert(kOpNames.size() == static_cast<size_t>(Op::kProgression) + 1);

std::string RoutineName(Routine routine) { return kRoutineNames[static_cast<size_t>(routine)]; }

std::string PrintConstant(Word word) {
  if (word == kNone) return "None";
  if (word == kUnset) return "unset";
  if (HasTag(word, Tag::kBool)) return word == kTrue ? "True" : "False";
  if (HasTag(word, Tag::kOutcome)) return std::string(kOutcomeNames.at(NumberOf(word)));
  if (IsImmediate(word)) return std::to_string(SmallValue(word));
  if (IsSmallSet(word)) return fmt::format("set({:#b})", word >> 2);
  if (!IsObject(word)) return fmt::format("tagged({:#x})", word);
  if (Is(word, Object::Kind::kFloat))
    return fmt::format("{}", std::bit_cast<double>(ItemsOf(word)[0]));
  const std::span<const Word> items = ItemsOf(word);
  if (ObjectOf(word).kind == Object::Kind::kBigInt) {
    mpz_class number;
    mpz_import(number.get_mpz_t(), items.size(), -1, sizeof(Word), 0, 0, items.data());
    return number.get_str();
  }
  if (!IsText(word)) return fmt::format("object({})", items.size());
  std::string text;
  for (const Word code : items) AppendUtf8(static_cast<char32_t>(SmallValue(code)), text);
  return '"' + absl::Utf8SafeCEscape(text) + '"';
}

// The part of an instruction that is neither a register nor a target, or "".
std::string PrintImmediate(const Instruction& in) {
  switch (in.op) {
    case Op::kRoutine:
      return RoutineName(in.routine);
    case Op::kNewObject:
      if (in.b == ObjectForm(Object::Kind::kList)) return "list";
      return in.b == ObjectForm(Object::Kind::kTuple) ? "tuple" : "record";
    case Op::kPackedItems:
      return fmt::format("{}, {}, {}", in.b, in.c, in.d);
    case Op::kPackedRank:
    case Op::kMember:
    case Op::kFail:
      return std::to_string(in.c);
    case Op::kGlobal:
    case Op::kSetGlobal:
    case Op::kCall:
    case Op::kClosure:
    case Op::kStart:
    case Op::kInput:
      return std::to_string(in.b);
    default:
      return "";
  }
}

std::string RoleOf(const Program& program, uint32_t function) {
  if (function == program.top_level) return " (top level)";
  const auto roles = std::to_array<std::pair<std::optional<uint32_t>, std::string_view>>(
      {{program.moves, "moves"},
       {program.result, "result"},
       {program.stuck, "stuck"},
       {program.show, "show"},
       {program.canonical, "canonical"},
       {program.formula, "formula"}});
  for (const auto& [index, role] : roles) {
    if (index == function) return fmt::format(" ({})", role);
  }
  return "";
}

}  // namespace

std::string Print(const Program& program) {
  std::string text;
  for (uint32_t i = 0; i < program.functions.size(); ++i) {
    text += fmt::format("function {}{}\n{}", i, RoleOf(program, i), Print(program.functions[i]));
  }
  return text;
}

std::string Print(const Function& function) {
  const std::vector<bool> is_written = WrittenRegisters(function);
  const auto is_constant = [&](Register reg) {
    return reg >= function.arguments && !is_written[reg];
  };
  const auto append = [&](std::string* out, Register reg) {
    *out += is_constant(reg) ? PrintConstant(function.frame[reg]) : fmt::format("r{}", reg);
  };
  std::string text;
  for (const Instruction& in : function.code) {
    text += fmt::format("  {}: ", &in - function.code.data());
    if (HasResult(in.op)) text += fmt::format("r{} = ", in.a);
    text += kOpNames[static_cast<size_t>(in.op)];
    if (const std::string immediate = PrintImmediate(in); !immediate.empty())
      text += fmt::format("[{}]", immediate);
    std::vector<Register> inputs = InputsOf(function, in);
    while (in.op == Op::kRoutine && inputs.size() > 1 && is_constant(inputs.back()) &&
           function.frame[inputs.back()] == kUnset) {
      inputs.pop_back();
    }
    if (!inputs.empty()) text += " " + absl::StrJoin(inputs, ", ", append);
    text += HasTarget(in.op) ? fmt::format(" -> {}\n", in.e) : "\n";
  }
  return text;
}

}  // namespace zermelo::rules
