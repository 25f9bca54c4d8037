#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/ir/parameters.h"
#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

template <typename T>
using NameMap = std::map<std::string, T, std::less<>>;

// What the text of a def or a lambda says of it.
struct Def {
  explicit Def(const Node& function);

  const Node& body() const { return (*node)[2]; }

  const Node* node;
  Parameters signature;
  std::vector<const Node*> parameters;  // In the order in which it is given them.
  NameMap<size_t> locals;               // Numbered from 0, parameters first.
  std::vector<bool> is_assigned;        // Of each local.
  std::vector<bool> is_named;           // Whether `:=` may set it in the middle of an expression.
  std::set<std::string_view> globals;   // Those that it declares.
  int yields = 0;
  int returns = 0;
  bool returns_generator = false;  // Its only return is its last statement, and plainly gives one.
  std::set<std::string_view> single_use;  // The locals that may stand for an inlined generator.
  std::set<std::string_view> unshared;    // The locals whose values no other name can stand for.
};

inline bool IsFunction(const Node& node) {
  return node.kind == Syntax::kDef || node.kind == Syntax::kLambda;
}

// Whether `statement` is `name = value`.
inline bool IsPlainAssignment(const Node& statement) {
  return statement.kind == Syntax::kAssign && statement.children.size() == 2 &&
         statement[0].kind == Syntax::kName;
}

// As Walk, but it leaves out the bodies of functions and classes.
template <typename Visitor>
void WalkScope(const Node& node, const Visitor& visit) {
  visit(node);
  for (const Node& child : node.children) {
    const bool is_body = (IsFunction(node) || node.kind == Syntax::kClass) && &child == &node[2];
    if (!is_body) WalkScope(child, visit);
  }
}

// Each kName that is given a value in the scope of `block`.
std::vector<const Node*> AssignedIn(const Node& block);

}  // namespace zermelo::rules
