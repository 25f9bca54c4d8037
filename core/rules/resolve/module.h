// What a file defines: the first step of resolving its names (resolve.h).

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

template <typename T>
using NameMap = std::map<std::string, T, std::less<>>;

struct Def {
  const std::vector<Node>& parameters() const { return (*node)[0].children; }
  const Node& body() const { return (*node)[1]; }

  const Node* node = nullptr;
  NameMap<size_t> locals;         // Numbered from 0, parameters first.
  std::vector<bool> is_assigned;  // Of each local.
  int yields = 0;
  int returns = 0;
  bool returns_generator = false;  // Its only return is its last statement, and plainly gives one.
  std::set<std::string_view> single_use;  // The locals that may stand for a generator.
  NameMap<const Node*> field_aliases;     // Locals only ever set by `name = s.field`.
};

// A parsed file and what it defines. Immutable, and it stays where it is.
struct Module {
  // Throws Error if a name is defined in two ways.
  Module(std::string name, std::string_view text, Reason blame);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Def* FindDef(std::string_view name) const;
  bool Defines(std::string_view name) const;

  Source source;
  Node tree;
  const Node* state = nullptr;  // The class.
  NameMap<Def> defs;
  NameMap<std::string> imports;            // What each name stands for.
  NameMap<uint32_t> variables;             // Their slots.
  std::map<const Node*, uint32_t> hidden;  // The slots of defaults, bounds and start values.
  uint32_t slots = 0;
  bool splits = false;
};

// Whether `statement` is `name = value`.
bool IsPlainAssignment(const Node& statement);

// The call, if `statement` is `name = param(...)`.
const Node* ParameterCall(const Node& statement);

}  // namespace zermelo::rules
