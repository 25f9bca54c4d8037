#include "core/rules/syntax/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/rules/syntax/utf8.h"

namespace zermelo::rules {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

// Longest first.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==", "!=",
     "->",  ":=",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "@=", "&&", "||",
     "<>",  "?",   "+",   "-",   "*",   "/",  "%",  "&",  "|",  "^",  "~",  "<",  ">",
     "(",   ")",   "[",   "]",   "{",   "}",  ",",  ":",  ".",  ";",  "=",  "@",  "!"});

// The keywords that may touch the end of a number, as in `1if x else 2`.
constexpr auto kAfterNumbers =
    std::to_array<std::string_view>({"and", "else", "for", "if", "in", "is", "not", "or"});

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

// Letters of any alphabet may be in a name, but not the punctuation that word processors put in.
bool IsNameCharacter(char32_t code) {
  if (code < 0x80) return absl::ascii_isalnum(static_cast<unsigned char>(code)) || code == '_';
  if (code >= 0x2102 && code <= 0x2138) return code != 0x2122;  // Such as the double-struck N.
  return code >= 0xc0 && code != 0xd7 && code != 0xf7 && (code < 0x2000 || code > 0x3040) &&
         code < 0xfe00;
}

class Lexer {
 public:
  Lexer(const Source& source, size_t begin, size_t end, bool has_lines)
      : source_(source), text_(source.text().substr(0, end)), at_(begin), has_lines_(has_lines) {}

  std::vector<Token> Read() && {
    if (has_lines_) ReadIndentation();
    while (at_ < text_.size()) ReadNext();
    if (!open_.empty()) {
      source_.Fail(open_.back(), fmt::format("this '{}' is never closed", text_[open_.back()]));
    }
    for (; indents_.size() > 1; indents_.pop_back()) Add(Token::Kind::kDedent, 0);
    Add(Token::Kind::kEnd, 0);
    return std::move(tokens_);
  }

 private:
  // The width of an indentation, with tabs as 8 columns and as 1. Both must tell the same story.
  using Indent = std::pair<size_t, size_t>;

  char Peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void Add(Token::Kind kind, size_t length) {
    tokens_.push_back({kind, text_.substr(at_, length), at_});
    at_ += length;
  }

