#include "core/rules/resolve/resolve.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/rules/ir/word.h"

namespace zermelo::rules {
namespace {

bool IsModuleName(std::string_view name) { return name == "math" || name == "itertools"; }

class Resolver {
 public:
  Resolver(const Module& file, Universe universe, const FormulaScope* formula)
      : file_(file), universe_(universe), formula_(formula) {}

  Resolution Run(const Node& tree) && {
    Visit(tree);
    return std::move(resolution_);
  }

 private:
  void Visit(const Node& node) {
    switch (node.kind) {
      case Syntax::kName:
        Bind(node, AsValue(node.text));
        break;
      case Syntax::kAttribute:
        VisitAttribute(node);
        break;
      case Syntax::kCall:
        VisitCallee(node[0]);
        for (const Node& argument : std::span(node.children).subspan(1)) Visit(argument);
        break;
      case Syntax::kGenerator:
        VisitComprehension(node);
        break;
      case Syntax::kDef:
        Visit(node[0]);  // Defaults belong to the top level.
        def_ = file_.FindDef(node.text);
        Visit(node[1]);
        def_ = nullptr;
        break;
      case Syntax::kClass:
        VisitClass(node);
        break;
      case Syntax::kImport:
        Bind(node[0], AsImport(node[0].text));
        break;
      default:
        for (const Node& child : node.children) Visit(child);
    }
  }

  void VisitAttribute(const Node& node) {
    const Node& owner = node[0];
    Visit(owner);
    if (owner.kind != Syntax::kName) return;
    if (const std::optional<Binding> input = AsDottedInput(owner.text, node.text)) {
      Bind(node, *input);
    } else if (IsModuleName(owner.text)) {
      Bind(node, {.name = node.text});  // The modules have only functions.
    }
  }

  void VisitCallee(const Node& callee) {
    if (callee.kind == Syntax::kName) {
      const Def* def = file_.FindDef(callee.text);
      Bind(callee, def != nullptr ? Binding{Scope::kFunction, 0, callee.text, def}
                                  : AsCalledBuiltin(Imported(callee.text)));
    } else if (callee.kind != Syntax::kAttribute) {
      Visit(callee);
    } else if (callee[0].kind == Syntax::kName && IsModuleName(Imported(callee[0].text))) {
      Bind(callee[0], {Scope::kModule, 0, Imported(callee[0].text)});
      Bind(callee, AsCalledBuiltin(callee.text));
    } else {
      Visit(callee[0]);  // The owner of a method, which is found by its type.
    }
  }

  // Each `for` opens a scope for all that follows it, but not for its own iterable.
  void VisitComprehension(const Node& generator) {
    const ComprehensionScope* const outside = comprehension_;
    for (const Node& clause : std::span(generator.children).subspan(1)) {
      if (clause.kind != Syntax::kForClause) {
        Visit(clause);
        continue;
      }
      Visit(clause[1]);
      ComprehensionScope& scope = resolution_.comprehensions.emplace_back();
      scope.outer = std::exchange(comprehension_, &scope);
      Declare(clause[0], scope);
      for (const auto& [name, number] : scope.variables) visible_[name].push_back(number);
    }
    Visit(generator[0]);
    for (; comprehension_ != outside; comprehension_ = comprehension_->outer) {
      for (const auto& entry : comprehension_->variables) visible_[entry.first].pop_back();
    }
  }

  void Declare(const Node& target, ComprehensionScope& scope) {
    if (target.kind == Syntax::kName) {
      scope.variables[target.text] = comprehension_variables_;
      Bind(target, {Scope::kComprehension, comprehension_variables_++, target.text});
    } else if (target.kind == Syntax::kIndex) {
      Visit(target);
    } else {
      for (const Node& item : target.children) Declare(item, scope);
    }
  }

