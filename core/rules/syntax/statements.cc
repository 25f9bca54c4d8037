// The parser's statements.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/rules/syntax/chance.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr auto kUpdates = std::to_array<std::string_view>(
    {"+=", "-=", "*=", "//=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>="});

constexpr std::string_view kElif = "'else if' is one word here; write elif";

}  // namespace

void Parser::Statement(Node& block) {
  const Level level(*this);
  if (At("if")) {
    Adopt(block, If());
  } else if (At("for") || At("while")) {
    Adopt(block, Loop());
  } else if (At("def")) {
    Adopt(block, Def());
  } else if (At("class")) {
    Adopt(block, Class());
  } else if (At("match") && Peek(1).kind == Token::Kind::kName) {
    Here().Fail("there is no match; write if and elif");
  } else if ((At("elseif") || At("elsif")) && !At("=", 1)) {
    Here().Fail(kElif);
  } else if (At("//")) {
    Here().Fail("'//' divides; start a comment with #");
  } else {
    SimpleStatements(block);
  }
}

void Parser::SimpleStatements(Node& block) {
  do {
    SimpleStatement(block);
  } while (Accept(";") && !At(Token::Kind::kNewline));
  if (!Accept(Token::Kind::kNewline) && !At(Token::Kind::kEnd)) Unexpected("the end of the line");
}

void Parser::SimpleStatement(Node& block) {
  const Place place = Here();
  if (Accept("pass")) return;
  if (At("break") || At("continue") || At("return")) {
    Adopt(block, Jump());
  } else if (At("yield")) {
    Adopt(block, Yield());
  } else if (At("import") || At("from")) {
    Import(block);
  } else if (Accept("assert")) {
    Node condition = Expression();
    if (condition.kind == Syntax::kTuple) {
      place.Fail("this asserts a tuple, which is always true; drop the outer brackets");
    }
    Node message = Accept(",") ? Expression() : Node();
    Adopt(block, Make(Syntax::kAssert, place, "", std::move(condition), std::move(message)));
  } else {
    Assignment(block);
  }
}

Node Parser::Jump() {
  const Place place = Here();
  if (Accept("return")) {
    if (!in_function_) place.Fail("return is outside any function");
    return Make(Syntax::kReturn, place, "", AtExpression() ? Expressions() : Node());
  }
  if (loops_ == 0) place.Fail(fmt::format("{} is outside any loop", Peek().text));
  return Make(Take().text == "break" ? Syntax::kBreak : Syntax::kContinue, place);
}

Node Parser::Yield() {
  const Place place = Here();
  Take();
  if (!in_function_) place.Fail("yield is outside any function");
  if (Accept("from")) return Make(Syntax::kYieldFrom, place, "", Expression());
  return Make(Syntax::kYield, place, "",
              AtExpression() ? Expressions() : Make(Syntax::kConstant, place, "None"));
}

