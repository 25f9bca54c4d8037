// Rewrites a match statement as an assignment of its subject to a hidden name, and an if.
//
// A pattern, in the form that patterns.cc describes, becomes an `and` of tests on an expression for
// its subject, such as `name[0].x`. Captures are conditions that are always true. They come after
// the tests, so that a pattern that fails leaves its names alone, as in CPython. Each test holds a
// copy of its subject, which could make the tree quadratic, and so copies draw on an allowance.

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/rules/syntax/parser.h"

namespace zermelo::rules {
namespace {

bool IsWildcard(const Node& pattern) { return pattern.IsName("_"); }

bool IsStarPattern(const Node& pattern) { return pattern.kind == Syntax::kStar; }

// For a pattern that has other cases or alternatives after it.
void RequireRefutable(const Node& pattern) {
  if (pattern.kind == Syntax::kNamed || pattern.kind == Syntax::kLogic) {
    RequireRefutable(pattern.children.back());
  } else if (IsWildcard(pattern)) {
    pattern.place.Fail("'_' matches anything, so no pattern after it is tried; move it to the end");
  } else if (pattern.kind == Syntax::kName) {
    pattern.place.Fail(fmt::format(
        "a bare name matches anything, so no pattern after it is tried; to compare with it, write "
        "case x if x == {}",
        pattern.text));
  }
}

// The index of the item that has `count` items before it.
Node FromFront(Place place, size_t count) {
  return Make(Syntax::kInt, place, fmt::format("{:x}", count));
}

// The index of the first of the last `count` items.
Node FromBack(Place place, size_t count) {
  return Make(Syntax::kUnary, place, "-", FromFront(place, count));
}

template <typename... Arguments>
Node CallHidden(Place place, std::string_view name, Arguments... arguments) {
  return Make(Syntax::kCall, place, "", Make(Syntax::kHidden, place, name),
              std::move(arguments)...);
}

Node Relate(Place place, Node left, std::string_view relation, Node right) {
  return Make(Syntax::kCompare, place, "", std::move(left),
              Make(Syntax::kRelation, place, relation, std::move(right)));
}

// The condition for one case, or for one alternative.
class PatternTest {
 public:
  explicit PatternTest(size_t& nodes_left) : nodes_left_(nodes_left) {}

  void Add(const Node& pattern, const Node& subject) {
    const Place place = pattern.place;
    switch (pattern.kind) {
      case Syntax::kName:
        Capture(pattern, subject);
        break;
      case Syntax::kNamed:
        Add(pattern[1], subject);
        Capture(pattern[0], subject);
        break;
      case Syntax::kLogic:
        AddAlternatives(pattern, subject);
        break;
      case Syntax::kList:
        AddSequence(pattern, subject);
        break;
      case Syntax::kDict:
        AddMapping(pattern, subject);
        break;
      case Syntax::kCall:
        AddClass(pattern, subject);
        break;
      default:
        tests_.push_back(
            Relate(place, Copy(subject), pattern.kind == Syntax::kConstant ? "is" : "==", pattern));
    }
  }

  // `guard` may be kAbsent.
  Node Finish(Place place, Node guard) && {
    Node all = Make(Syntax::kLogic, place, "and");
    for (std::vector<Node>* group : {&tests_, &choices_, &captures_}) {
      for (Node& condition : *group) Adopt(all, std::move(condition));
    }
    if (!guard.absent()) Adopt(all, std::move(guard));
    if (all.children.empty()) return Make(Syntax::kConstant, place, "True");
    return all.children.size() == 1 ? std::move(all.children[0]) : std::move(all);
  }

 private:
  Node Copy(const Node& original) {
    constexpr size_t kNodesAroundCopy = 3;
    size_t cost = kNodesAroundCopy;
    Walk(original, [&](const Node& node) { cost += 1 + node.text.size() / sizeof(Node); });
    if (cost > nodes_left_) {
      original.place.Fail(
          "this file's patterns are too large, or too deeply nested; match the outer part first, "
          "and its items in another match",
          Reason::kLimitPassed);
    }
    nodes_left_ -= cost;
    return original;
  }

  void NoteName(Place place, const std::string& name) {
    if (names_.insert(name).second) return;
    place.Fail(fmt::format("this pattern captures {} twice; rename one, and compare them after if",
                           Quote(name)));
  }

  void Capture(const Node& name, const Node& value) {
    if (IsWildcard(name)) return;
    NoteName(name.place, name.text);
    captures_.push_back(
        CallHidden(name.place, "_always", Make(Syntax::kNamed, name.place, "", name, Copy(value))));
  }

  void AddAlternatives(const Node& pattern, const Node& subject) {
    Node any = Make(Syntax::kLogic, pattern.place, "or");
    std::set<std::string> names;
    for (const Node& alternative : pattern.children) {
      if (&alternative != &pattern.children.back()) RequireRefutable(alternative);
      PatternTest test(nodes_left_);
      test.Add(alternative, subject);
      if (any.children.empty()) names = test.names_;
      if (names != test.names_) {
        alternative.place.Fail(
            "every alternative must capture the same names; give this one a case of its own");
      }
      Adopt(any, std::move(test).Finish(alternative.place, Node()));
    }
    for (const std::string& name : names) NoteName(pattern.place, name);
    (names.empty() ? tests_ : choices_).push_back(std::move(any));
  }

