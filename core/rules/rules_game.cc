#include "core/rules/rules_game.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/rules/hoisted_values.h"
#include "core/rules/native/native_referee.h"
#include "core/rules/rules_field_reader.h"
#include "core/rules/rules_referee.h"
#include "core/rules/runtime/coding/value_coding.h"
#include "core/rules/runtime/data.h"

namespace zermelo::rules {

namespace {

[[noreturn]] void RefuseSetting(const std::string& name, const Fault& fault) {
  throw Error(fault.reason() == Reason::kBadRules ? Reason::kBadSetting : fault.reason(),
              fmt::format("cannot set {}: {}", name, fault.what()));
}

Word ImportSetting(Runtime& runtime, const std::string& name, const DatumType& type,
                   const Datum& value, Word fallback, bool is_exact = false) {
  const bool takes_after = type.is_dynamic() || Is(fallback, Object::Kind::kTuple);
  try {
    if (is_exact) return ImportExactly(runtime, value);
    return takes_after ? ImportLike(runtime, name, value, fallback) : Import(runtime, value);
  } catch (const Fault& fault) {
    RefuseSetting(name, fault);
  }
}

std::vector<Datum> ReadAllFields(const RulesGame& game, PositionView position,
                                 Datum (RulesFieldReader::*read)(size_t), Budget& budget) {
  RulesFieldReader reader(game, budget);
  reader.MoveTo(position);
  const size_t count = game.definition().program().fields.size();
  std::vector<Datum> values;
  values.reserve(count);
  while (values.size() < count) values.push_back((reader.*read)(values.size()));
  return values;
}

size_t CountData(const Datum& value) {
  size_t count = 1;
  for (const Datum& item : value.items) count += CountData(item);
  return count;
}

// Packing would refuse the same values, but without knowing whether a setting is to blame.
void CheckEncodable(Runtime& runtime, const Field& field, Word value, bool is_setting) {
  Array<uint64_t> words(runtime.budget);
  WordBuffer buffer(words);
  BitAppender out = {&buffer, 0, 0, 0};
  try {
    EncodeField(runtime, field.name, value, runtime.globals[field.start], out);
    out.Finish();
    BitReader in = {buffer.words(0), 0};
    if (is_setting && field.shape.kind != Kind::kMixed) {
      CheckShapeOfField(runtime, field, Decode(runtime, in));
    }
  } catch (const Fault& fault) {
    if (is_setting) RefuseSetting(field.name, fault);
    field.place.Fail(fault.what(), fault.reason());
  }
}

}  // namespace

// The Environment of the top level.
class RulesGame::Binder final : public Environment {
 public:
  Binder(RulesGame& game, const NamedData& parameters, Runtime& runtime)
      : game_(game), parameters_(parameters), runtime_(runtime) {}

