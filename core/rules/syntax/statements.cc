// The parser's statements that fit on a line, other than imports.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr auto kUpdates = std::to_array<std::string_view>(
    {"+=", "-=", "*=", "/=", "//=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>=", "@="});

bool IsSingleTarget(const Node& node) {
  return node.kind == Syntax::kName || node.kind == Syntax::kIndex || node.kind == Syntax::kSlice ||
         node.kind == Syntax::kAttribute;
}

bool IsGroupOfTargets(const Node& node) {
  return node.kind == Syntax::kTuple || node.kind == Syntax::kList;
}

// The "b" of `b` or of `a.b`, and otherwise nothing.
std::string_view LastNameOf(const Node& node) {
  if (node.kind != Syntax::kName && node.kind != Syntax::kAttribute) return "";
  return node.text;
}

void AddDeletions(Node target, Node& block) {
  const Place place = target.place;
  if (IsGroupOfTargets(target)) {
    for (Node& item : target.children) AddDeletions(std::move(item), block);
  } else if (IsSingleTarget(target)) {
    Adopt(block, Make(Syntax::kDelete, place, "", std::move(target)));
  } else {
    place.Fail("only a name, an item, a slice or an attribute can be deleted");
  }
}

}  // namespace

void Parser::SimpleStatements(Node& block) {
  do {
    SimpleStatement(block);
  } while (Accept(";") && !At(Token::Kind::kNewline));
  if (!Accept(Token::Kind::kNewline) && !At(Token::Kind::kEnd)) Unexpected("the end of the line");
}

void Parser::SimpleStatement(Node& block) {
  if (Accept("pass")) return;
  if (At("break") || At("continue") || At("return")) {
    Adopt(block, Jump());
  } else if (AtYieldStatement()) {
    Adopt(block, YieldStatement());
  } else if (Accept("import")) {
    Import(block);
  } else if (Accept("from")) {
    ImportFrom(block);
  } else if (At("assert")) {
    Adopt(block, Assert());
  } else if (At("raise")) {
    Adopt(block, Raise());
  } else if (At("global") || At("nonlocal")) {
    OuterNames(block);
  } else if (Accept("del")) {
    AddDeletions(Expressions(), block);
  } else {
    Assignment(block);
  }
}

Node Parser::Jump() {
  const Place place = Here();
  if (Accept("return")) {
    if (!context_.in_function) place.Fail("return is outside any function");
    return Make(Syntax::kReturn, place, "", AtExpression() ? Expressions() : Node());
  }
  if (context_.loops == 0) place.Fail(fmt::format("{} is outside any loop", Peek().text));
  return Make(Take().text == "break" ? Syntax::kBreak : Syntax::kContinue, place);
}

// Whether the statement is a yield, in any number of brackets.
bool Parser::AtYieldStatement() const {
  size_t brackets = 0;
  while (At("(", brackets)) ++brackets;
  if (!At("yield", brackets)) return false;
  if (brackets == 0) return true;
  size_t ahead = brackets;
  for (int open = 1; open > 0; ++ahead) {
    if (At("(", ahead)) ++open;
    if (At(")", ahead)) --open;
  }
  while (At(")", ahead)) ++ahead;
  return AtEndOfStatement(ahead);
}

Node Parser::YieldStatement() {
  size_t brackets = 0;
  while (Accept("(")) ++brackets;
  if (!context_.in_function) Here().Fail("yield is outside any function");
  Node statement = Yield();
  for (; brackets > 0; --brackets) Expect(")");
  return statement;
}

Node Parser::Yield() {
  const Place place = Here();
  Take();
  if (Accept("from")) return Make(Syntax::kYieldFrom, place, "", Expression());
  return Make(Syntax::kYield, place, "",
              AtExpression() ? Expressions() : Make(Syntax::kConstant, place, "None"));
}

Node Parser::Assert() {
  const Place place = Here();
  Take();
  Node condition = Expression();
  if (condition.kind == Syntax::kTuple) {
    place.Fail("this asserts a tuple, which is always true; drop the outer brackets");
  }
  Node message = Accept(",") ? Expression() : Node();
  return Make(Syntax::kAssert, place, "", std::move(condition), std::move(message));
}

