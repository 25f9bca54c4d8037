#include "core/rules/resolve/resolve.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/rules/override.h"
#include "core/rules/resolve/imports.h"

namespace zermelo::rules {
namespace {

class Resolver {
 public:
  Resolver(const Module& file, Universe universe, const FormulaScope* formula, bool is_prelude)
      : file_(file), universe_(universe), formula_(formula), is_prelude_(is_prelude) {}

  Resolution Run(const Node& tree) && {
    Visit(tree);
    return std::move(resolution_);
  }

 private:
  // The class statement that the walk is in.
  struct ClassScope {
    uint32_t slot = 0;
    std::set<const Node*> targets;
    NameMap<uint32_t> members;          // Their slots.
    std::set<std::string_view> set;     // The members that have been set so far.
    std::set<std::string_view> fields;  // Of State.
  };

  void Visit(const Node& node) {
    switch (node.kind) {
      case Syntax::kName:
        Bind(node, AsValue(node));
        break;
      case Syntax::kHidden:
        Bind(node, {Scope::kBuiltin, 0, node.text});
        break;
      case Syntax::kAttribute:
        VisitAttribute(node);
        break;
      case Syntax::kCall:
        VisitCall(node);
        break;
      case Syntax::kGenerator:
        VisitComprehension(node);
        break;
      case Syntax::kDef:
      case Syntax::kLambda:
        VisitFunction(node);
        break;
      case Syntax::kClass:
        VisitClass(node);
        break;
      case Syntax::kImport:
        if (node.text != "*") Bind(node, BindImport(universe_, node[0]));
        break;
      case Syntax::kAssign:
      case Syntax::kField:  // In a class, `n = n` reads the top level's.
        for (size_t i = node.children.size(); i-- > 0;) Visit(node[i]);
        break;
      default:
        for (const Node& child : node.children) Visit(child);
    }
  }

  // A formula's input cannot be called, so it does not hide the file's function of its name.
  void VisitCall(const Node& node) {
    const Node& callee = node[0];
    const bool is_input = callee.kind == Syntax::kName && formula_ != nullptr &&
                          !AsLocal(callee.text) && AsFormulaName(callee.text);
    const Def* def = is_input ? file_.FindDef(callee.text) : nullptr;
    if (def != nullptr) Bind(callee, {Scope::kFunction, 0, callee.text, def});
    for (const Node& child : std::span(node.children).subspan(def != nullptr ? 1 : 0)) Visit(child);
  }

  void VisitAttribute(const Node& node) {
    Visit(node[0]);
    const Binding* found = resolution_.Find(node[0]);
    if (found == nullptr) return;
    const Binding owner = *found;
    if (const std::optional<Binding> input = AsDottedInput(node[0].text, node.text);
        input && node[0].kind == Syntax::kName) {
      Bind(node, *input);
    } else if (owner.scope == Scope::kModule) {
      Bind(node, BindMember(universe_, owner.name, node.text));
    } else if (owner.scope == Scope::kBuiltin && owner.name.starts_with('_')) {
      // Such as chain.from_iterable.
      const Binding member = BindBuiltin(universe_, fmt::format("{}_{}", owner.name, node.text));
      if (member.scope == Scope::kBuiltin) Bind(node, member);
    }
  }

  // Defaults and decorators belong to the scope around it.
  void VisitFunction(const Node& node) {
    Visit(node[1]);
    Visit(node[3]);
    if (node.kind == Syntax::kDef) Visit(node[0]);
    const Def* def = file_.FindDef(node.text);
    if (def == nullptr || def->node != &node)
      def = &resolution_.functions.emplace(&node, Def(node)).first->second;
    const Override<const LocalScope*> inside(
        scope_, &resolution_.scopes.emplace_back(LocalScope{scope_, def, &node, def->locals}));
    const Override<bool> in_function(is_in_function_, true);
    Visit(node[2]);
  }

  // Its variables are seen by all of it but its first iterable.
  void VisitComprehension(const Node& generator) {
    Visit(generator[1][1]);
    LocalScope& scope = resolution_.scopes.emplace_back(LocalScope{scope_, nullptr, &generator});
    const Override<const LocalScope*> inside(scope_, &scope);
    for (const Node& clause : std::span(generator.children).subspan(1)) {
      if (clause.kind != Syntax::kForClause) {
        Visit(clause);
        continue;
      }
      if (&clause != &generator[1]) Visit(clause[1]);
      Declare(clause[0], scope);
      Visit(clause[0]);
    }
    Visit(generator[0]);
  }

  void Declare(const Node& target, LocalScope& scope) {
    if (target.kind == Syntax::kName) {
      scope.variables.emplace(target.text, comprehension_variables_++);
    } else if (target.kind == Syntax::kTuple || target.kind == Syntax::kList ||
               target.kind == Syntax::kStar) {
      for (const Node& item : target.children) Declare(item, scope);
    }
  }

