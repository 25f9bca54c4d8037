#include "core/rules/infer/inputs.h"

#include "core/rules/infer/expressions.h"
#include "core/rules/infer/names.h"
#include "core/rules/infer/operators.h"
#include "core/rules/infer/values.h"

namespace zermelo::rules::infer {

const Variable* InputOf(Checker& c, const Node& node) {
  if (!c.frame().is_formula) return nullptr;
  for (const Node* name : {node.kind == Syntax::kAttribute ? &node[0] : &node, &node}) {
    const Binding* binding = c.BindingOf(*name);
    if (binding != nullptr && binding->scope == Scope::kRefused) name->place.Fail(binding->name);
  }
  const Binding* binding = c.BindingOf(node);
  if (binding == nullptr || binding->scope != Scope::kInput) return nullptr;
  return &c.formula->scope.variables[binding->index];
}

Value ReadInput(Checker& c, uint32_t index) {
  const Type type = DeclaredType(c, c.formula->scope.variables[index].type, nullptr);
  // It may be of one of the file's classes.
  if (c.file.classes.size() > 1 && c.types.Contains(type, Kind::kMixed)) NeedGame(c);
  return Add(c, {Operation::kInput, type, index}, {None(c)});
}

bool IsMillionths(Checker& c, const Node& node) {
  if (c.frame().is_formula && node.kind == Syntax::kBinary) {
    return (node.text == "+" || node.text == "-" || node.text == "*") &&
           (IsMillionths(c, node[0]) || IsMillionths(c, node[1]));
  }
  const Variable* input = InputOf(c, node);
  return input != nullptr && input->type.leaf() == Datum::Kind::kMillionths;
}

void RefuseMillionths(Checker& c, const Node& node) {
  if (!IsMillionths(c, node)) return;
  c.Fail(
      "seconds has a fraction, so it can only be added, multiplied and compared; work with "
      "microseconds, as in microseconds // 1000");
}

Value InMillionths(Checker& c, const Node& node) {
  const Visit visit(c, node);
  if (node.kind == Syntax::kDecimal) return HexadecimalInt(c, node.text);
  const auto whole = [&](const Node& number) {
    return Expect(c, Kind::kInt, Check(c, number), "what goes with seconds");
  };
  if (!IsMillionths(c, node)) return Binary(c, "*", whole(node), Int(c, 1'000'000));
  if (node.kind != Syntax::kBinary) return ReadInput(c, c.BindingOf(node)->index);
  const size_t time = IsMillionths(c, node[0]) || node.text != "*" ? 0 : 1;
  const Value first = InMillionths(c, node[time]);
  return Binary(c, node.text, first,
                node.text == "*" ? whole(node[1 - time]) : InMillionths(c, node[1]));
}

}  // namespace zermelo::rules::infer
