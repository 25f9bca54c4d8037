// The parser's strings and f-strings.

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/rules/syntax/parser.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

// The digits that must follow a backslash and `letter`.
size_t HexDigitsAfter(char letter) {
  if (letter == 'x') return 2;
  if (letter == 'u') return 4;
  return letter == 'U' ? 8 : 0;
}

// The text at the end of an f-string's pieces, to be added to.
std::string& LastText(Node& pieces) {
  if (pieces.children.empty() || pieces.children.back().kind != Syntax::kText) {
    pieces.children.push_back({Syntax::kText, pieces.place});
  }
  return pieces.children.back().text;
}

}  // namespace

// Neighbouring literals, which are one string.
Node Parser::Strings() {
  Node pieces = Make(Syntax::kTemplate, Here());
  LastText(pieces);
  Node refusal;
  while (At(Token::Kind::kString)) {
    const Token& token = Take();
    const size_t start = token.text.find_first_of("'\"");
    const std::string prefix = absl::AsciiStrToLower(std::string(token.text.substr(0, start)));
    const auto has = [&](char letter) { return prefix.find(letter) != std::string::npos; };
    if (has('b')) {
      refusal = Make(Syntax::kRefused, {&source_, token.offset},
                     "there are no bytes; drop the b, or use a list of ints");
      continue;
    }
    const size_t marks = token.text.substr(start, 3) == std::string(3, token.text[start]) ? 3 : 1;
    Quoted quoted{token.offset + start + marks, token.offset + token.text.size() - marks, has('r')};
    if (has('f')) Template(quoted, /*is_format=*/false, pieces);
    while (quoted.at < quoted.end) Character(quoted, LastText(pieces));
    if (!quoted.refusal.absent()) refusal = std::move(quoted.refusal);
  }
  if (!refusal.absent()) return refusal;
  return pieces.children.size() == 1 ? std::move(pieces.children[0]) : std::move(pieces);
}

// Reads an f-string to its end, or the format of one of its values up to the closing brace.
void Parser::Template(Quoted& quoted, bool is_format, Node& pieces) {
  while (quoted.at < quoted.end) {
    const std::string_view rest = source_.text().substr(quoted.at, quoted.end - quoted.at);
    if (!is_format && (rest.starts_with("{{") || rest.starts_with("}}"))) {
      LastText(pieces) += rest[0];
      quoted.at += 2;
    } else if (rest[0] == '{') {
      Replacement(quoted, pieces);
    } else if (rest[0] == '}') {
      if (is_format) return;
      source_.Fail(quoted.at, "this '}' closes nothing; write }} for the character itself");
    } else {
      Character(quoted, LastText(pieces));
    }
  }
}

// {value=!conversion:format}
void Parser::Replacement(Quoted& quoted, Node& pieces) {
  const Level level(*this);
  const std::string_view text = source_.text().substr(0, quoted.end);
  const Place place{&source_, quoted.at++};
  const size_t end = EndOfReplacedValue(quoted);
  Node node = Make(Syntax::kFormat, place);
  if (end < quoted.end) {
    const size_t last = text.find_last_not_of(" \t\n", end - 1);
    const bool is_echoed = text[last] == '=';
    Parser inner(source_, ReadExpressionTokens(source_, quoted.at, is_echoed ? last : end), depth_);
    Adopt(node, inner.WholeExpression());
    if (is_echoed) LastText(pieces) += text.substr(quoted.at, end - quoted.at);
    if (is_echoed && text[end] == '}') node.text = "r";
  }
  quoted.at = end;
  if (text.substr(end).starts_with('!')) {
    const std::string_view letter = text.substr(end + 1, 1);
    if (letter != "r" && letter != "s" && letter != "a") {
      source_.Fail(end, "write !r, !s or neither");
    }
    node.text = letter == "s" ? "s" : "r";
    quoted.at += 2;
  }
  Node format;
  if (text.substr(quoted.at).starts_with(':')) {
    format = Make(Syntax::kTemplate, {&source_, quoted.at++});
    Template(quoted, /*is_format=*/true, format);
  }
  Adopt(node, std::move(format));
  if (!text.substr(quoted.at++).starts_with('}')) {
    place.Fail(
        "this '{' is never closed; write {{ for the character itself, and the other kind of quote "
        "inside braces");
  }
  Adopt(pieces, std::move(node));
}

size_t Parser::EndOfReplacedValue(const Quoted& quoted) const {
  const std::string_view text = source_.text();
  int open = 0;
  for (size_t at = quoted.at; at < quoted.end; ++at) {
    const char c = text[at];
    if (open == 0 && (c == '}' || c == ':' || (c == '!' && text[at + 1] != '='))) return at;
    if (c == '(' || c == '[' || c == '{') ++open;
    if (c == ')' || c == ']' || c == '}') --open;
    if (c == '\'' || c == '"') at = std::min(text.find(c, at + 1), quoted.end);
  }
  return quoted.end;
}

// Moves one byte or one escape to `text`.
void Parser::Character(Quoted& quoted, std::string& text) const {
  constexpr std::string_view kEscapes = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const size_t start = quoted.at++;
  const std::string_view rest = source_.text().substr(start, quoted.end - start);
  const char letter = rest[0] == '\\' && !quoted.is_raw && rest.size() > 1 ? rest[1] : '\0';
  const size_t hex_digits = HexDigitsAfter(letter);
  const auto refuse = [&](std::string_view why) {
    quoted.refusal = Make(Syntax::kRefused, {&source_, start}, why);
  };
  if (const size_t escape = kEscapes.find(letter); escape != std::string_view::npos) {
    text += kMeanings[escape];
    ++quoted.at;
  } else if (letter == '\n') {
    ++quoted.at;
  } else if (hex_digits > 0 || (letter >= '0' && letter <= '7')) {
    const std::string_view digits = hex_digits > 0 ? rest.substr(2, hex_digits) : rest.substr(1, 3);
    uint32_t code = 0;
    const char* end =
        std::from_chars(digits.begin(), digits.end(), code, hex_digits > 0 ? 16 : 8).ptr;
    if (std::cmp_less(end - digits.begin(), hex_digits) || code > 0x10ffff) {
      source_.Fail(start, "this escape names no character; write \\\\ for a backslash");
    }
    if (IsCharacter(code)) {
      AppendUtf8(code, text);
    } else {
      refuse("a string cannot hold half of a surrogate pair; write the character itself");
    }
    quoted.at = start + (end - rest.begin());
  } else if (letter == 'N') {
    refuse("there is no \\N{...}; write the character itself");
    quoted.at = start + std::min(rest.find('}'), rest.size() - 1) + 1;
  } else {
    text += rest[0];
  }
}

}  // namespace zermelo::rules
