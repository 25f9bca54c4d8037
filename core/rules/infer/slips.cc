#include "core/rules/infer/slips.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/rules/infer/field_shapes.h"
#include "core/rules/infer/inputs.h"
#include "core/rules/runtime/containers/sequences.h"

namespace zermelo::rules::infer {
namespace {

template <typename Test>
bool AnyNode(const Node& tree, Test test) {
  bool found = false;
  Walk(tree, [&](const Node& node) { found = found || test(node); });
  return found;
}

bool IsLiteral(const Node& node) { return node.kind == Syntax::kInt || node.kind == Syntax::kText; }

bool IsComparison(const Node& node, std::string_view relation) {
  return node.kind == Syntax::kCompare && node.children.back().text == relation;
}

// The type does not tell, since a tuple of no fixed length has that of a list.
bool IsMadeAsList(const Checker& c, const Node& node) {
  if (node.kind == Syntax::kCall) {
    return node[0].IsName("list") || node[0].IsName("sorted") || node[0].IsName("put");
  }
  return node.kind == Syntax::kList || node.kind == Syntax::kListOf || IsListField(c, node);
}

}  // namespace

void NoteSlip(Checker& c, std::string cause) {
  if (!c.found.slip) c.found.slip = {c.context.place, std::move(cause)};
}

void CheckTruthVaries(Checker& c, const Value& value) {
  if (value.kind() == Kind::kOutcome && !value.type.optional) {
    NoteSlip(c,
             c.frame().is_formula
                 ? "an outcome is always true; compare it, as in winner == FIRST or winner != DRAW"
                 : "an outcome is always true; compare it with ==");
  } else if (value.node != nullptr && value.node->kind == Syntax::kTuple &&
             value.kind() == Kind::kTuple && !value.type.members->empty()) {
    NoteSlip(c,
             "a comma makes a tuple, which is always true; join tests with and, and write numbers "
             "without commas");
  }
}

void CheckSidesAreTests(Checker& c, const Node& logic) {
  const bool is_or = logic.text == "or";
  for (size_t i = 1; i < logic.children.size(); ++i) {
    const Node& side = logic[i];
    const bool is_constant = side.kind == Syntax::kInt ||
                             (side.kind == Syntax::kText && !side.text.empty()) ||
                             (side.kind == Syntax::kName && !c.file.Defines(side.text) &&
                              std::ranges::count(kOutcomeNames, side.text) > 0);
    if (is_constant && IsComparison(logic[i - 1], is_or ? "==" : "!=") &&
        (is_or || side.kind != Syntax::kName)) {
      side.place.Fail(
          fmt::format("this is compared with nothing, so it never varies; write x {} (a, b)",
                      is_or ? "in" : "not in"));
    }
  }
}

void CheckComparedNames(Checker& c, const Node& a, const std::string& relation, const Node& b) {
  const auto is_winner = [&](const Node& node) {
    const Variable* input = InputOf(c, node);
    return input != nullptr && input->type.kind == Datum::Kind::kOutcome;
  };
  const auto is_relative = [](const Node& node) {
    return node.IsName("WIN") || node.IsName("LOSS");
  };
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if ((is_winner(*one) && (IsLiteral(*other) || other->kind == Syntax::kConstant)) ||
        (AnyNode(*other, is_relative) && AnyNode(*one, is_winner))) {
      c.Fail(
          "winner is FIRST, SECOND or DRAW; write winner == SECOND for a loss of the first player, "
          "who is to move unless turn=1");
    }
    if (is_winner(*one) && other->IsName("UNKNOWN") && !c.file.Defines("UNKNOWN")) {
      c.Fail("winner is never UNKNOWN: what has no known winner is always shown, as unknown");
    }
    const Variable* input = InputOf(c, *one);
    if (input != nullptr && other->kind == Syntax::kConstant && other->text == "None") {
      c.Fail(fmt::format("{} is never None; a draw has winner == DRAW and distance == -1",
                         input->name));
    }
    const bool is_turn =
        one->text == "turn" && (input != nullptr || one->kind == Syntax::kAttribute);
    const bool is_equality = relation == "==" || relation == "!=";
    if (is_equality && other->kind == Syntax::kLogic &&
        std::ranges::all_of(other->children, IsLiteral)) {
      c.Fail("this is compared with only one of those; write x in (a, b)");
    }
    const bool is_above_one =
        other->kind == Syntax::kInt && other->text != "0" && other->text != "1";
    const bool is_negative =
        other->kind == Syntax::kUnary && other->text == "-" && (*other)[0].kind == Syntax::kInt;
    const bool exceeds_one =
        other == &b && relation == ">" && b.kind == Syntax::kInt && b.text != "0";
    if (is_turn && ((is_equality && (is_above_one || is_negative)) || exceeds_one)) {
      c.Fail("the turn is 0 for the first player and 1 for the second");
    }
  }
}

void CheckSequenceKinds(Checker& c, const Value& a, const std::string& relation, const Value& b) {
  const auto is_list = [&](const Value& value) {
    return value.kind() == Kind::kList && value.node != nullptr &&
           (IsMadeAsList(c, *value.node) || InputOf(c, *value.node) != nullptr);
  };
  const auto is_tuple = [](const Value& value) {
    return value.kind() == Kind::kTuple ||
           (value.node != nullptr && value.node->kind == Syntax::kCall &&
            (*value.node)[0].IsName("tuple"));
  };
  bool is_slip = false;
  if (relation == "==" || relation == "!=") {
    is_slip = (is_list(a) && is_tuple(b)) || (is_tuple(a) && is_list(b));
  } else if (relation.ends_with("in") && b.kind() == Kind::kList) {
    is_slip = is_list(a) && b.type.item->type().kind == Kind::kTuple;
  }
  if (is_slip) NoteSlip(c, std::string(kListAgainstTuple));
}

void CheckComparable(Checker& c, const Type& a, const Type& b) {
  if ((a.kind == Kind::kOutcome && b.is_int()) || (b.kind == Kind::kOutcome && a.is_int())) {
    c.Fail(
        "an outcome cannot be compared with a number; write s.turn == 0 for the first player, and "
        "s.turn == 1 for the second");
  }
}

}  // namespace zermelo::rules::infer
