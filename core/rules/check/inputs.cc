// Lowers the names that a formula is given from outside.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/rules/check/lowering.h"

namespace zermelo::rules {

// The variable that `node` stands for, as `name` or `owner.name`, or null.
const Variable* Lowering::InputOf(const Node& node) {
  const bool is_dotted = node.kind == Syntax::kAttribute;
  const Node& head = is_dotted ? node[0] : node;
  if (!frame().is_formula || head.kind != Syntax::kName || LocalName(head.text)) return nullptr;
  if (const auto refusal = scope_->refusals.find(head.text); refusal != scope_->refusals.end()) {
    head.place.Fail(refusal->second);
  }
  const std::string owner = head.text + ".";
  const std::string name = is_dotted ? owner + node.text : node.text;
  const auto found = std::ranges::find(scope_->variables, name, &Variable::name);
  if (found != scope_->variables.end()) return &*found;
  std::vector<std::string> members;
  for (const Variable& input : scope_->variables) {
    if (input.name.starts_with(owner)) members.push_back(input.name);
  }
  if (!is_dotted || members.empty()) return nullptr;
  const std::string guess = DidYouMean(name, members);
  node.place.Fail(fmt::format("there is no {}{}", name,
                              guess.empty() ? "; there are " + JoinWords(members) : guess));
}

std::optional<Operand> Lowering::FormulaName(const Node& node) {
  if (IsMillionths(node)) {
    Fail(
        "seconds has a fraction, so it can only be added, multiplied and compared; work with "
        "microseconds, as in microseconds // 1000");
  }
  if (const Variable* input = InputOf(node)) return Read(*input);
  const bool is_truth = node.IsName("true") || node.IsName("false");
  if (!frame().is_formula || !is_truth || file_.Defines(node.text) || LocalName(node.text)) {
    return std::nullopt;
  }
  return Truth(node.text == "true");
}

Operand Lowering::Read(const Variable& input) {
  return Produce(TypeOf(input.type, *context_.node), Op::kInput,
                 static_cast<uint32_t>(&input - scope_->variables.data()), None().reg);
}

// Whether it is a time, or a sum or a multiple of one.
bool Lowering::IsMillionths(const Node& node) {
  if (frame().is_formula && node.kind == Syntax::kBinary) {
    return (node.text == "+" || node.text == "-" || node.text == "*") &&
           (IsMillionths(node[0]) || IsMillionths(node[1]));
  }
  const Variable* input = InputOf(node);
  return input != nullptr && input->type.leaf == Datum::Kind::kMillionths;
}

// Of the whole formula, which may be a time.
Operand Lowering::FormulaValue(const Node& node) {
  return IsMillionths(node) ? InMillionths(node) : Value(node);
}

// Times a million, so that a time is compared exactly.
Operand Lowering::InMillionths(const Node& node) {
  const Visit visit(*this, node);
  if (node.kind == Syntax::kDecimal) return Int(node.text);
  const auto whole = [&](const Node& number) {
    return Expect(Kind::kInt, Value(number), "what goes with seconds");
  };
  if (!IsMillionths(node)) return Binary("*", whole(node), Int(1'000'000));
  if (node.kind != Syntax::kBinary) return Read(*InputOf(node));
  const size_t time = IsMillionths(node[0]) || node.text != "*" ? 0 : 1;
  const Operand first = InMillionths(node[time]);
  return Binary(node.text, first, node.text == "*" ? whole(node[1 - time]) : InMillionths(node[1]));
}

}  // namespace zermelo::rules