void Parser::Assignment(Node& block) {
  const Place place = Here();
  Node value = Expressions();
  if (std::ranges::find(kUpdates, Peek().text) != kUpdates.end()) {
    CheckTarget(value);
    if (value.kind != Syntax::kName && value.kind != Syntax::kIndex) {
      place.Fail("only one name or list item can be updated at a time");
    }
    const Place sign = Here();
    std::string_view operation = Take().text;
    operation.remove_suffix(1);
    Adopt(block, Make(Syntax::kUpdate, sign, operation, std::move(value), Expressions()));
    return;
  }
  if (Accept(":")) {
    CheckTarget(value);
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

void Parser::CheckTarget(const Node& target) {
  if (target.kind == Syntax::kName || target.kind == Syntax::kIndex) return;
  if (target.kind == Syntax::kAttribute) {
    target.place.Fail(fmt::format(
        "State fields are read-only; give the new value in the move: move(label, {}=...)",
        target.text));
  }
  if (target.kind == Syntax::kSlice) {
    target.place.Fail("a slice cannot be assigned to; write items = items[:a] + new + items[b:]");
  }
  if (target.kind != Syntax::kTuple && target.kind != Syntax::kList) {
    target.place.Fail("only a name or a list item can be assigned to");
  }
  int stars = 0;
  for (const Node& item : target.children) {
    const bool is_star = item.kind == Syntax::kStar;
    if (is_star && ++stars > 1) item.place.Fail("only one name here can have a '*'");
    CheckTarget(is_star ? item[0] : item);
  }
}

Node Parser::Block() {
  Node block = Make(Syntax::kBlock, Here());
  if (At(Token::Kind::kNewline)) Here().Fail("expected ':' at the end of this line; add it");
  Expect(":");
  ++blocks_;
  if (Accept(Token::Kind::kNewline)) {
    if (!Accept(Token::Kind::kIndent)) Unexpected("an indented block");
    while (!Accept(Token::Kind::kDedent)) Statement(block);
  } else {
    SimpleStatements(block);
  }
  --blocks_;
  return block;
}

Node Parser::Else() {
  if (At("else") && At("if", 1)) Here().Fail(kElif);
  return Accept("else") ? Block() : Make(Syntax::kBlock, Here());
}

Node Parser::If() {
  Node statement = Make(Syntax::kIf, Here());
  do {
    Take();
    Adopt(statement, Expression());
    Adopt(statement, Block());
  } while (At("elif"));
  Adopt(statement, Else());
  return statement;
}

Node Parser::Loop() {
  Node statement = Make(At("for") ? Syntax::kFor : Syntax::kWhile, Here());
  Take();
  if (statement.kind == Syntax::kFor) {
    Adopt(statement, Targets());
    Adopt(statement, Expressions());
  } else {
    Adopt(statement, Expression());
  }
  ++loops_;
  Adopt(statement, Block());
  --loops_;
  Adopt(statement, Else());
  return statement;
}

Node Parser::Def() {
  RequireTopLevel(
      "functions cannot be nested; move this def to the top level and pass it what it needs");
  Take();
  const Place place = Here();
  const std::string name = ExpectName();
  Node parameters = Make(Syntax::kBlock, place);
  Expect("(");
  while (!At(")")) {
    const Place at = Here();
    if (At("*") || At("**") || At("/")) {
      at.Fail("a function takes a fixed list of named arguments; pass a list instead");
    }
    const std::string parameter = ExpectName();
    if (Accept(":")) SkipAnnotation();
    Adopt(parameters, Make(Syntax::kKeyword, at, parameter, Accept("=") ? Expression() : Node()));
    if (!Accept(",")) break;
  }
  Expect(")");
  if (Accept("->")) SkipAnnotation();
  in_function_ = true;
  Node body = Block();
  in_function_ = false;
  return Make(Syntax::kDef, place, name, std::move(parameters), std::move(body));
}

Node Parser::Class() {
  RequireTopLevel("class State belongs at the top level");
  Take();
  Node state = Make(Syntax::kClass, Here());
  if (ExpectName() != "State") {
    state.place.Fail("the only class is State; use tuples or lists for other records");
  }
  if (Accept("(") && !Accept(")")) Here().Fail("State has no base class; write class State:");
  Expect(":");
  const bool is_block = Accept(Token::Kind::kNewline);
  if (is_block && !Accept(Token::Kind::kIndent)) Unexpected("an indented block of fields");
  do {
    do {
      Field(state);
    } while (Accept(";") && !At(Token::Kind::kNewline));
    if (!Accept(Token::Kind::kNewline)) Unexpected("the end of the line");
  } while (is_block && !Accept(Token::Kind::kDedent));
  return state;
}

void Parser::Field(Node& state) {
  const Place place = Here();
  if (Accept("pass")) return;
  if (At(Token::Kind::kString)) {
    Strings();
    return;
  }
  if (At("def")) place.Fail("State has no methods; write a top-level function that takes s");
  const std::string name = ExpectName();
  if (!Accept(":")) place.Fail(fmt::format("a field needs a type, as in {}: int = 0", name));
  Node type = Expression();
  if (At(Token::Kind::kNewline)) {
    Here().Fail(fmt::format("the field {} needs a start value: add = and the value", Quote(name)));
  }
  Expect("=");
  Adopt(state, Make(Syntax::kField, place, name, std::move(type), Expressions()));
}

void Parser::Import(Node& block) {
  RequireTopLevel("imports belong at the top level");
  const auto take_name = [&](bool is_module) {
    Node name = Make(Syntax::kName, Here());
    name.text = ExpectName();
    if (is_module && IsAboutChance(name.text)) name.place.Fail(kNoChance);
    if (is_module && name.text != "math" && name.text != "itertools") {
      name.place.Fail(fmt::format(
          "the module {} cannot be imported: only math and itertools can; remove this line",
          Quote(name.text)));
    }
    return name;
  };
  const bool is_from = Take().text == "from";
  if (is_from) {
    take_name(true);
    Expect("import");
    if (Accept("*")) return;
  }
  const bool has_brackets = is_from && Accept("(");
  do {
    const Node name = take_name(!is_from);
    Adopt(block, Make(Syntax::kImport, name.place, Accept("as") ? ExpectName() : name.text, name));
  } while (Accept(",") && !At(")"));
  if (has_brackets) Expect(")");
}

void Parser::SkipAnnotation() {
  for (int open = 0; !At(Token::Kind::kNewline) && !At(Token::Kind::kEnd); Take()) {
    if (open == 0 && (At("=") || At(",") || At(":") || At(")") || At(";"))) return;
    if (At("(") || At("[") || At("{")) ++open;
    if (At(")") || At("]") || At("}")) --open;
  }
}

void Parser::RequireTopLevel(std::string_view cause) const {
  if (blocks_ > 0) Here().Fail(cause);
}

}  // namespace zermelo::rules
