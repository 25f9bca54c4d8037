#include "core/rules/value_notation.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/strip.h"

namespace zermelo::rules {
namespace {

Node CallOfBuiltin(const char* name, Node argument) {
  const Place place = argument.place;
  return {Syntax::kCall, place, "", {{Syntax::kHidden, place, name}, std::move(argument)}};
}

Node AsOutcomeClass(const Node& other) {
  constexpr auto kClasses = std::to_array<absl::string_view>({"LEFT", "RIGHT", "NEXT", "PREVIOUS"});
  const absl::string_view name = absl::StripPrefix(other.text, "OUTCOME_");
  const bool is_word = other.kind == Syntax::kName || other.kind == Syntax::kText;
  if (!is_word || std::ranges::count(kClasses, name) == 0) {
    other.place.Fail("solved.outcome is LEFT, RIGHT, NEXT or PREVIOUS");
  }
  return {Syntax::kText, other.place, std::string(name)};
}

Node AsValueText(Node other) {
  Walk(other, [](const Node& node) {
    if (node.kind == Syntax::kFloat || node.kind == Syntax::kDecimal ||
        (node.kind == Syntax::kBinary && node.text == "/")) {
      node.place.Fail(
          "solved.value is text; write a fraction in quotes, as in solved.value == \"1/2\"");
    }
  });
  return CallOfBuiltin("str", std::move(other));
}

// `other` is compared with `result`, or holds what is.
void ConvertSide(const Node& result, Node& other, bool is_collection) {
  if (result.kind != Syntax::kAttribute || !result[0].IsName("solved")) return;
  const bool is_display =
      other.kind == Syntax::kTuple || other.kind == Syntax::kList || other.kind == Syntax::kSet;
  if (is_collection) {
    for (size_t i = 0; is_display && i < other.children.size(); ++i)
      ConvertSide(result, other.children[i], false);
  } else if (result.text == "outcome") {
    other = AsOutcomeClass(other);
  } else if (result.text == "value") {
    other = AsValueText(std::move(other));
  } else if ((result.text == "mean" || result.text == "temperature") &&
             other.kind == Syntax::kText) {
    other = CallOfBuiltin("_fractions_Fraction", std::move(other));
  }
}

}  // namespace

Node WithValuesAsWritten(Node formula) {
  for (Node& child : formula.children) child = WithValuesAsWritten(std::move(child));
  for (size_t i = 1; formula.kind == Syntax::kCompare && i < formula.children.size(); ++i) {
    Node& left = i == 1 ? formula.children[0] : formula.children[i - 1].children[0];
    Node& right = formula.children[i].children[0];
    const std::string& relation = formula[i].text;
    const bool is_membership = relation.ends_with("in");
    const bool orders_values = relation.find_first_of("<>") != std::string::npos;
    for (const Node* side : {&left, &right}) {
      if (orders_values && side->kind == Syntax::kAttribute && (*side)[0].IsName("solved") &&
          side->text == "value") {
        side->place.Fail(
            "solved.value is text, so it has no order; use solved.outcome or solved.mean");
      }
    }
    ConvertSide(left, right, is_membership);
    if (!is_membership) ConvertSide(right, left, false);
  }
  return formula;
}

}  // namespace zermelo::rules
