// The parser's patterns, which match.cc turns into tests. Until then a pattern is a Node that looks
// like the expression it resembles:
//
//   kName       a capture, or `_`
//   kNamed      `pattern as name`: (kName, pattern)
//   kLogic      alternatives: (pattern ...)
//   kList       a sequence: (pattern, or kStar of a kName ...)
//   kDict       a mapping: (kTuple of a key and a pattern ..., at most one kDoubleStar of a kName)
//   kCall       a class: (its name, pattern ..., kKeyword of a pattern ...)
//
// Any other kind is a value to compare with.

#include <string>
#include <string_view>
#include <utility>

#include "core/rules/syntax/parser.h"

namespace zermelo::rules {

// What follows `case`: one pattern, or a sequence without brackets.
Node Parser::Patterns() {
  Node sequence = Make(Syntax::kList, Here());
  Node first = PatternItem();
  if (!At(",")) return Unstarred(std::move(first));
  Adopt(sequence, std::move(first));
  while (Accept(",") && AtExpression() && !At("if")) Adopt(sequence, PatternItem());
  return sequence;
}

Node Parser::PatternItem() {
  const Place place = Here();
  return Accept("*") ? Make(Syntax::kStar, place, "", Name()) : Pattern();
}

Node Parser::Pattern() {
  const Level level(*this);
  const Place place = Here();
  Node pattern = ClosedPattern();
  if (At("|")) {
    pattern = Make(Syntax::kLogic, place, "or", std::move(pattern));
    while (Accept("|")) Adopt(pattern, ClosedPattern());
  }
  if (!Accept("as")) return pattern;
  return Make(Syntax::kNamed, place, "", Name(), std::move(pattern));
}

Node Parser::ClosedPattern() {
  if (At("(") || At("[")) return SequencePattern();
  if (At("{")) return MappingPattern();
  const bool is_name = At(Token::Kind::kName);
  Node value = ValuePattern();
  return is_name && At("(") ? ClassPattern(std::move(value)) : std::move(value);
}

// A literal, or a name with any number of dots.
Node Parser::ValuePattern() {
  const auto at_number = [&](size_t ahead) {
    return Peek(ahead).kind == Token::Kind::kNumber || Peek(ahead).kind == Token::Kind::kDecimal;
  };
  if (At(Token::Kind::kString) || At("None") || At("True") || At("False")) return Atom();
  if (at_number(At("-") ? 1 : 0)) {
    const Place place = Here();
    Node number = Accept("-") ? Make(Syntax::kUnary, place, "-", Atom()) : Atom();
    // An imaginary number is a call, which would be taken for a class's pattern.
    if (number.kind == Syntax::kCall) number = Make(Syntax::kUnary, place, "+", std::move(number));
    const bool is_complex = (At("+") || At("-")) && at_number(1) &&
                            (Peek(1).text.ends_with('j') || Peek(1).text.ends_with('J'));
    if (!is_complex) return number;
    const std::string sign(Take().text);
    return Make(Syntax::kBinary, place, sign, std::move(number), Atom());
  }
  if (!At(Token::Kind::kName)) Unexpected("a pattern");
  Node value = Name();
  while (Accept(".")) {
    const Place place = Here();
    value = Make(Syntax::kAttribute, place, ExpectName(), std::move(value));
  }
  return value;
}

// Or one pattern in round brackets.
Node Parser::SequencePattern() {
  Node sequence = Make(Syntax::kList, Here());
  const std::string_view closer = Take().text == "(" ? ")" : "]";
  while (!At(closer)) {
    Node item = PatternItem();
    if (sequence.children.empty() && Accept(")")) return Unstarred(std::move(item));
    Adopt(sequence, std::move(item));
    if (!Accept(",")) break;
  }
  ExpectCloser(closer);
  return sequence;
}

Node Parser::MappingPattern() {
  Node mapping = Make(Syntax::kDict, Here());
  Take();
  while (!At("}")) {
    const Place place = Here();
    if (Accept("**")) {
      Adopt(mapping, Make(Syntax::kDoubleStar, place, "", Name()));
      Accept(",");
      Expect("}");
      return mapping;
    }
    Node key = ValuePattern();
    if (key.kind == Syntax::kName) {
      place.Fail("a key in a pattern must be a literal or a dotted name; test others after if");
    }
    Expect(":");
    Adopt(mapping, Make(Syntax::kTuple, place, "", std::move(key), Pattern()));
    if (!Accept(",")) break;
  }
  ExpectCloser("}");
  return mapping;
}

Node Parser::ClassPattern(Node name) {
  const Place start = name.place;
  Node pattern = Make(Syntax::kCall, start, "", std::move(name));
  Take();
  while (!At(")")) {
    const Place place = Here();
    if (At("=", 1)) {
      const std::string attribute = ExpectName();
      Take();
      Adopt(pattern, Make(Syntax::kKeyword, place, attribute, Pattern()));
    } else if (pattern.children.back().kind == Syntax::kKeyword) {
      place.Fail("a pattern without a name cannot follow one with a name; move it forward");
    } else {
      Adopt(pattern, Pattern());
    }
    if (!Accept(",")) break;
  }
  ExpectCloser(")");
  return pattern;
}

}  // namespace zermelo::rules