  void ReadNext() {
    const char c = Peek();
    if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (c == '#') {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (c == '\\' && Peek(1) == '\n') {
      at_ += 2;
    } else if (c == '\n') {
      ReadLineEnd();
    } else if (absl::ascii_isdigit(c) || (c == '.' && absl::ascii_isdigit(Peek(1)))) {
      ReadNumber();
    } else {
      ReadWordOrSymbol();
    }
  }

  void ReadLineEnd() {
    if (!has_lines_ || !open_.empty()) {
      ++at_;
      return;
    }
    Add(Token::Kind::kNewline, 1);
    ReadIndentation();
  }

  // Skips lines without code, and opens or closes blocks for the next one.
  void ReadIndentation() {
    Indent indent;
    for (; at_ < text_.size(); ++at_) {
      if (Peek() == '#') at_ = text_.find('\n', at_);
      if (Peek() == '\n' || Peek() == '\f') {
        indent = {};
      } else if (Peek() == ' ' || Peek() == '\t') {
        indent = {Peek() == ' ' ? indent.first + 1 : indent.first / 8 * 8 + 8, indent.second + 1};
      } else {
        ChangeIndentation(indent);
        return;
      }
    }
  }

  void ChangeIndentation(Indent indent) {
    if (indent.first > indents_.back().first && indent.second > indents_.back().second) {
      indents_.push_back(indent);
      Add(Token::Kind::kIndent, 0);
    }
    for (; indent.first < indents_.back().first; indents_.pop_back()) Add(Token::Kind::kDedent, 0);
    if (indent != indents_.back()) {
      source_.Fail(at_,
                   "this line's indentation matches no line above it; indent every line of a block "
                   "alike, with spaces or with tabs");
    }
  }

  size_t WordLength(size_t ahead = 0) const {
    std::string_view rest = text_.substr(at_ + ahead);
    for (std::string_view next = rest; !next.empty(); rest = next) {
      if (!IsNameCharacter(TakeCharacter(next).value_or(0))) break;
    }
    return text_.size() - rest.size() - at_ - ahead;
  }

  size_t SkipDigits(size_t ahead) const {
    while (absl::ascii_isdigit(Peek(ahead)) || Peek(ahead) == '_') ++ahead;
    return ahead;
  }

  // Such as 12, 0xff, 1.5 or 1e-3, with any letters that follow. The parser checks the digits.
  void ReadNumber() {
    const size_t whole = SkipDigits(0);
    size_t length = whole;
    if (Peek(length) == '.' && Peek(length + 1) == '.') {
      source_.Fail(at_, "there is no a..b in an expression; write a <= n <= b");
    }
    if (Peek(length) == '.') length = SkipDigits(length + 1);
    while (Peek(length) == '.' && absl::ascii_isdigit(Peek(length + 1))) {
      length = SkipDigits(length + 1);
    }
    if (absl::ascii_tolower(Peek(length)) == 'e') {
      const size_t digit = length + (Peek(length + 1) == '+' || Peek(length + 1) == '-' ? 2 : 1);
      if (absl::ascii_isdigit(Peek(digit))) length = SkipDigits(digit);
    }
    const std::string_view letters = text_.substr(at_ + length, WordLength(length));
    const bool is_keyword = std::ranges::count(kAfterNumbers, letters) > 0;
    Add(length == whole ? Token::Kind::kNumber : Token::Kind::kDecimal,
        length + (is_keyword ? 0 : letters.size()));
  }

  void ReadWordOrSymbol() {
    const size_t length = WordLength();
    const std::string_view word = text_.substr(at_, length);
    const bool is_prefix = length <= 2 && word.find_first_not_of("rRfFuUbB") == std::string::npos;
    if (is_prefix && (Peek(length) == '"' || Peek(length) == '\'')) {
      ReadString(length);
    } else if (length == 0) {
      ReadSymbol();
    } else {
      const bool is_keyword = std::ranges::find(kKeywords, word) != kKeywords.end();
      Add(is_keyword ? Token::Kind::kKeyword : Token::Kind::kName, length);
    }
  }

  void ReadString(size_t prefix) {
    const char mark = Peek(prefix);
    const std::string quote(Peek(prefix + 1) == mark && Peek(prefix + 2) == mark ? 3 : 1, mark);
    for (size_t end = at_ + prefix + quote.size(); end < text_.size(); ++end) {
      if (text_.substr(end).starts_with(quote)) {
        Add(Token::Kind::kString, end + quote.size() - at_);
        return;
      }
      if (text_[end] == '\n' && quote.size() == 1) break;
      if (text_[end] == '\\') ++end;
    }
    source_.Fail(at_, fmt::format("this string is never closed; end it with {}", quote));
  }

  void ReadSymbol() {
    std::string_view rest = text_.substr(at_);
    const auto* symbol = std::ranges::find_if(
        kSymbols, [&](std::string_view candidate) { return rest.starts_with(candidate); });
    if (symbol == kSymbols.end()) {
      source_.Fail(at_, fmt::format("the character U+{:04X} has no meaning here; retype it with "
                                    "plain spaces, quotes and operators",
                                    static_cast<uint32_t>(TakeCharacter(rest).value_or(0))));
    }
    if (kOpeners.find(Peek()) != std::string_view::npos) open_.push_back(at_);
    if (const size_t kind = kClosers.find(Peek()); kind != std::string_view::npos) {
      if (open_.empty()) source_.Fail(at_, fmt::format("this '{}' closes nothing", Peek()));
      if (const char opener = text_[open_.back()]; opener != kOpeners[kind]) {
        source_.Fail(at_, fmt::format("this '{}' does not match the open '{}'", Peek(), opener));
      }
      open_.pop_back();
    }
    Add(Token::Kind::kSymbol, symbol->size());
  }

  const Source& source_;
  std::string_view text_;
  size_t at_;
  bool has_lines_;
  std::vector<Token> tokens_;
  std::vector<size_t> open_;  // Offsets of unclosed brackets.
  std::vector<Indent> indents_ = {Indent()};
};

}  // namespace

std::vector<Token> ReadFileTokens(const Source& source) {
  return Lexer(source, 0, source.text().size(), /*has_lines=*/true).Read();
}

std::vector<Token> ReadExpressionTokens(const Source& source, size_t begin, size_t end) {
  return Lexer(source, begin, end, /*has_lines=*/false).Read();
}

}  // namespace zermelo::rules
