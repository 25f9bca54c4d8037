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
  if (text.size() > kMostSourceBytes) return 0;
  return text.size() * (sizeof(Node) + 2 * sizeof(Token)) + MostPatternNodes(text) * sizeof(Node);
}

void Adopt(Node& parent, Node child) {
  parent.depth = std::max(parent.depth, child.depth + 1);
  if (parent.depth > kMostNesting) FailNesting(parent.place);
  parent.children.push_back(std::move(child));
}

Node ParseFile(const Source& source) { return Parser(source, ReadFileTokens(source)).File(); }

Node ParseFormula(const Source& source) {
  return Parser(source, ReadExpressionTokens(source, 0, source.text().size())).WholeExpression();
}

Parser::Level::Level(Parser& parser) : parser_(parser) {
  if (++parser.depth_ > kMostNesting) FailNesting(parser.Here());
}

Node Parser::File() {
  has_main_block_ = std::ranges::count(tokens_, "__name__", &Token::text) > 0;
  pattern_nodes_left_ = MostPatternNodes(source_.text());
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

bool Parser::AtEndOfStatement(size_t ahead) const {
  const Token::Kind kind = Peek(ahead).kind;
  return kind == Token::Kind::kNewline || kind == Token::Kind::kEnd || At(";", ahead);
}

}  // namespace zermelo::rules