  void VisitClass(const Node& node) {
    for (const size_t outside : {0, 1, 3}) Visit(node[outside]);
    ClassScope scope{.slot = resolution_.Find(node[0])->index};
    for (const Node* target : AssignedIn(node[2])) scope.targets.insert(target);
    for (const ClassMember& member : file_.classes.at(&node))
      scope.members.emplace(member.name, member.slot);
    if (&node == file_.state) {
      for (const FieldSyntax& field : file_.fields) scope.fields.insert(field.name->text);
    }
    const Override<ClassScope*> inside(class_, &scope);
    Visit(node[2]);
  }

  Binding AsValue(const Node& node) {
    const std::string_view name = node.text;
    if (const std::optional<Binding> local = AsLocal(name)) return *local;
    if (const std::optional<Binding> given = AsFormulaName(name)) return *given;
    if (const std::optional<Binding> member = AsMember(node)) return *member;
    if (const auto found = file_.variables.find(name); found != file_.variables.end())
      return {Scope::kGlobal, found->second, name};
    if (const Def* def = file_.FindDef(name); def != nullptr && !is_prelude_)
      return {Scope::kFunction, 0, name, def};
    if (name == "super" && class_ != nullptr) return {Scope::kBuiltin, class_->slot, name};
    if (is_prelude_ && name.starts_with('_')) return BindBuiltin(universe_, name);
    return BindOutside(universe_, file_, name);
  }

  std::optional<Binding> AsLocal(std::string_view name) const {
    for (const LocalScope* scope = scope_; scope != nullptr; scope = scope->outer) {
      if (scope->def != nullptr && scope->def->globals.contains(name)) break;
      const auto found = scope->variables.find(name);
      if (found == scope->variables.end()) continue;
      return Binding{scope->def != nullptr ? Scope::kLocal : Scope::kComprehension,
                     static_cast<uint32_t>(found->second), name, nullptr, scope->owner};
    }
    return std::nullopt;
  }

  std::optional<Binding> AsMember(const Node& node) {
    if (class_ == nullptr || is_in_function_) return std::nullopt;
    const std::string_view name = node.text;
    const bool is_target = class_->targets.contains(&node);
    if (is_target) class_->set.insert(name);
    if (!class_->set.contains(name)) return std::nullopt;
    if (is_target || !class_->fields.contains(name))
      return Binding{Scope::kGlobal, class_->members.find(name)->second, name};
    return Refusal(
        fmt::format("a field cannot use the field {}; put the value in a top-level name or a "
                    "parameter, and use that for both",
                    Quote(name)));
  }

  std::optional<Binding> AsFormulaName(std::string_view name) const {
    if (formula_ == nullptr) return std::nullopt;
    if (const auto refusal = formula_->refusals.find(name); refusal != formula_->refusals.end()) {
      return Binding{Scope::kRefused, 0, refusal->second};
    }
    if (const std::optional<Binding> input = AsInput(name)) return input;
    if ((name != "true" && name != "false") || file_.Defines(name)) return std::nullopt;
    return Binding{Scope::kTruth, name == "true" ? 1U : 0U, name};
  }

  std::optional<Binding> AsInput(std::string_view name) const {
    const std::vector<Variable>& inputs = formula_->variables;
    const auto found = std::ranges::find(inputs, name, &Variable::name);
    if (found == inputs.end()) return std::nullopt;
    return Binding{Scope::kInput, static_cast<uint32_t>(found - inputs.begin()), found->name};
  }

  // `owner.member`, if some of a formula's inputs start with that owner.
  std::optional<Binding> AsDottedInput(const std::string& owner, const std::string& member) {
    if (formula_ == nullptr || AsLocal(owner) || formula_->refusals.contains(owner)) {
      return std::nullopt;
    }
    const std::string prefix = owner + ".";
    const std::string name = prefix + member;
    if (const std::optional<Binding> input = AsInput(name)) return input;
    std::vector<std::string> members;
    for (const Variable& input : formula_->variables) {
      if (input.name.starts_with(prefix)) members.push_back(input.name);
    }
    if (members.empty()) return std::nullopt;
    const std::string guess = DidYouMean(name, members);
    return Refusal(fmt::format("there is no {}{}", name,
                               guess.empty() ? "; there are " + JoinWords(members) : guess));
  }

  Binding Refusal(std::string cause) {
    return {Scope::kRefused, 0, resolution_.texts.emplace_back(std::move(cause))};
  }

  void Bind(const Node& node, Binding binding) {
    binding.around = scope_;
    resolution_.bindings.emplace(&node, binding);
  }

  const Module& file_;
  Universe universe_;
  const FormulaScope* formula_;
  bool is_prelude_;
  Resolution resolution_;
  const LocalScope* scope_ = nullptr;
  ClassScope* class_ = nullptr;
  bool is_in_function_ = false;
  size_t comprehension_variables_ = 0;
};

}  // namespace

const Binding* Resolution::Find(const Node& node) const {
  const auto found = bindings.find(&node);
  return found == bindings.end() ? nullptr : &found->second;
}

Resolution Resolve(const Module& file, Universe universe, bool is_prelude) {
  return Resolver(file, universe, nullptr, is_prelude).Run(file.tree);
}

Resolution ResolveFormula(const Node& formula, const FormulaScope& scope, const Module& file,
                          Universe universe) {
  return Resolver(file, universe, &scope, /*is_prelude=*/false).Run(formula);
}

}  // namespace zermelo::rules
