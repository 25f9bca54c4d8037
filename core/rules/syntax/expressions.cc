// The parser's expressions, from the loosest binding to the tightest.

#include <fmt/core.h>

#include <array>

#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

constexpr auto kPrecedences = std::to_array<std::pair<std::string_view, int>>({{"|", 1},
                                                                               {"^", 2},
                                                                               {"&", 3},
                                                                               {"<<", 4},
                                                                               {">>", 4},
                                                                               {"+", 5},
                                                                               {"-", 5},
                                                                               {"*", 6},
                                                                               {"//", 6},
                                                                               {"%", 6}});

// 0 for anything but a binary operator.
int PrecedenceOf(const Token& token) {
  for (const auto& [symbol, precedence] : kPrecedences) {
    if (token.text == symbol) return precedence;
  }
  return 0;
}

constexpr std::string_view kNoDicts =
    "there are no dicts; use a list indexed by number, or a list of pairs (the empty set is set())";

}  // namespace

bool Parser::AtExpression() const {
  return !At(Token::Kind::kNewline) && !At(Token::Kind::kEnd) && !At("=") && !At(":") && !At(";") &&
         !At(")") && !At("]") && !At("}") && !At(",") && !At("in");
}

// One expression, or a tuple without brackets.
Node Parser::Expressions() {
  Node tuple = Make(Syntax::kTuple, Here());
  Node first = Item();
  if (!At(",")) return first;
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
  Node target = has_comma ? std::move(tuple) : std::move(tuple.children[0]);
  CheckTarget(target);
  Expect("in");
  return target;
}

Node Parser::Item() {
  const Place place = Here();
  return Accept("*") ? Make(Syntax::kStar, place, "", Expression()) : Expression();
}

Node Parser::Expression() {
  const Level level(*this);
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
    left = Make(Syntax::kBinary, place, sign.text, std::move(left), std::move(right));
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
  Node base = Postfix();
  place = Here();
  if (!Accept("**")) return base;
  const Level level(*this);
  return Make(Syntax::kBinary, place, "**", std::move(base), Unary());
}

Node Parser::Postfix() {
  Node value = Atom();
  while (true) {
    if (At("(")) {
      value = Call(std::move(value));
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

Node Parser::Subscript(Node value) {
  Node node = Make(Syntax::kIndex, Here(), "", std::move(value));
  Take();
  Adopt(node, At(":") ? Node() : Expression());
  if (Accept(":")) {
    node.kind = Syntax::kSlice;
    Adopt(node, AtExpression() ? Expression() : Node());
    Adopt(node, Accept(":") && AtExpression() ? Expression() : Node());
  } else {
    while (Accept(",") && !At("]")) {
      if (At("..."))
        Here().Fail("there is no '...', and a field cannot hold a tuple; write list[int]");
      Adopt(node, Expression());
    }
  }
  Expect("]");
  return node;
}

Node Parser::Call(Node callee) {
  const Place start = callee.place;
  Node call = Make(Syntax::kCall, start, "", std::move(callee));
  Take();
  while (!At(")")) {
    const Place place = Here();
    if (At(Token::Kind::kName) && At("=", 1)) {
      const std::string name = ExpectName();
      Take();
      if (name == "key" && At("lambda")) {
        place.Fail("there is no key= and no lambda; compare tuples: min((cost(x), x) for x in xs)");
      }
      Adopt(call, Make(Syntax::kKeyword, place, name, Expression()));
    } else {
      if (call.children.back().kind == Syntax::kKeyword) {
        place.Fail("an argument without a name cannot follow one with a name; move it forward");
      }
      Node argument = Item();
      Adopt(call, At("for") ? Generator(std::move(argument)) : std::move(argument));
    }
    if (!Accept(",")) break;
  }
  if (!Accept(")")) Unexpected("',' or ')'");
  return call;
}

Node Parser::Atom() {
  const Place place = Here();
  if (At(Token::Kind::kName)) return Make(Syntax::kName, place, Take().text);
  if (At(Token::Kind::kNumber)) return Number();
  if (At(Token::Kind::kDecimal)) return Decimal();
  if (At(Token::Kind::kString)) return Strings();
  if (At("True") || At("False") || At("None")) return Make(Syntax::kConstant, place, Take().text);
  if (At("(")) return Display(Syntax::kTuple, ")");
  if (At("[")) return Display(Syntax::kList, "]");
  if (At("{")) return Display(Syntax::kSet, "}");
  Unexpected("a value");
}

// Whatever stands in brackets: items, a comprehension, or one expression in round ones.
Node Parser::Display(Syntax kind, std::string_view closer) {
  Node display = Make(kind, Here());
  Take();
  if (kind == Syntax::kSet && At("}") && !source_.is_command_line()) display.place.Fail(kNoDicts);
  while (!At(closer)) {
    Node item = Item();
    if (kind == Syntax::kSet && At(":")) display.place.Fail(kNoDicts);
    if (display.children.empty() && At("for")) {
      Node generator = Generator(std::move(item));
      Expect(closer);
      if (kind == Syntax::kTuple) return generator;
      return Make(kind == Syntax::kList ? Syntax::kListOf : Syntax::kSetOf, display.place, "",
                  std::move(generator));
    }
    if (display.children.empty() && kind == Syntax::kTuple && Accept(")")) return item;
    Adopt(display, std::move(item));
    if (!Accept(",")) break;
  }
  if (!Accept(closer)) Unexpected("',' or '" + std::string(closer) + "'");
  return display;
}

Node Parser::Generator(Node item) {
  const Level level(*this);
  const Place start = item.place;
  Node generator = Make(Syntax::kGenerator, start, "", std::move(item));
  while (At("for") || At("if")) {
    const Place place = Here();
    if (Take().text == "if") {
      Adopt(generator, Logic("or"));
    } else {
      Node target = Targets();
      Adopt(generator, Make(Syntax::kForClause, place, "", std::move(target), Logic("or")));
    }
  }
  return generator;
}

}  // namespace zermelo::rules