  void AddSequence(const Node& pattern, const Node& subject) {
    const Place place = pattern.place;
    const std::vector<Node>& items = pattern.children;
    const size_t size = items.size();
    const size_t star = std::ranges::find_if(items, IsStarPattern) - items.begin();
    const bool has_star = star < size;
    tests_.push_back(CallHidden(place, "_is_sequence", Copy(subject)));
    tests_.push_back(Relate(place, CallHidden(place, "len", Copy(subject)),
                            has_star ? ">=" : "==", FromFront(place, has_star ? size - 1 : size)));
    for (size_t i = 0; i < size; ++i) {
      const Place at = items[i].place;
      if (i == star) {
        Capture(items[i][0],
                Make(Syntax::kSlice, at, "", CallHidden(at, "list", Copy(subject)),
                     FromFront(at, i), i + 1 < size ? FromBack(at, size - i - 1) : Node(), Node()));
      } else if (IsStarPattern(items[i])) {
        at.Fail("only one name here can have a '*'");
      } else if (!IsWildcard(items[i])) {
        Add(items[i], Make(Syntax::kIndex, at, "", Copy(subject),
                           i < star ? FromFront(at, i) : FromBack(at, size - i)));
      }
    }
  }

  void AddMapping(const Node& pattern, const Node& subject) {
    tests_.push_back(CallHidden(pattern.place, "_is_mapping", Copy(subject)));
    Node keys = Make(Syntax::kTuple, pattern.place);
    for (const Node& entry : pattern.children) {
      if (entry.kind == Syntax::kDoubleStar) break;
      tests_.push_back(Relate(entry.place, Copy(entry[0]), "in", Copy(subject)));
      Add(entry[1], Make(Syntax::kIndex, entry.place, "", Copy(subject), Copy(entry[0])));
      Adopt(keys, Copy(entry[0]));
    }
    if (keys.children.size() < pattern.children.size()) {
      const Node& name = pattern.children.back()[0];
      Capture(name, OtherEntries(name.place, subject, std::move(keys)));
    }
  }

  // {key: subject[key] for key in subject if key not in keys}
  Node OtherEntries(Place place, const Node& subject, Node keys) {
    const Node key = Make(Syntax::kName, place, "match key");
    Node generator = Make(
        Syntax::kGenerator, place, "",
        Make(Syntax::kTuple, place, "", key, Make(Syntax::kIndex, place, "", Copy(subject), key)),
        Make(Syntax::kForClause, place, "", key, Copy(subject)));
    if (!keys.children.empty()) Adopt(generator, Relate(place, key, "not in", std::move(keys)));
    return Make(Syntax::kDictOf, place, "", std::move(generator));
  }

  void AddClass(const Node& pattern, const Node& subject) {
    tests_.push_back(CallHidden(pattern.place, "isinstance", Copy(subject), Copy(pattern[0])));
    for (size_t i = 1; i < pattern.children.size(); ++i) {
      const Node& argument = pattern[i];
      const Place place = argument.place;
      if (argument.kind == Syntax::kKeyword) {
        Add(argument[0], Make(Syntax::kAttribute, place, argument.text, Copy(subject)));
      } else {
        Add(argument, CallHidden(place, "_match_argument", Copy(subject), Copy(pattern[0]),
                                 FromFront(place, i - 1)));
      }
    }
  }

  size_t& nodes_left_;
  std::vector<Node> tests_;
  std::vector<Node> choices_;  // Alternatives that both test and capture.
  std::vector<Node> captures_;
  std::set<std::string> names_;
};

}  // namespace

size_t MostPatternNodes(std::string_view text) {
  constexpr size_t kNodesPerByte = 16;
  constexpr size_t kMostNodes = 500'000;
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  return has("match") && has("case") ? std::min(text.size() * kNodesPerByte, kMostNodes) : 0;
}

// `match` is a name too, but no other line that starts with a name ends with a colon.
bool Parser::AtMatch() const {
  if (!At("match")) return false;
  size_t end = 1;
  while (!AtEndOfStatement(end)) ++end;
  return At(":", end - 1) || Peek(1).kind == Token::Kind::kName;
}

void Parser::Match(Node& block) {
  const Place place = Here();
  Take();
  const Node subject = Make(Syntax::kName, place, fmt::format("match {}", place.offset));
  Adopt(block, Make(Syntax::kAssign, place, "", subject, Expressions()));
  ExpectColon();
  if (!Accept(Token::Kind::kNewline) || !Accept(Token::Kind::kIndent)) {
    Unexpected("an indented block of cases");
  }
  Node statement = Make(Syntax::kIf, place);
  do {
    Expect("case");
    const Node pattern = Patterns();
    Node guard = Accept("if") ? Expression() : Node();
    const bool has_guard = !guard.absent();
    PatternTest test(pattern_nodes_left_);
    test.Add(pattern, subject);
    Adopt(statement, std::move(test).Finish(pattern.place, std::move(guard)));
    Adopt(statement, Block());
    if (!has_guard && At("case")) RequireRefutable(pattern);
  } while (!Accept(Token::Kind::kDedent));
  Adopt(statement, Make(Syntax::kBlock, place));
  Adopt(block, std::move(statement));
}

}  // namespace zermelo::rules
