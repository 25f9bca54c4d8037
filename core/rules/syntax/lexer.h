#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/rules/syntax/source.h"

namespace zermelo::rules {

struct Token {
  enum class Kind {
    kName,
    kKeyword,
    kNumber,
    kDecimal,  // A number with a point or an exponent.
    kString,
    kSymbol,
    kNewline,
    kIndent,
    kDedent,
    kEnd
  };

  Kind kind;
  std::string_view text;  // As written: a string keeps its prefix, quotes and escapes.
  size_t offset;
};

// The tokens of a whole file, the last of which is kEnd.
std::vector<Token> ReadFileTokens(const Source& source);

// The tokens of an expression between two offsets, where lines and indentation mean nothing.
std::vector<Token> ReadExpressionTokens(const Source& source, size_t begin, size_t end);

}  // namespace zermelo::rules
