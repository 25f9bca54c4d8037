#include "core/rules/formula.h"

#include <algorithm>
#include <utility>

#include "core/rules/check/compile.h"
#include "core/rules/rules_game.h"
#include "core/rules/runtime/data.h"
#include "core/rules/runtime/sequences.h"

namespace zermelo {
namespace {

const rules::Module& FileOf(const Definition* definition) {
  static const rules::Module& empty = *new rules::Module("", "", Reason::kBadSetting);
  const auto* file = dynamic_cast<const rules::RulesDefinition*>(definition);
  return file == nullptr ? empty : file->file();
}

}  // namespace

struct Formula::Compiled {
  Compiled(std::string name, std::string_view text, std::vector<Variable> outside,
           const Definition* definition, Budget& budget)
      : source(std::move(name), text, Reason::kBadSetting),
        variables(std::move(outside)),
        program(rules::CompileFormula(rules::ParseFormula(source), variables, FileOf(definition),
                                      budget)) {}

  const std::vector<rules::Instruction>& code() const {
    return program->functions[program->formula].code;
  }

  rules::Source source;
  std::vector<Variable> variables;
  std::unique_ptr<const rules::Program> program;
};

Formula::Formula(std::string name, std::string_view text, std::vector<Variable> variables,
                 const Definition* definition, Budget& budget) {
  Lease tree(budget);
  tree.Add(rules::BytesToParse(text));
  compiled_ =
      std::make_shared<Compiled>(std::move(name), text, std::move(variables), definition, budget);
}

DatumType Formula::type() const { return rules::DatumTypeOf(compiled_->program->formula_shape); }

bool Formula::Uses(std::string_view variable) const {
  return std::ranges::any_of(compiled_->code(), [&](const rules::Instruction& in) {
    return in.op == rules::Op::kInput && compiled_->variables[in.b].name == variable;
  });
}

class Evaluator::Run final : private rules::Host {
 public:
  Run(std::shared_ptr<const Formula::Compiled> formula, Budget& budget)
      : formula_(std::move(formula)), machine_(*formula_->program, budget) {}

  rules::Word Evaluate(VariableSource variables, GameSource game) {
    variables_ = &variables;
    game_ = &game;
    machine_.Enter(formula_->program->formula);
    return machine_.Run(*this);
  }

  Datum Export(rules::Word value) {
    try {
      return rules::Export(machine_.runtime(), value, formula_->program->formula_shape);
    } catch (const rules::Fault& fault) {
      machine_.place().Fail(fault.what(), fault.reason());
    }
  }

 private:
  rules::Word Input(uint32_t index, rules::Word /*fallback*/) override {
    return rules::Import(machine_.runtime(), (*variables_)(index));
  }

  void NeedGame() override {
    if (game_ == nullptr) return;
    const Game& game = (*std::exchange(game_, nullptr))();
    dynamic_cast<const rules::RulesGame&>(game.part_game() != nullptr ? *game.part_game() : game)
        .Lend(machine_);
  }

  std::shared_ptr<const Formula::Compiled> formula_;
  rules::Machine machine_;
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
  return rules::IsTrue(run_->Evaluate(variables, game));
}

}  // namespace zermelo