// Nothing catches an exception, so only its name and its message matter.
Node Parser::Raise() {
  const Place place = Here();
  Take();
  if (AtEndOfStatement()) return Make(Syntax::kRaise, place, "", Node());
  Node raised = Expression();
  if (Accept("from")) Expression();
  const bool is_call = raised.kind == Syntax::kCall;
  Node message;
  if (is_call && raised.children.size() > 1) {
    const Syntax kind = raised[1].kind;
    if (kind != Syntax::kStar && kind != Syntax::kKeyword && kind != Syntax::kDoubleStar) {
      message = std::move(raised.children[1]);
    }
  }
  const std::string_view name = LastNameOf(is_call ? raised[0] : raised);
  return Make(Syntax::kRaise, place, name, std::move(message));
}

void Parser::OuterNames(Node& block) {
  if (At("nonlocal") && !context_.in_function) Here().Fail("nonlocal is outside any function");
  const std::string_view word = Take().text;
  do {
    const Place place = Here();
    Adopt(block, Make(Syntax::kOuterName, place, word, Make(Syntax::kText, place, ExpectName())));
  } while (Accept(","));
}

void Parser::Assignment(Node& block) {
  const Place place = Here();
  Node value = Expressions();
  if (std::ranges::find(kUpdates, Peek().text) != kUpdates.end()) {
    Adopt(block, Update(std::move(value)));
    return;
  }
  if (Accept(":")) {
    CheckTarget(value);
    if (context_.has_fields && value.kind == Syntax::kName) {
      Field(std::move(value), block);
      return;
    }
    SkipAnnotation();
    if (!At("=")) return;
  }
  Node statement = Make(At("=") ? Syntax::kAssign : Syntax::kEvaluate, place);
  while (Accept("=")) {
    CheckTarget(value);
    Adopt(statement, std::exchange(value, Expressions()));
  }
  Adopt(statement, std::move(value));
  Adopt(block, std::move(statement));
}

Node Parser::Update(Node target) {
  CheckTarget(target);
  if (!IsSingleTarget(target)) target.place.Fail("only one name or item can be updated at a time");
  const Place sign = Here();
  std::string_view operation = Take().text;
  operation.remove_suffix(1);
  Node value = Expressions();
  if (operation == "@") return Make(Syntax::kRefused, sign, kNoMatrixProduct);
  return Make(Syntax::kUpdate, sign, operation, std::move(target), std::move(value));
}

// What follows `name:` in the body of a class.
void Parser::Field(Node name, Node& block) {
  const Place place = name.place;
  const std::string text = name.text;
  Node type = Expression();
  Node value = Accept("=") ? Expressions() : Node();
  if (LastNameOf(type.kind == Syntax::kIndex ? type[0] : type) != "ClassVar") {
    Adopt(block,
          Make(Syntax::kField, place, text, std::move(name), std::move(type), std::move(value)));
  } else if (!value.absent()) {
    Adopt(block, Make(Syntax::kAssign, place, "", std::move(name), std::move(value)));
  }
}

void Parser::SkipAnnotation() {
  for (int open = 0; !At(Token::Kind::kNewline) && !At(Token::Kind::kEnd); Take()) {
    if (open == 0 && (At("=") || At(",") || At(":") || At(")") || At(";"))) return;
    if (At("(") || At("[") || At("{")) ++open;
    if (At(")") || At("]") || At("}")) --open;
  }
}

void Parser::CheckTarget(const Node& target) {
  if (IsSingleTarget(target)) return;
  if (!IsGroupOfTargets(target)) {
    target.place.Fail("only a name, an item, a slice or an attribute can be assigned to");
  }
  int stars = 0;
  for (const Node& item : target.children) {
    const bool is_star = item.kind == Syntax::kStar;
    if (is_star && ++stars > 1) item.place.Fail("only one name here can have a '*'");
    CheckTarget(is_star ? item[0] : item);
  }
}

}  // namespace zermelo::rules
