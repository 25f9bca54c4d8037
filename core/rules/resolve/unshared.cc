#include "core/rules/resolve/unshared.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/rules/resolve/def.h"

namespace zermelo::rules {
namespace {

constexpr auto kReaders = std::to_array<std::string_view>(
    {"len", "max", "min", "sorted", "sum", "list", "set", "frozenset", "tuple"});

bool CallsOneOf(const Node& node, std::span<const std::string_view> names) {
  return node.kind == Syntax::kCall && node[0].kind == Syntax::kName &&
         std::ranges::count(names, node[0].text) > 0;
}

bool IsNewOrField(const Node& value) {
  constexpr auto kMakers = std::to_array<std::string_view>({"set", "frozenset"});
  return value.kind == Syntax::kSet || value.kind == Syntax::kSetOf ||
         value.kind == Syntax::kBinary || value.kind == Syntax::kAttribute ||
         CallsOneOf(value, kMakers);
}

// Whether a name that is this child of `parent` keeps its value to itself.
bool KeepsToItself(const Node& parent, size_t child) {
  using enum Syntax;
  if (parent.kind == kAssign)
    return child == 0 && IsPlainAssignment(parent) && IsNewOrField(parent[1]);
  if (parent.kind == kCall) return parent.children.size() == 2 && CallsOneOf(parent, kReaders);
  if (parent.kind == kFor) return child == 1;
  constexpr std::array kLookers = {kBinary, kCompare, kRelation, kUpdate,
                                   kNot,    kIf,      kWhile,    kReturn};
  return std::ranges::count(kLookers, parent.kind) > 0;
}

void FindShared(const Node& node, bool is_late, std::set<std::string_view>& shared) {
  const bool is_move =
      node.kind == Syntax::kYield && node[0].kind == Syntax::kCall && node[0][0].IsName("move");
  for (const Node& child : is_move ? node[0].children : node.children) {
    if (is_move && child.kind == Syntax::kKeyword && child[0].kind == Syntax::kName && !is_late)
      continue;
    if (child.kind == Syntax::kName &&
        (is_late || is_move || !KeepsToItself(node, &child - node.children.data())))
      shared.insert(child.text);
    FindShared(child, is_late || IsFunction(child), shared);
  }
}

}  // namespace

bool IsTrustedName(std::string_view name) {
  return name == "move" || std::ranges::count(kReaders, name) > 0;
}

std::set<std::string_view> UnsharedLocals(const Node& def) {
  std::set<std::string_view> shared;
  for (const Node& parameter : def[1].children) shared.insert(parameter.text);
  FindShared(def[2], /*is_late=*/false, shared);
  std::set<std::string_view> names;
  for (const Node* name : AssignedIn(def[2])) {
    if (!shared.contains(name->text)) names.insert(name->text);
  }
  return names;
}

}  // namespace zermelo::rules