  // A field hides a top-level name from the fields below it, as in Python.
  void VisitClass(const Node& state) {
    for (const Node& field : state.children) {
      if (!file_.Defines(field.text)) fields_.insert(field.text);
    }
    for (const Node& field : state.children) {
      Visit(field);
      fields_.insert(field.text);
    }
    fields_.clear();
  }

  Binding AsValue(std::string_view name) {
    if (const std::optional<Binding> local = AsLocal(name)) return *local;
    if (const std::optional<Binding> given = AsFormulaName(name)) return *given;
    if (fields_.contains(name)) {
      return Refusal(
          fmt::format("a field cannot use the field {}; put the value in a top-level name or a "
                      "parameter, and use that for both",
                      Quote(name)));
    }
    if (const std::optional<Binding> global = AsGlobal(name)) return *global;
    if (const auto* outcome = std::ranges::find(kOutcomeNames, name);
        outcome != kOutcomeNames.end()) {
      return {Scope::kOutcome, static_cast<uint32_t>(outcome - kOutcomeNames.begin()), name};
    }
    if (const Def* def = file_.FindDef(name)) return {Scope::kFunction, 0, name, def};
    return {IsBuiltin(name) ? Scope::kBuiltin : Scope::kUndefined, 0, name};
  }

  Binding AsCalledBuiltin(std::string_view name) const {
    if (IsBuiltin(name)) return {Scope::kBuiltin, 0, name};
    return AsLocal(name).value_or(AsGlobal(name).value_or(Binding{.name = name}));
  }

  Binding AsImport(std::string_view name) const {
    if (IsModuleName(name)) return {Scope::kModule, 0, name};
    return {IsBuiltin(name) ? Scope::kBuiltin : Scope::kUndefined, 0, name};
  }

  std::optional<Binding> AsLocal(std::string_view name) const {
    if (const auto found = visible_.find(name); found != visible_.end() && !found->second.empty()) {
      return Binding{Scope::kComprehension, found->second.back(), name};
    }
    if (def_ == nullptr) return std::nullopt;
    const auto found = def_->locals.find(name);
    if (found == def_->locals.end()) return std::nullopt;
    return Binding{Scope::kLocal, static_cast<uint32_t>(found->second), name};
  }

  std::optional<Binding> AsGlobal(std::string_view name) const {
    const auto found = file_.variables.find(name);
    if (found == file_.variables.end()) return std::nullopt;
    return Binding{Scope::kGlobal, found->second, name};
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
    return {Scope::kRefused, 0, resolution_.refusals.emplace_back(std::move(cause))};
  }

  std::string_view Imported(const std::string& name) const {
    const auto found = file_.imports.find(name);
    return found == file_.imports.end() ? name : found->second;
  }

  bool IsBuiltin(std::string_view name) const {
    return std::ranges::find(universe_, name) != universe_.end();
  }

  void Bind(const Node& node, Binding binding) {
    binding.comprehension = comprehension_;
    resolution_.bindings.emplace(&node, binding);
  }

  const Module& file_;
  Universe universe_;
  const FormulaScope* formula_;
  Resolution resolution_;

  const Def* def_ = nullptr;
  const ComprehensionScope* comprehension_ = nullptr;
  NameMap<std::vector<uint32_t>> visible_;  // The comprehension variables, innermost last.
  uint32_t comprehension_variables_ = 0;
  std::set<std::string_view> fields_;  // Inside the class statement, those that hide a name.
};

}  // namespace

const Binding* Resolution::Find(const Node& node) const {
  const auto found = bindings.find(&node);
  return found == bindings.end() ? nullptr : &found->second;
}

Resolution Resolve(const Module& file, Universe universe) {
  return Resolver(file, universe, nullptr).Run(file.tree);
}

Resolution ResolveFormula(const Node& formula, const FormulaScope& scope, const Module& file,
                          Universe universe) {
  return Resolver(file, universe, &scope).Run(formula);
}

}  // namespace zermelo::rules
