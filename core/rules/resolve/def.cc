#include "core/rules/resolve/def.h"

#include "core/rules/resolve/single_use.h"
#include "core/rules/resolve/unshared.h"

namespace zermelo::rules {
namespace {

void CollectTargets(const Node& target, std::vector<const Node*>& names) {
  if (target.kind == Syntax::kName) names.push_back(&target);
  if (target.kind != Syntax::kTuple && target.kind != Syntax::kList && target.kind != Syntax::kStar)
    return;
  for (const Node& item : target.children) CollectTargets(item, names);
}

void ReadParameters(Def& def) {
  Parameters& signature = def.signature;
  signature.function = def.node->text;
  std::vector<const Node*> starred;
  bool is_past_star = false;
  for (const Node& parameter : (*def.node)[1].children) {
    if (parameter.absent()) {
      signature.unnamed = signature.positional;
      continue;
    }
    if (parameter.kind != Syntax::kKeyword) {
      is_past_star = true;
      if (parameter.text.empty()) continue;
      (parameter.kind == Syntax::kStar ? signature.takes_rest : signature.takes_keywords) = true;
      starred.push_back(&parameter);
      continue;
    }
    def.parameters.push_back(&parameter);
    signature.names.push_back(parameter.text);
    signature.has_default.push_back(!parameter[0].absent());
    if (!is_past_star) ++signature.positional;
  }
  def.parameters.insert(def.parameters.end(), starred.begin(), starred.end());
  for (const Node* parameter : def.parameters)
    def.locals.emplace(parameter->text, def.locals.size());
}

}  // namespace

Def::Def(const Node& function)
    : node(&function), single_use(SingleUseLocals(function)), unshared(UnsharedLocals(function)) {
  ReadParameters(*this);
  std::set<std::string_view> outer;
  std::set<std::string_view> named;
  WalkScope(body(), [&](const Node& inner) {
    if (inner.kind == Syntax::kYield || inner.kind == Syntax::kYieldFrom) ++yields;
    if (inner.kind == Syntax::kReturn) ++returns;
    if (inner.kind == Syntax::kNamed) named.insert(inner[0].text);
    if (inner.kind == Syntax::kOuterName) outer.insert(inner[0].text);
    if (inner.kind == Syntax::kOuterName && inner.text == "global") globals.insert(inner[0].text);
  });
  // A function inside this one may set its variables too.
  Walk(body(), [&](const Node& inner) {
    if (inner.kind == Syntax::kOuterName && inner.text == "nonlocal") named.insert(inner[0].text);
  });
  is_assigned.resize(locals.size());
  for (const Node* name : AssignedIn(body())) {
    if (outer.contains(name->text)) continue;
    const size_t index = locals.emplace(name->text, locals.size()).first->second;
    is_assigned.resize(locals.size());
    is_assigned[index] = true;
  }
  is_named.resize(locals.size());
  for (const auto& [name, index] : locals) {
    if (named.contains(name)) is_named[index] = is_assigned[index] = true;
  }
}

std::vector<const Node*> AssignedIn(const Node& block) {
  std::vector<const Node*> names;
  WalkScope(block, [&](const Node& node) {
    using enum Syntax;
    const bool has_target = node.kind == kUpdate || node.kind == kFor || node.kind == kNamed ||
                            node.kind == kDef || node.kind == kClass || node.kind == kField ||
                            node.kind == kHandler;
    if (has_target) CollectTargets(node[0], names);
    for (size_t i = 0; node.kind == kAssign && i + 1 < node.children.size(); ++i)
      CollectTargets(node[i], names);
  });
  return names;
}

}  // namespace zermelo::rules
