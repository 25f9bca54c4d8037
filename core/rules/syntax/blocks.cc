// The parser's statements that hold blocks, other than definitions and match.

#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr std::string_view kElif = "'else if' is one word here; write elif";

}  // namespace

void Parser::Statement(Node& block) {
  const Level level(*this);
  if (At("if")) {
    If(block);
  } else if (At("for") || At("while")) {
    Adopt(block, Loop());
  } else if (At("def") || At("class") || At("@") || (At("async") && At("def", 1))) {
    Adopt(block, Definition());
  } else if (AtMatch()) {
    Match(block);
  } else if (At("try")) {
    Adopt(block, Try());
  } else if (At("with")) {
    Adopt(block, RefuseCompound(
                     "there is no with, as rules can only compute; write its block without it"));
  } else if (At("async")) {
    Adopt(block, RefuseCompound(kNoAsync));
  } else if ((At("elseif") || At("elsif")) && !At("=", 1)) {
    Here().Fail(kElif);
  } else if (At("//")) {
    Here().Fail("'//' divides; start a comment with #");
  } else {
    SimpleStatements(block);
  }
}

Node Parser::Block(bool has_fields) {
  Node block = Make(Syntax::kBlock, Here());
  ExpectColon();
  const bool had_fields = std::exchange(context_.has_fields, has_fields);
  if (Accept(Token::Kind::kNewline)) {
    if (!Accept(Token::Kind::kIndent)) Unexpected("an indented block");
    while (!Accept(Token::Kind::kDedent)) Statement(block);
  } else {
    SimpleStatements(block);
  }
  context_.has_fields = had_fields;
  return block;
}

void Parser::ExpectColon() {
  if (At(Token::Kind::kNewline)) Here().Fail("expected ':' at the end of this line; add it");
  Expect(":");
}

Node Parser::Else() {
  if (At("else") && At("if", 1)) Here().Fail(kElif);
  return Accept("else") ? Block() : Make(Syntax::kBlock, Here());
}

void Parser::If(Node& block) {
  Node statement = Make(Syntax::kIf, Here());
  do {
    Take();
    if (AtMainTest() || AtTypeCheckingTest()) {
      SkipClause();
    } else {
      Adopt(statement, Expression());
      Adopt(statement, Block());
    }
  } while (At("elif"));
  Node otherwise = Else();
  if (statement.children.empty()) {
    for (Node& kept : otherwise.children) Adopt(block, std::move(kept));
    return;
  }
  Adopt(statement, std::move(otherwise));
  Adopt(block, std::move(statement));
}

// Whether `__name__ == "__main__":` comes next, whose block is for Python alone.
bool Parser::AtMainTest() const {
  const auto is_main = [&](size_t at) { return At("'__main__'", at) || At("\"__main__\"", at); };
  const bool has_brackets = At("(") && At(")", 4);
  const size_t left = has_brackets ? 1 : 0;
  const size_t right = left + 2;
  return At("==", left + 1) && At(":", has_brackets ? 5 : 3) &&
         ((At("__name__", left) && is_main(right)) || (is_main(left) && At("__name__", right)));
}

// Likewise `TYPE_CHECKING:`, whose block is for type checkers.
bool Parser::AtTypeCheckingTest() const {
  const size_t at = At("typing") && At(".", 1) ? 2 : 0;
  return At("TYPE_CHECKING", at) && At(":", at + 1);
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
  ++context_.loops;
  Adopt(statement, Block());
  --context_.loops;
  Adopt(statement, Else());
  return statement;
}

Node Parser::Try() {
  Node statement = Make(Syntax::kTry, Here());
  Take();
  Adopt(statement, Block());
  if (!At("except") && !At("finally")) Unexpected("except");
  std::vector<Node> handlers;
  while (At("except")) {
    const Place place = Here();
    Take();
    // An import that is accepted never fails, so what stands in for it is for Python alone.
    if ((At("ImportError") || At("ModuleNotFoundError")) && (At(":", 1) || At("as", 1))) {
      SkipClause();
      continue;
    }
    Node exceptions = At(":") ? Node() : Expression();
    Node name;
    if (Accept("as")) {
      const Place at = Here();
      name = Make(Syntax::kName, at, ExpectName());
    }
    handlers.push_back(
        Make(Syntax::kHandler, place, "", std::move(name), std::move(exceptions), Block()));
  }
  Adopt(statement, Else());
  for (Node& handler : handlers) Adopt(statement, std::move(handler));
  return At("finally")
             ? RefuseCompound(
                   "there is no finally; write its block after the try, and before each return")
             : std::move(statement);
}

// Skips a statement with all its clauses.
Node Parser::RefuseCompound(std::string_view why) {
  Node refusal = Make(Syntax::kRefused, Here(), why);
  do {
    SkipClause();
  } while (At("except") || At("else") || At("finally"));
  return refusal;
}

// Skips the rest of the line, and any block under it.
void Parser::SkipClause() {
  while (!At(Token::Kind::kEnd) && !Accept(Token::Kind::kNewline)) Take();
  if (!Accept(Token::Kind::kIndent)) return;
  for (int open = 1; open > 0; Take()) {
    if (At(Token::Kind::kIndent)) ++open;
    if (At(Token::Kind::kDedent)) --open;
  }
}

}  // namespace zermelo::rules