  Word Input(uint32_t index, Word fallback) override {
    const Variable& variable = game_.program_.parameters[index].variable;
    const auto given = parameters_.find(variable.name);
    const Word value =
        given == parameters_.end()
            ? fallback
            : ImportSetting(runtime_, variable.name, variable.type, given->second, fallback);
    if (IsObject(value) && (variable.type.is_dynamic() || variable.type.list_depth() > 1)) {
      const Datum& copy = game_.nested_parameters_[index] =
          ExportAt(game_.program_.parameters[index].place, runtime_, value);
      game_.charge_.Add(sizeof(Datum) * CountData(copy));
    }
    return value;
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
  for (const Program::Hoisted& hoisted : program_.hoisted) globals_[hoisted.slot] = kNone;
  Interpreter interpreter(program_, budget);
  Binder binder(*this, parameters, interpreter.runtime());
  interpreter.BuildGlobals(globals_);
  interpreter.Enter(program_.top_level);
  interpreter.Run(binder);
  heap_ = std::move(interpreter.runtime().heap);
  kept_functions_ = heap_.Freeze(globals_);
  hoisted_heaps_ = SetHoistedGlobals(program_, globals_, budget);
  Runtime observer(program_, budget);
  observer.globals = globals_.data();
  layout_->Observe(observer);
  if (program_.traits.splits && program_.stuck) last_move_loses_ = DoesLastMoveLose();
  if (const NativeMode mode = ChosenNativeMode(); mode != NativeMode::kNever) {
    native_code_.emplace(bound_rules(), mode, budget);
  }
}

// A sum's `stuck` does not look at its position.
bool RulesGame::DoesLastMoveLose() const {
  Interpreter interpreter(program_, budget_);
  ShareGlobalsWith(interpreter);
  std::fill_n(interpreter.Enter(*program_.stuck), program_.fields.size() + 1, Small(0));
  Environment none;
  const Word outcome = interpreter.Run(none);
  if (outcome != WordOf(Outcome::kWin) && outcome != WordOf(Outcome::kLoss)) {
    interpreter.place().Fail(
        "in a sum of parts, stuck must return LOSS, or WIN for the last move to lose");
  }
  return outcome == WordOf(Outcome::kWin);
}

Traits RulesGame::traits() const {
  Traits traits = program_.traits;
  traits.last_move_loses = last_move_loses_;
  traits.position_words = layout_->position_words();
  return traits;
}

Position RulesGame::Start(const NamedData& fields, int turn, Budget& budget) const {
  return Make(fields, /*are_exact=*/false, turn, budget);
}

Position RulesGame::FromFields(const NamedData& fields, int turn, Budget& budget) const {
  return Make(fields, /*are_exact=*/true, turn, budget);
}

Position RulesGame::Make(const NamedData& fields, bool are_exact, int turn, Budget& budget) const {
  Interpreter interpreter(program_, budget);
  ShareGlobalsWith(interpreter);
  Array<uint64_t> words(budget);
  try {
    Pack(fields, are_exact, turn, interpreter.runtime(), words);
  } catch (const Fault& fault) {
    definition_.file().state->place.Fail(fault.what(),
                                         fields.empty() ? fault.reason() : Reason::kBadSetting);
  }
  return CopyOf(words);
}

void RulesGame::Pack(const NamedData& fields, bool are_exact, int turn, Runtime& runtime,
                     Array<uint64_t>& words) const {
  if (program_.traits.splits) words.push_back(turn);
  if (program_.start_parts && !are_exact) {
    if (!fields.empty()) {
      throw Error(Reason::kBadSetting,
                  fmt::format("the field {} cannot be set, because the rules define start; set a "
                              "parameter instead",
                              fields.begin()->first));
    }
    for (const Word part : ItemsOf(globals_[*program_.start_parts])) {
      runtime.budget.Poll();
      PackPart(*layout_, ObjectOf(part).items, runtime, words);
    }
  } else if (program_.traits.splits) {
    PackPart(*layout_, FieldValues(fields, are_exact, runtime).data(), runtime, words);
  } else {
    layout_->Pack(FieldValues(fields, are_exact, runtime).data(), turn, runtime, words);
  }
}

absl::InlinedVector<Word, 8> RulesGame::FieldValues(const NamedData& fields, bool are_exact,
                                                    Runtime& runtime) const {
  absl::InlinedVector<Word, 8> values;
  for (const Field& field : program_.fields) {
    try {
      const auto given = fields.find(field.name);
      const Word value = given == fields.end()
                             ? globals_[field.start]
                             : ImportSetting(runtime, field.name, field.type, given->second,
                                             globals_[field.start], are_exact && field.is_general);
      if (value == kUnset)
        throw Fault(fmt::format(
            "the field {0} needs a start value: add = and the value, or set {0}=... when you ask",
            field.name));
      values.push_back(Store(runtime, value, Small(std::ssize(values))));
      if (field.is_general) CheckEncodable(runtime, field, values.back(), given != fields.end());
    } catch (const Fault& fault) {
      field.place.Fail(fault.what(), Reason::kBadSetting);
    }
  }
  return values;
}

std::vector<Datum> RulesGame::Parameters() const {
  Interpreter interpreter(program_, budget_);
  ShareGlobalsWith(interpreter);
  std::vector<Datum> values;
  values.reserve(program_.parameters.size());
  for (const Parameter& parameter : program_.parameters) {
    const auto copy = nested_parameters_.find(values.size());
    values.push_back(
        copy != nested_parameters_.end()
            ? copy->second
            : ExportAt(parameter.place, interpreter.runtime(), globals_[parameter.slot]));
  }
  return values;
}

std::vector<Datum> RulesGame::Fields(PositionView position) const {
  return ReadAllFields(*this, position, &RulesFieldReader::Value, budget_);
}

std::vector<Datum> RulesGame::ExactFields(PositionView position) const {
  return ReadAllFields(*this, position, &RulesFieldReader::ExactValue, budget_);
}

std::unique_ptr<FieldReader> RulesGame::NewFieldReader(Budget& budget) const {
  return std::make_unique<RulesFieldReader>(*this, budget);
}

std::unique_ptr<Referee> RulesGame::NewReferee(Budget& budget) const {
  if (native_code_) return std::make_unique<NativeReferee>(*this, *native_code_, budget);
  return std::make_unique<RulesReferee>(*this, budget);
}

std::unique_ptr<Coordinates> RulesGame::NewCoordinates(const MoveList& sample,
                                                       Budget& budget) const {
  if (!native_code_) return nullptr;
  return NewRulesCoordinates(bound_rules(), *native_code_, definition_.shared_kernels(), sample,
                             budget);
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
