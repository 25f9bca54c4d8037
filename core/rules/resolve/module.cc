#include "core/rules/resolve/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.h"
#include "core/rules/resolve/single_use.h"

namespace zermelo::rules {
namespace {

void CollectTargets(const Node& target, std::vector<const Node*>& names) {
  if (target.kind == Syntax::kName) names.push_back(&target);
  if (target.kind == Syntax::kIndex) return;
  for (const Node& item : target.children) CollectTargets(item, names);
}

// The names that a block's own statements assign.
void CollectAssigned(const Node& block, std::vector<const Node*>& names) {
  for (const Node& statement : block.children) {
    if (statement.kind == Syntax::kDef) continue;
    size_t targets = statement.kind == Syntax::kUpdate || statement.kind == Syntax::kFor ? 1 : 0;
    if (statement.kind == Syntax::kAssign) targets = statement.children.size() - 1;
    for (size_t i = 0; i < targets; ++i) CollectTargets(statement[i], names);
    for (const Node& child : statement.children) {
      if (child.kind == Syntax::kBlock) CollectAssigned(child, names);
    }
  }
}

std::vector<const Node*> AssignedIn(const Node& block) {
  std::vector<const Node*> names;
  CollectAssigned(block, names);
  return names;
}

Def Describe(const Node& node) {
  Def def{.node = &node, .single_use = SingleUseLocals(node)};
  bool has_default = false;
  for (const Node& parameter : def.parameters()) {
    if (!def.locals.emplace(parameter.text, def.locals.size()).second) {
      parameter.place.Fail(fmt::format("two arguments are named {}", Quote(parameter.text)));
    }
    if (std::exchange(has_default, !parameter[0].absent()) && !has_default) {
      parameter.place.Fail("an argument without a default cannot follow one with a default");
    }
  }
  const std::vector<const Node*> assigned = AssignedIn(def.body());
  for (const Node* name : assigned) def.locals.emplace(name->text, def.locals.size());
  def.is_assigned.resize(def.locals.size());
  std::vector<int> bindings(def.parameters().size(), 1);
  bindings.resize(def.locals.size());
  for (const Node* name : assigned) {
    def.is_assigned[def.locals[name->text]] = true;
    ++bindings[def.locals[name->text]];
  }
  Walk(node, [&](const Node& inner) {
    if (inner.kind == Syntax::kYield || inner.kind == Syntax::kYieldFrom) ++def.yields;
    if (inner.kind == Syntax::kReturn) ++def.returns;
    if (IsPlainAssignment(inner) && inner[1].kind == Syntax::kAttribute &&
        bindings[def.locals[inner[0].text]] == 1) {
      def.field_aliases.emplace(inner[0].text, &inner[1]);
    }
  });
  return def;
}

bool ReturnsGenerator(const Module& file, const Def& def) {
  constexpr auto kLazyBuiltins = std::to_array<std::string_view>(
      {"combinations", "enumerate", "permutations", "product", "reversed", "zip"});
  if (def.returns != 1 || def.body().children.back().kind != Syntax::kReturn) return false;
  const Node& value = def.body().children.back()[0];
  if (value.kind != Syntax::kCall) return value.kind == Syntax::kGenerator;
  if (const Def* callee = file.FindDef(value[0].text)) return callee->yields > 0;
  return std::ranges::count(kLazyBuiltins, value[0].text) > 0;
}

}  // namespace

Module::Module(std::string name, std::string_view text, Reason blame)
    : source(std::move(name), text, blame), tree(ParseFile(source)) {
  const auto claim = [&](const Node& node, std::string_view claimed) {
    if (!Defines(claimed)) return;
    node.place.Fail(fmt::format("{} is defined twice; rename one of them", Quote(claimed)));
  };
  for (const Node& statement : tree.children) {
    if (statement.kind == Syntax::kDef) {
      claim(statement, statement.text);
      defs.emplace(statement.text, Describe(statement));
      for (const Node& parameter : statement[0].children) {
        if (!parameter[0].absent()) hidden.emplace(&parameter, slots++);
      }
    } else if (statement.kind == Syntax::kClass) {
      claim(statement, "State");
      state = &statement;
      for (const Node& field : statement.children)
        hidden.emplace(&field, std::exchange(slots, slots + 3));
    } else if (statement.kind == Syntax::kImport && statement.text != statement[0].text) {
      imports[statement.text] = statement[0].text;
    } else if (const Node* call = ParameterCall(statement)) {
      hidden.emplace(call, slots++);
    }
  }
  for (const Node* variable : AssignedIn(tree)) {
    if (variables.contains(variable->text)) continue;
    claim(*variable, variable->text);
    variables.emplace(variable->text, slots++);
  }
  for (auto& entry : defs) entry.second.returns_generator = ReturnsGenerator(*this, entry.second);
  splits = variables.contains("start");
  Walk(tree, [&](const Node& node) {
    if (node.kind == Syntax::kCall && node[0].IsName("parts") && !Defines("parts")) splits = true;
  });
}

const Def* Module::FindDef(std::string_view name) const {
  const auto found = defs.find(name);
  return found == defs.end() ? nullptr : &found->second;
}

bool Module::Defines(std::string_view name) const {
  return variables.contains(name) || defs.contains(name) || (state != nullptr && name == "State");
}

bool IsPlainAssignment(const Node& statement) {
  return statement.kind == Syntax::kAssign && statement.children.size() == 2 &&
         statement[0].kind == Syntax::kName;
}

const Node* ParameterCall(const Node& statement) {
  return IsPlainAssignment(statement) && statement[1].kind == Syntax::kCall &&
                 statement[1][0].IsName("param")
             ? &statement[1]
             : nullptr;
}

}  // namespace zermelo::rules
