#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/rules/syntax/source.h"

namespace zermelo::rules {

// Each kind of Node, with its "text" and (children).
enum class Syntax {
  kAbsent,  // Stands for an optional child that was left out.

  kName,        // "name"
  kHidden,      // "name" of a built-in, which no name in the file can hide
  kInt,         // "hexadecimal digits"
  kFloat,       // "decimal digits", as strtod reads them
  kDecimal,     // "hexadecimal digits of its millionths", on the command line
  kText,        // "the string's value"
  kConstant,    // "True", "False", "None" or "..."
  kTemplate,    // An f-string: (kText or kFormat ...)
  kFormat,      // "r" for !r, "s" for !s (value, kTemplate of the format or kAbsent)
  kTuple,       // (item ...)
  kList,        // (item ...)
  kSet,         // (item ...)
  kDict,        // (kTuple of a key and a value, or kDoubleStar ...)
  kStar,        // (value)
  kDoubleStar,  // (value)
  kGenerator,   // (item, kForClause or a condition ...)
  kListOf,      // (kGenerator)
  kSetOf,       // (kGenerator)
  kDictOf,      // (kGenerator whose item is a kTuple of a key and a value)
  kForClause,   // (target, iterable)
  kUnary,       // "operator" (value)
  kBinary,      // "operator" (left, right)
  kNot,         // (value)
  kLogic,       // "and" or "or" (value ...)
  kCompare,     // (first, kRelation ...)
  kRelation,    // "operator" (right)
  kChoice,      // (condition, if true, if false)
  kNamed,       // `name := value`: (kName, value)
  kIndex,       // (value, index). Several indexes are one kTuple.
  kSlice,       // (value, start, stop, step)
  kAttribute,   // "name" (value)
  kCall,        // (callee, value or kStar ..., kKeyword or kDoubleStar ...)
  kKeyword,     // "name" (value)
  kLambda,      // As a kDef named "<lambda>", whose body is one kReturn.
  kRefused,     // "why": an expression or a statement that is an error only if it is reached

  kBlock,     // (statement ...)
  kEvaluate,  // (value)
  kAssign,    // (target ..., value)
  kUpdate,    // "operator" (target, value)
  kDelete,    // (kName, kIndex, kSlice or kAttribute)
  kIf,        // (condition, kBlock, condition, kBlock, ..., kBlock of else)
  kFor,       // (target, iterable, kBlock, kBlock of else)
  kWhile,     // (condition, kBlock, kBlock of else)
  kBreak,
  kContinue,
  kReturn,     // (value or kAbsent)
  kAssert,     // (condition, message or kAbsent)
  kRaise,      // "the exception's name", if it gives one (its first argument or kAbsent)
  kTry,        // (kBlock, kBlock of else, kHandler ...)
  kHandler,    // (kName or kAbsent, the exceptions or kAbsent, kBlock)
  kYield,      // (value)
  kYieldFrom,  // (iterable)
  kOuterName,  // "global" or "nonlocal" (kText of the name)
  // (kName, kBlock of parameters, kBlock, kBlock of decorators), with the name as its text too. A
  // parameter is a kKeyword, a kStar or a kDoubleStar, with its name as its text, and its default
  // or kAbsent. A bare `*` has no name, and a `/` is a kAbsent.
  kDef,
  kClass,   // "name" (kName, kBlock of bases, kBlock, kBlock of decorators)
  kField,   // In a class, `name: type = value`: "name" (kName, type, value or kAbsent)
  kImport,  // "the name bound", or "*" (kText such as "math", "math.sqrt" or "math.*", or a
            // kRefused
  // for where the name is used)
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
