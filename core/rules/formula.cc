#include "core/rules/formula.h"

#include <algorithm>
#include <utility>

#include "core/rules/compile.h"
#include "core/rules/object_notation.h"
#include "core/rules/rules_game.h"
#include "core/rules/runtime/data.h"
#include "core/rules/runtime/hot/compare.h"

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
  rules::Node tree = WithBracesAsLists(rules::ParseFormula(source), use.lists);
  return use.is_dynamic ? rules::WithStandIns(std::move(tree), scope.variables) : std::move(tree);
}

}  // namespace

struct Formula::Compiled {
  Compiled(std::string name, std::string_view text, FormulaScope names, const FormulaUse& use,
           Budget& budget)
      : source(std::move(name), text, Reason::kBadSetting),
        scope(std::move(names)),
        is_dynamic(use.is_dynamic),
        program(rules::CompileFormula(ParseFor(source, scope, use), scope, use.is_test,
                                      FileOf(scope.definition), budget)) {}

  rules::Source source;
  FormulaScope scope;
  bool is_dynamic;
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

}  // namespace zermelo
