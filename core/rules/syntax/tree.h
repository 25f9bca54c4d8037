#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/rules/syntax/source.h"

namespace zermelo::rules {

// Each kind of Node, with its "text" and (children).
enum class Syntax {
  kAbsent,  // Stands for an optional child that was left out.

  kName,       // "name"
  kInt,        // "hexadecimal digits"
  kDecimal,    // "hexadecimal digits of its millionths", on the command line
  kText,       // "the string's value"
  kConstant,   // "True", "False" or "None"
  kTemplate,   // An f-string: (kText or kFormat ...)
  kFormat,     // "r" for !r, "s" for !s (value, kTemplate of the format or kAbsent)
  kTuple,      // (item ...)
  kList,       // (item ...)
  kSet,        // (item ...)
  kStar,       // (value)
  kGenerator,  // (item, kForClause or a condition ...)
  kListOf,     // (kGenerator)
  kSetOf,      // (kGenerator)
  kForClause,  // (target, iterable)
  kUnary,      // "operator" (value)
  kBinary,     // "operator" (left, right)
  kNot,        // (value)
  kLogic,      // "and" or "or" (value ...)
  kCompare,    // (first, kRelation ...)
  kRelation,   // "operator" (right)
  kChoice,     // (condition, if true, if false)
  kIndex,      // (value, index ...), with several indexes only in a field's type
  kSlice,      // (value, start, stop, step)
  kAttribute,  // "name" (value)
  kCall,       // (callee, value, kStar or kKeyword ...)
  kKeyword,    // "name" (value)

  kBlock,     // (statement ...)
  kEvaluate,  // (value)
  kAssign,    // (target ..., value)
  kUpdate,    // "operator" (target, value)
  kIf,        // (condition, kBlock, condition, kBlock, ..., kBlock of else)
  kFor,       // (target, iterable, kBlock, kBlock of else)
  kWhile,     // (condition, kBlock, kBlock of else)
  kBreak,
  kContinue,
  kReturn,     // (value or kAbsent)
  kAssert,     // (condition, message or kAbsent)
  kYield,      // (value)
  kYieldFrom,  // (iterable)
  kDef,        // "name" (kBlock of kKeyword with a default or kAbsent, kBlock)
  kClass,      // (kField ...)
  kField,      // "name" (type, start value)
  kImport,     // "the name bound" (kName of the module or function)
};

// A piece of a syntax tree, which is never deeper than kMostNesting.
struct Node {
  const Node& operator[](size_t i) const { return children[i]; }
  bool absent() const { return kind == Syntax::kAbsent; }
  bool IsName(std::string_view name) const { return kind == Syntax::kName && text == name; }

  Syntax kind = Syntax::kAbsent;
  Place place;
  std::string text;
  std::vector<Node> children;
  int depth = 0;
};

// Visits `node` and everything in it, parents first.
template <typename Visitor>
void Walk(const Node& node, const Visitor& visit) {
  visit(node);
  for (const Node& child : node.children) Walk(child, visit);
}

// About the most that parsing `text` can take. Text past kMostSourceBytes is refused unread.
size_t BytesToParse(std::string_view text);

// Both throw Error for bad syntax, and for Python that is not part of the language.
Node ParseFile(const Source& source);  // A kBlock.
Node ParseFormula(const Source& source);

}  // namespace zermelo::rules
