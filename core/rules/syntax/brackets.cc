// The parser's expressions in brackets: subscripts, arguments, displays and comprehensions.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

// Whether IndexOrSlice gave a slice that is yet to be applied, and not a whole `a[i:j]`.
bool IsBareSlice(const Node& index) { return index.kind == Syntax::kSlice && index[0].absent(); }

Syntax ComprehensionOf(Syntax display) {
  if (display == Syntax::kList) return Syntax::kListOf;
  return display == Syntax::kSet ? Syntax::kSetOf : Syntax::kDictOf;
}

}  // namespace

Node Parser::Subscript(Node value) {
  Node node = Make(Syntax::kIndex, Here(), "", std::move(value));
  Take();
  Node indexes = Make(Syntax::kTuple, Here());
  Node first = IndexOrSlice();
  if (At(",") || first.kind == Syntax::kStar) {
    Adopt(indexes, std::move(first));
    while (Accept(",") && !At("]")) Adopt(indexes, IndexOrSlice());
    if (std::ranges::any_of(indexes.children, IsBareSlice)) {
      indexes = Make(Syntax::kRefused, indexes.place,
                     "a slice cannot be one of several indexes; write [row[a:b] for row in rows]");
    }
    Adopt(node, std::move(indexes));
  } else if (IsBareSlice(first)) {
    node.kind = Syntax::kSlice;
    for (const size_t i : {1, 2, 3}) Adopt(node, std::move(first.children[i]));
  } else {
    Adopt(node, std::move(first));
  }
  Expect("]");
  return node;
}

// A slice is a kSlice whose value is kAbsent.
Node Parser::IndexOrSlice() {
  const Place place = Here();
  Node start = At(":") ? Node() : Item();
  if (!Accept(":")) return start;
  Node slice = Make(Syntax::kSlice, place, "", Node(), Unstarred(std::move(start)));
  Adopt(slice, AtExpression() ? Expression() : Node());
  Adopt(slice, Accept(":") && AtExpression() ? Expression() : Node());
  return slice;
}

// Adds what stands in round brackets to `call`, with the named arguments last.
void Parser::Arguments(Node& call) {
  Take();
  std::vector<Node> named;
  std::set<std::string_view> names;
  while (!At(")")) {
    const Place place = Here();
    if (At(Token::Kind::kName) && At("=", 1)) {
      const std::string_view name = Take().text;
      if (!names.insert(name).second) {
        place.Fail(fmt::format("the argument {} is given twice; remove one", Quote(name)));
      }
      Take();
      named.push_back(Make(Syntax::kKeyword, place, name, Expression()));
    } else if (Accept("**")) {
      named.push_back(Make(Syntax::kDoubleStar, place, "", Expression()));
    } else {
      if (!named.empty() && !At("*")) {
        place.Fail("an argument without a name cannot follow one with a name; move it forward");
      }
      Node argument = Item();
      Adopt(call, AtForClause() ? Generator(std::move(argument)) : std::move(argument));
    }
    if (!Accept(",")) break;
  }
  ExpectCloser(")");
  for (Node& argument : named) Adopt(call, std::move(argument));
}

// Whatever stands in round or square brackets.
Node Parser::Display(Syntax kind, std::string_view closer) {
  Node display = Make(kind, Here());
  Take();
  if (Accept(closer)) return display;
  Node first = Item();
  if (kind == Syntax::kTuple && Accept(")")) return Unstarred(std::move(first));
  return Items(std::move(display), std::move(first), closer);
}

// A set or a dict. On the command line, braces mostly hold a setting's numbers, and so {} is a set.
Node Parser::Braces() {
  const Place place = Here();
  Take();
  if (Accept("}")) return Make(source_.is_command_line() ? Syntax::kSet : Syntax::kDict, place);
  if (At("**")) return Items(Make(Syntax::kDict, place), Entry(), "}");
  const Place start = Here();
  Node first = Item();
  if (!Accept(":")) return Items(Make(Syntax::kSet, place), std::move(first), "}");
  Node key = Unstarred(std::move(first));
  Node entry = Make(Syntax::kTuple, start, "", std::move(key), Expression());
  return Items(Make(Syntax::kDict, place), std::move(entry), "}");
}

// `key: value` or `**other`.
Node Parser::Entry() {
  const Place place = Here();
  if (Accept("**")) return Make(Syntax::kDoubleStar, place, "", Expression());
  Node key = Expression();
  Expect(":");
  return Make(Syntax::kTuple, place, "", std::move(key), Expression());
}

// What follows the first item of a display: the others, or the clauses of a comprehension.
Node Parser::Items(Node display, Node first, std::string_view closer) {
  if (AtForClause()) {
    Node generator = Generator(std::move(first));
    Expect(closer);
    if (display.kind == Syntax::kTuple) return generator;
    return Make(ComprehensionOf(display.kind), display.place, "", std::move(generator));
  }
  Adopt(display, std::move(first));
  while (Accept(",") && !At(closer)) {
    Adopt(display, display.kind == Syntax::kDict ? Entry() : Item());
  }
  ExpectCloser(closer);
  return display;
}

void Parser::ExpectCloser(std::string_view closer) {
  if (!Accept(closer)) Unexpected(fmt::format("',' or '{}'", closer));
}

Node Parser::Generator(Node item) {
  const Level level(*this);
  const Place start = item.place;
  if (item.kind == Syntax::kStar || item.kind == Syntax::kDoubleStar) {
    start.Fail("a comprehension cannot unpack its item; add a second for");
  }
  Node generator = Make(Syntax::kGenerator, start, "", std::move(item));
  while (AtForClause() || At("if")) {
    const Place place = Here();
    if (Accept("if")) {
      Adopt(generator, Logic("or"));
      continue;
    }
    const bool is_async = Accept("async");
    Expect("for");
    Node target = Targets();
    Node iterable = Logic("or");
    if (is_async) iterable = Make(Syntax::kRefused, place, kNoAsync);
    Adopt(generator, Make(Syntax::kForClause, place, "", std::move(target), std::move(iterable)));
  }
  return generator;
}

}  // namespace zermelo::rules
