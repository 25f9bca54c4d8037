// The parser's expressions, from the loosest binding to the tightest.

#include <fmt/core.h>

#include <array>

#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr auto kPrecedences = std::to_array<std::pair<std::string_view, int>>({
    {"|", 1},
    {"^", 2},
    {"&", 3},
    {"<<", 4},
    {">>", 4},
    {"+", 5},
    {"-", 5},
    {"*", 6},
    {"/", 6},
    {"//", 6},
    {"%", 6},
    {"@", 6},
});

// 0 for anything but a binary operator.
int PrecedenceOf(const Token& token) {
  for (const auto& [symbol, precedence] : kPrecedences) {
    if (token.text == symbol) return precedence;
  }
  return 0;
}

}  // namespace

bool Parser::AtExpression() const {
  return !AtEndOfStatement() && !At("=") && !At(":") && !At(")") && !At("]") && !At("}") &&
         !At(",") && !At("in");
}

// One expression, or a tuple without brackets.
Node Parser::Expressions() {
  Node tuple = Make(Syntax::kTuple, Here());
  Node first = Item();
  if (!At(",")) return Unstarred(std::move(first));
  Adopt(tuple, std::move(first));
  while (Accept(",") && AtExpression()) Adopt(tuple, Item());
  return tuple;
}

// What stands between `for` and `in`, which it takes too.
Node Parser::Targets() {
  Node tuple = Make(Syntax::kTuple, Here());
  bool has_comma = false;
  do {
    const Place place = Here();
    Adopt(tuple, Accept("*") ? Make(Syntax::kStar, place, "", Postfix()) : Postfix());
    has_comma = has_comma || At(",");
  } while (Accept(",") && !At("in"));
  Node target = has_comma ? std::move(tuple) : Unstarred(std::move(tuple.children[0]));
  CheckTarget(target);
  Expect("in");
  return target;
}

Node Parser::Item() {
  const Place place = Here();
  return Accept("*") ? Make(Syntax::kStar, place, "", Expression()) : Expression();
}

// An item that turned out to stand alone.
Node Parser::Unstarred(Node item) {
  if (item.kind == Syntax::kStar) {
    item.place.Fail(
        "'*' unpacks only among the items of a list, a tuple, a set or a call; "
        "remove it, or write [*items]");
  }
  return item;
}

Node Parser::Expression() {
  const Level level(*this);
  if (At("lambda")) return Lambda();
  if (At(Token::Kind::kName) && At(":=", 1)) {
    Node name = Name();
    const Place start = name.place;
    Take();
    return Make(Syntax::kNamed, start, "", std::move(name), Expression());
  }
  Node value = Logic("or");
  const Place place = Here();
  if (!Accept("if")) return value;
  Node condition = Logic("or");
  Expect("else");
  return Make(Syntax::kChoice, place, "", std::move(condition), std::move(value), Expression());
}

Node Parser::Logic(std::string_view word) {
  const auto operand = [&] { return word == "or" ? Logic("and") : Negation(); };
  Node first = operand();
  if (!At(word)) return first;
  Node logic = Make(Syntax::kLogic, Here(), word, std::move(first));
  while (Accept(word)) Adopt(logic, operand());
  return logic;
}

Node Parser::Negation() {
  const Place place = Here();
  if (!Accept("not")) return Comparison();
  const Level level(*this);
  return Make(Syntax::kNot, place, "", Negation());
}

Node Parser::Comparison() {
  Node chain = Make(Syntax::kCompare, Here());
  chain.children.push_back(Binary(1));
  while (true) {
    const Place place = Here();
    const std::string relation = TakeRelation();
    if (relation.empty()) break;
    chain.depth = std::max(chain.depth, chain[0].depth + 1);
    Adopt(chain, Make(Syntax::kRelation, place, relation, Binary(1)));
  }
  return chain.children.size() == 1 ? std::move(chain.children[0]) : std::move(chain);
}

std::string Parser::TakeRelation() {
  for (const char* relation : {"<", "<=", ">", ">=", "==", "!=", "in"}) {
    if (Accept(relation)) return relation;
  }
  if (Accept("is")) return Accept("not") ? "is not" : "is";
  if (!Accept("not")) return "";
  Expect("in");
  return "not in";
}

Node Parser::Binary(int least_precedence) {
  Node left = Unary();
  while (PrecedenceOf(Peek()) >= least_precedence) {
    const Place place = Here();
    if (At("^")) RefuseCaretAsPower(next_);
    const Token& sign = Take();
    if ((sign.text == "+" || sign.text == "-") && At(sign.text) &&
        Peek(1).kind == Token::Kind::kNewline) {
      place.Fail(fmt::format("there is no '{0}{0}'; write {0}= 1", sign.text));
    }
    Node right = Binary(PrecedenceOf(sign) + 1);
    left = sign.text == "@"
               ? Make(Syntax::kRefused, place, kNoMatrixProduct)
               : Make(Syntax::kBinary, place, sign.text, std::move(left), std::move(right));
  }
  return left;
}

Node Parser::Unary() {
  Place place = Here();
  if (At("-") || At("+") || At("~")) {
    const Level level(*this);
    const std::string_view sign = Take().text;
    return Make(Syntax::kUnary, place, sign, Unary());
  }
  const bool is_awaited = Accept("await");
  Node base = Postfix();
  if (is_awaited) base = Make(Syntax::kRefused, place, "there is no await; call a plain def");
  place = Here();
  if (!Accept("**")) return base;
  const Level level(*this);
  return Make(Syntax::kBinary, place, "**", std::move(base), Unary());
}

Node Parser::Postfix() {
  Node value = Atom();
  while (true) {
    if (At("(")) {
      const Place start = value.place;
      value = Make(Syntax::kCall, start, "", std::move(value));
      Arguments(value);
    } else if (At("[")) {
      value = Subscript(std::move(value));
    } else if (Accept(".")) {
      const Place place = Here();
      value = Make(Syntax::kAttribute, place, ExpectName(), std::move(value));
    } else {
      return value;
    }
  }
}

Node Parser::Atom() {
  const Place place = Here();
  if (At(Token::Kind::kName)) return Name();
  if (At(Token::Kind::kNumber)) return Number();
  if (At(Token::Kind::kDecimal)) return Decimal();
  if (At(Token::Kind::kString)) return Strings();
  if (At("True") || At("False") || At("None") || At("..."))
    return Make(Syntax::kConstant, place, Take().text);
  if (At("(")) return Display(Syntax::kTuple, ")");
  if (At("[")) return Display(Syntax::kList, "]");
  if (At("{")) return Braces();
  if (!At("yield")) Unexpected("a value");
  Yield();
  return Make(Syntax::kRefused, place,
              "yield has no value here; put it at the start of a line of its own");
}

Node Parser::Name() {
  const Place place = Here();
  return Make(Syntax::kName, place, ExpectName());
}

}  // namespace zermelo::rules
