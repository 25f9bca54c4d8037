// What a file defines: the first step of resolving its names (resolve.h).

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/rules/resolve/def.h"
#include "core/rules/syntax/tree.h"

namespace zermelo::rules {

// A name that a class's body sets. Its value waits in a global until the class is made.
struct ClassMember {
  std::string_view name;
  uint32_t slot = 0;
  bool is_annotated = false;
  bool has_value = false;
};

// A field of State, as it is written. The annotation and the start value may be null.
struct FieldSyntax {
  const Node* statement = nullptr;
  const Node* name = nullptr;
  const Node* annotation = nullptr;
  const Node* start = nullptr;
};

// A parsed file and what it defines. Immutable, and it stays where it is.
struct Module {
  // Throws Error if a function or State is defined twice.
  Module(std::string name, std::string_view text, Reason blame);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Def* FindDef(std::string_view name) const;
  bool Defines(std::string_view name) const;

  Source source;
  Node tree;
  const Node* state = nullptr;  // The class.
  std::vector<FieldSyntax> fields;
  // The top-level functions whose names can stand for nothing else. Any other is a variable's
  // value.
  NameMap<Def> defs;
  std::map<const Node*, std::vector<ClassMember>> classes;  // The members of each, in order.
  NameMap<const Node*> imports;            // What each name stands for: the child of its kImport.
  std::vector<std::string> whole_imports;  // The modules of `from ... import *`.
  NameMap<uint32_t> variables;             // Their slots.
  std::map<const Node*, uint32_t> hidden;  // The slots of defaults, bounds and start values.
  uint32_t slots = 1;                      // The first holds the classes.
  std::set<std::string_view> words;        // Every attribute, keyword and string in the file.
  bool calls_parts = false;
  bool defines_comparisons = false;  // Some class has a method for ==, <, `in` or `del`.
  bool defines_equality = false;     // Some class has a method for == or !=.
  bool tells_bools_from_ints = false;
  bool names_points = false;  // It has points=, or "points" as a key.
};

// The name and the call of each `name = param(...)` in `statement`, which may be `a, b = param(1),
// 2`.
std::vector<std::pair<const Node*, const Node*>> ParametersSetBy(const Node& statement);

}  // namespace zermelo::rules
