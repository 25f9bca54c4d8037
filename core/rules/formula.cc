#include "core/rules/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rules/columns/to_columns.h"
#include "core/rules/compile.h"
#include "core/rules/infer/infer.h"
#include "core/rules/object_notation.h"
#include "core/rules/resolve/resolve.h"
#include "core/rules/rules_game.h"
#include "core/rules/runtime/data.h"
#include "core/rules/runtime/hot/compare.h"
#include "core/rules/value_notation.h"

namespace zermelo {
namespace {

const rules::Module& FileOf(const Definition* definition) {
  static const rules::Module& empty = *new rules::Module("", "", Reason::kBadSetting);
  const auto* file = dynamic_cast<const rules::RulesDefinition*>(definition);
  return file == nullptr ? empty : file->file();
}

// A set would lose the order of the items, and their repeats.
rules::Node WithBracesAsLists(rules::Node node, int depth) {
  using rules::Syntax;
  if (depth == 0) return node;
  if (node.kind == Syntax::kSet || (node.kind == Syntax::kDict && node.children.empty())) {
    node.kind = Syntax::kList;
  }
  if (node.kind == Syntax::kChoice) {
    for (const size_t i : {1, 2})
      node.children[i] = WithBracesAsLists(std::move(node.children[i]), depth);
  } else if (node.kind == Syntax::kListOf) {
    rules::Node& item = node.children[0].children[0];
    item = WithBracesAsLists(std::move(item), depth - 1);
  } else if (node.kind == Syntax::kList || node.kind == Syntax::kTuple) {
    for (rules::Node& item : node.children) item = WithBracesAsLists(std::move(item), depth - 1);
  }
  return node;
}

rules::Node ParseFor(const rules::Source& source, const FormulaScope& scope,
                     const FormulaUse& use) {
  rules::Node tree =
      WithBracesAsLists(rules::WithValuesAsWritten(rules::ParseFormula(source)), use.lists);
  return use.is_dynamic ? rules::WithStandIns(std::move(tree), scope.variables) : std::move(tree);
}

std::vector<const rules::Node*> UndefinedNames(const rules::Node& tree, const FormulaScope& scope) {
  const rules::Resolution names =
      rules::ResolveFormula(tree, scope, FileOf(scope.definition), rules::infer::Builtins());
  std::vector<const rules::Node*> undefined;
  rules::Walk(tree, [&](const rules::Node& node) {
    const rules::Binding* binding = node.kind == rules::Syntax::kName ? names.Find(node) : nullptr;
    if (binding != nullptr && binding->scope == rules::Scope::kUndefined)
      undefined.push_back(&node);
  });
  return undefined;
}

// The type of a list also covers tuples, and only the game knows which its parameter is. This gives
// the global that holds such a parameter, unless its default is plainly a list.
std::optional<uint32_t> SlotOfPossibleTuple(const rules::Module& file, const Variable& variable) {
  if (!variable.type.is_list()) return std::nullopt;
  for (const rules::Node& statement : file.tree.children) {
    for (const auto& [name, call] : rules::ParametersSetBy(statement)) {
      if (name->text != variable.name || !file.hidden.contains(call)) continue;
      const rules::Syntax kind = (*call)[1].kind;
      if (kind != rules::Syntax::kList && kind != rules::Syntax::kListOf)
        return file.hidden.at(call);
    }
  }
  return std::nullopt;
}

std::vector<size_t> VariablesListedBy(const rules::Node& tree,
                                      const std::vector<Variable>& variables) {
  if (tree.kind != rules::Syntax::kList && tree.kind != rules::Syntax::kTuple) return {};
  std::vector<size_t> listed;
  for (const rules::Node& item : tree.children) {
    const auto found = std::ranges::find(variables, item.text, &Variable::name);
    if (item.kind != rules::Syntax::kName || found == variables.end()) return {};
    listed.push_back(found - variables.begin());
  }
  return listed;
}

}  // namespace

struct Formula::Compiled {
  Compiled(std::string name, std::string_view text, FormulaScope names, const FormulaUse& use,
           Budget& budget)
      : source(std::move(name), text, Reason::kBadSetting),
        scope(std::move(names)),
        is_dynamic(use.is_dynamic),
        slots(scope.variables.size()) {
    for (size_t i = 0; i < slots.size(); ++i) {
      slots[i] = SlotOfPossibleTuple(FileOf(scope.definition), scope.variables[i]);
      if (slots[i]) scope.variables[i].type = {Datum::Kind::kAny};
    }
    listed = VariablesListedBy(rules::ParseFormula(source), scope.variables);
    program = rules::CompileFormula(ParseFor(source, scope, use), scope, use.is_test,
                                    FileOf(scope.definition), budget);
  }

