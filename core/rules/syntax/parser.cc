#include "core/rules/syntax/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/rules/limits.h"

namespace zermelo::rules {
namespace {

// What to say when a token that the language has no use for turns up.
constexpr auto kAdvice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/", "'/' would give a float, and there are none; write // to divide integers"},
    {"/=", "'/=' would give a float, and there are none; write //= to divide integers"},
    {"lambda", "there are no lambdas; write a def at the top level, or a comprehension"},
    {"try", "there are no exceptions; test the condition with if"},
    {"except", "there are no exceptions; test the condition with if"},
    {"finally", "there are no exceptions; test the condition with if"},
    {"raise", "there are no exceptions; write assert condition, \"message\""},
    {"global",
     "top-level values are read-only in functions, so there is no global; pass the "
     "value in and return the new one, or make it a field of State"},
    {"nonlocal", "there is no nonlocal; pass the value in and return the new one"},
    {"del", "there is no del; write items.pop(i), or build a list without the item"},
    {"with", "there is no with: rules can only compute"},
    {"async", "there is no async; write a plain def"},
    {"await", "there is no await; call the function"},
    {"yield", "yield has no value here; put it at the start of a line of its own"},
    {"@", "there are no decorators and no '@'; remove it (positions are remembered anyway)"},
    {":=", "there is no ':='; assign the value on a line of its own"},
    {"...", "there is no '...'; write pass"},
    {"**", "arguments cannot be unpacked with '**'; name each one"},
    {"&&", "there is no '&&'; write and"},
    {"||", "there is no '||'; write or"},
    {"<>", "there is no '<>'; write !="},
    {"?", "there is no '?'; write x if condition else y"},
    {"!", "there is no '!'; write not"},
});

[[noreturn]] void FailNesting(Place place) {
  place.Fail(fmt::format("this is nested or chained past the limit of {} levels; split it up",
                         kMostNesting),
             Reason::kLimitPassed);
}

}  // namespace

size_t BytesToParse(std::string_view text) {
  return text.size() > kMostSourceBytes ? 0 : text.size() * (sizeof(Node) + 2 * sizeof(Token));
}

Node ParseFile(const Source& source) { return Parser(source, ReadFileTokens(source)).File(); }

Node ParseFormula(const Source& source) {
  return Parser(source, ReadExpressionTokens(source, 0, source.text().size())).WholeExpression();
}

Parser::Level::Level(Parser& parser) : parser_(parser) {
  if (++parser.depth_ > kMostNesting) FailNesting(parser.Here());
}

Node Parser::File() {
  Node block = Make(Syntax::kBlock, {&source_, 0});
  while (!At(Token::Kind::kEnd)) Statement(block);
  return block;
}

Node Parser::WholeExpression() {
  Node value = Expressions();
  if (!At(Token::Kind::kEnd)) Unexpected("an operator or the end of the expression");
  return value;
}

const Token& Parser::Peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::Take() {
  const Token& token = Peek();
  ++next_;
  return token;
}

bool Parser::At(std::string_view word, size_t ahead) const { return Peek(ahead).text == word; }

bool Parser::Accept(std::string_view word) {
  if (!At(word)) return false;
  Take();
  return true;
}

bool Parser::Accept(Token::Kind kind) {
  if (!At(kind)) return false;
  Take();
  return true;
}

void Parser::Expect(std::string_view word) {
  if (!Accept(word)) Unexpected(Quote(word));
}

std::string Parser::ExpectName() {
  if (!At(Token::Kind::kName)) Unexpected("a name");
  return std::string(Take().text);
}

void Parser::Unexpected(std::string_view wanted) const {
  for (const auto& [word, advice] : kAdvice) {
    if (At(word)) Here().Fail(advice);
  }
  if (At(Token::Kind::kIndent)) Here().Fail("this line is indented, but no block starts above it");
  std::string found = Quote(Peek().text);
  if (At(Token::Kind::kNewline)) found = "the end of the line";
  if (At(Token::Kind::kEnd) || At(Token::Kind::kDedent)) found = "nothing more";
  Here().Fail(fmt::format("expected {}, but found {}{}", wanted, found,
                          At("=") ? "; write == to compare" : ""));
}

void Parser::Adopt(Node& parent, Node child) {
  parent.depth = std::max(parent.depth, child.depth + 1);
  if (parent.depth > kMostNesting) FailNesting(parent.place);
  parent.children.push_back(std::move(child));
}

}  // namespace zermelo::rules
