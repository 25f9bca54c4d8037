#include "core/rules/rules_game.h"

#include <fmt/core.h>

#include <utility>

#include "core/rules/native/native_referee.h"
#include "core/rules/rules_referee.h"
#include "core/rules/runtime/data.h"

namespace zermelo::rules {

// The Environment of the top level.
class RulesGame::Binder final : public Environment {
 public:
  Binder(RulesGame& game, const NamedData& parameters, Runtime& runtime)
      : game_(game), parameters_(parameters), runtime_(runtime) {}

  Word Input(uint32_t index, Word fallback) override {
    const auto given = parameters_.find(game_.program_.parameters[index].variable.name);
    return given == parameters_.end() ? fallback : Import(runtime_, given->second);
  }

  void Declare() override {
    runtime_.layout = &game_.layout_.emplace(game_.program_.fields, game_.globals_);
  }

 private:
  RulesGame& game_;
  const NamedData& parameters_;
  Runtime& runtime_;
};

RulesGame::RulesGame(const RulesDefinition& definition, const NamedData& parameters, Budget& budget)
    : definition_(definition),
      program_(definition.program()),
      budget_(budget),
      charge_(budget),
      globals_(program_.globals, kUnset),
      heap_(budget) {
  charge_.Add(definition.bytes());
  Interpreter interpreter(program_, budget);
  Binder binder(*this, parameters, interpreter.runtime());
  interpreter.BuildGlobals(globals_);
  interpreter.Enter(program_.top_level);
  interpreter.Run(binder);
  heap_ = std::move(interpreter.runtime().heap);
  heap_.Freeze(globals_);
  if (const NativeMode mode = ChosenNativeMode(); mode != NativeMode::kNever) {
    native_code_.emplace(bound_rules(), mode, budget);
  }
}

Traits RulesGame::traits() const {
  Traits traits = program_.traits;
  traits.position_words = layout_->position_words();
  return traits;
}

Position RulesGame::Start(const NamedData& fields, int turn, Budget& budget) const {
  Runtime runtime(program_, budget);
  runtime.layout = &*layout_;
  Array<uint64_t> words(budget);
  if (program_.traits.splits) words.push_back(turn);
  if (program_.start_parts) {
    if (!fields.empty()) {
      throw Error(Reason::kBadSetting,
                  fmt::format("the field {} cannot be set, because the rules define start; set a "
                              "parameter instead",
                              fields.begin()->first));
    }
    for (const Word part : ItemsOf(globals_[*program_.start_parts])) {
      budget.Poll();
      PackPart(*layout_, ObjectOf(part).items, runtime, words);
    }
  } else if (program_.traits.splits) {
    PackPart(*layout_, StartValues(fields, runtime).data(), runtime, words);
  } else {
    layout_->Pack(StartValues(fields, runtime).data(), turn, runtime, words);
  }
  return CopyOf(words);
}

absl::InlinedVector<Word, 8> RulesGame::StartValues(const NamedData& fields,
                                                    Runtime& runtime) const {
  absl::InlinedVector<Word, 8> values;
  for (const Field& field : program_.fields) {
    try {
      const auto given = fields.find(field.name);
      const Word value =
          given == fields.end() ? globals_[field.start] : Import(runtime, given->second);
      values.push_back(Store(runtime, value, Small(std::ssize(values))));
    } catch (const Fault& fault) {
      field.place.Fail(fault.what(), Reason::kBadSetting);
    }
  }
  return values;
}

std::vector<Datum> RulesGame::Parameters() const {
  Runtime runtime(program_, budget_);
  std::vector<Datum> values;
  values.reserve(program_.parameters.size());
  for (const Parameter& parameter : program_.parameters) {
    values.push_back(Export(runtime, globals_[parameter.slot], ShapeOf(parameter.variable.type)));
  }
  return values;
}

std::vector<Datum> RulesGame::Fields(PositionView position) const {
  Runtime runtime(program_, budget_);
  std::vector<Word> state(program_.fields.size() + 1);
  layout_->Unpack(position, runtime, state.data());
  std::vector<Datum> values;
  values.reserve(program_.fields.size());
  for (const Field& field : program_.fields) {
    values.push_back(Export(runtime, state[values.size()], ShapeOf(field.type)));
  }
  return values;
}

std::unique_ptr<Referee> RulesGame::NewReferee(Budget& budget) const {
  if (native_code_) return std::make_unique<NativeReferee>(*this, *native_code_, budget);
  return std::make_unique<RulesReferee>(*this, budget);
}

void RulesGame::ShareGlobalsWith(Interpreter& interpreter) const {
  interpreter.ReadGlobals(globals_.data());
  interpreter.runtime().layout = &*layout_;
}

void PackPart(const Layout& layout, const Word* values, Runtime& runtime, Array<uint64_t>& sum,
              PositionView from, const Word* kept) {
  const size_t header = sum.size();
  sum.push_back(0);
  layout.Pack(values, 0, runtime, sum, from, kept);
  sum[header] = sum.size() - header - 1;
}

}  // namespace zermelo::rules