  rules::Source source;
  FormulaScope scope;
  bool is_dynamic;
  std::vector<std::optional<uint32_t>> slots;  // For each variable, if it is read from the game.
  std::vector<size_t> listed;
  std::unique_ptr<const rules::Program> program;
};

Formula::Formula(std::string name, std::string_view text, FormulaScope scope, const FormulaUse& use,
                 Budget& budget) {
  MemoryCharge tree(budget);
  tree.Add(rules::BytesToParse(text));
  compiled_ = std::make_shared<Compiled>(std::move(name), text, std::move(scope), use, budget);
}

DatumType Formula::type() const {
  if (compiled_->is_dynamic) return {Datum::Kind::kAny};
  if (compiled_->program->formula_gives_millionths) return {Datum::Kind::kMillionths};
  return rules::DatumTypeOf(compiled_->program->formula_shape);
}

bool Formula::Uses(std::string_view variable) const {
  const auto reads = [&](const rules::Instruction& in) {
    return in.op == rules::Op::kInput && compiled_->scope.variables[in.b].name == variable;
  };
  // The inputs of the top level are the file's parameters.
  return std::ranges::any_of(compiled_->program->functions, [&](const rules::Function& function) {
    return function.index != compiled_->program->top_level &&
           std::ranges::any_of(function.code, reads);
  });
}

const std::vector<size_t>& Formula::ListedVariables() const { return compiled_->listed; }

std::optional<rules::Term> Formula::ToColumns(TermSource variables, const Game* game,
                                              rules::Column guard,
                                              rules::ColumnProgram& columns) const {
  if (compiled_->is_dynamic || compiled_->program->formula_gives_millionths) {
    columns.Refuse(guard);
    return std::nullopt;
  }
  std::span<const rules::Word> globals;
  if (const auto* file = dynamic_cast<const rules::RulesGame*>(game)) {
    globals = file->bound_rules().globals;
  }
  return rules::ToColumns(*compiled_->program, globals, variables, guard, columns);
}

class Evaluator::Run final : private rules::Environment {
 public:
  Run(std::shared_ptr<const Formula::Compiled> formula, Budget& budget)
      : formula_(std::move(formula)), interpreter_(*formula_->program, budget) {}

  rules::Word Evaluate(VariableSource variables, GameSource game) {
    variables_ = &variables;
    game_ = &game;
    interpreter_.Enter(formula_->program->formula);
    return interpreter_.Run(*this);
  }

  Datum Export(rules::Word value) {
    try {
      Datum datum = rules::Export(interpreter_.runtime(), value);
      if (!has_game()) rules::ReplaceStandIns(datum);
      if (formula_->program->formula_gives_millionths) datum.kind = Datum::Kind::kMillionths;
      return datum;
    } catch (const rules::Fault& fault) {
      interpreter_.place().Fail(fault.what(), fault.reason());
    }
  }

  bool IsTrue(rules::Word value) {
    try {
      return rules::IsTrue(interpreter_.runtime(), value);
    } catch (const rules::Fault& fault) {
      interpreter_.place().Fail(fault.what(), fault.reason());
    }
  }

 private:
  bool has_game() const { return formula_->scope.definition != nullptr; }

  rules::Word Input(uint32_t index, rules::Word /*fallback*/) override {
    if (const std::optional<uint32_t> slot = formula_->slots[index]) {
      NeedGame();
      return interpreter_.runtime().globals[*slot];
    }
    const Datum& given = (*variables_)(index);
    if (!formula_->scope.variables[index].type.is_dynamic() || !rules::HoldsObjects(given)) {
      return rules::Import(interpreter_.runtime(), given);
    }
    Datum datum = given;
    has_game() ? NeedGame() : rules::PutStandIns(datum);
    return rules::Import(interpreter_.runtime(), datum);
  }

  void NeedGame() override {
    if (game_ == nullptr) return;
    interpreter_.runtime().cache.reset();  // It may be about a game that is gone.
    dynamic_cast<const rules::RulesGame&>((*std::exchange(game_, nullptr))())
        .ShareGlobalsWith(interpreter_);
  }

  std::shared_ptr<const Formula::Compiled> formula_;
  rules::Interpreter interpreter_;
  const VariableSource* variables_ = nullptr;
  const GameSource* game_ = nullptr;  // Null once it has been asked.
};

Evaluator::Evaluator(const Formula& formula, Budget& budget)
    : run_(std::make_unique<Run>(formula.compiled_, budget)) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Datum Evaluator::Evaluate(VariableSource variables, GameSource game) {
  return run_->Export(run_->Evaluate(variables, game));
}

bool Evaluator::Holds(VariableSource variables, GameSource game) {
  return run_->IsTrue(run_->Evaluate(variables, game));
}

void RefuseNameOfFile(const Outline& outline, const Variable& variable, std::string_view text,
                      std::vector<Variable> earlier, Budget& budget) {
  MemoryCharge trees(budget);
  trees.Add(rules::BytesToParse(text) + rules::BytesToParse(outline.source));
  const rules::Source source(variable.name, text, Reason::kBadSetting);
  const FormulaScope scope = {std::move(earlier)};
  const rules::Node tree = ParseFor(source, scope, FormulaUse::ToSet(variable.type));
  const rules::Module file(outline.name, outline.source, Reason::kBadRules);
  for (const rules::Node* name : UndefinedNames(tree, scope)) {
    if (!file.Defines(name->text)) continue;
    name->place.Fail(
        fmt::format("{} is defined in {}, but a setting cannot see the file's names; write the "
                    "value out, or work it out in the file from a parameter",
                    Quote(name->text), outline.name));
  }
}

}  // namespace zermelo
