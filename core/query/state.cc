#include "core/query/state.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/game/sum.h"
#include "core/query/settings.h"
#include "core/rules/formula.h"

namespace zermelo {
namespace {

NamedData NamedFields(const GameInstance& instance, PositionView position) {
  std::vector<Datum> values = RulesOfPart(instance.game()).ExactFields(position);
  NamedData fields;
  for (size_t i = 0; i < values.size(); ++i)
    fields[instance.outline().fields[i].name] = std::move(values[i]);
  return fields;
}

// With each field of its type, unless that is general. `items` counts them.
NamedData CheckedFields(const Outline& outline, const NamedData& given, size_t& items) {
  std::vector<std::string> names;
  names.reserve(outline.fields.size());
  for (const Variable& field : outline.fields) names.push_back(field.name);
  for (const auto& [name, value] : given) {
    RefuseTooManyItems(items += 1 + CountItems(value));
    if (std::ranges::count(names, name) > 0) continue;
    throw Error(Reason::kBadSetting, fmt::format("the start has {}, but the fields of {} are {}",
                                                 Quote(name), outline.name, JoinWords(names)));
  }
  NamedData fields;
  for (const Variable& field : outline.fields) {
    const auto found = given.find(field.name);
    if (found == given.end()) {
      throw Error(Reason::kBadSetting,
                  fmt::format("the start lacks the field {}; it must have them all", field.name));
    }
    fields[field.name] = field.is_general ? found->second : ConvertSetting(field, found->second);
  }
  return fields;
}

std::string FieldsText(const NamedData& fields) {
  std::vector<std::string> words;
  for (const auto& [name, value] : fields) words.push_back(name + '=' + value.ToLiteral());
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::optional<StateData> StateOf(const GameInstance& instance, PositionView position) {
  StateData state = {.turn = TurnOf(position)};
  try {
    if (instance.game().part_game() == nullptr) {
      state.fields = NamedFields(instance, position);
    } else {
      ForEachPart(position,
                  [&](PositionView part) { state.parts.push_back(NamedFields(instance, part)); });
    }
  } catch (const Error& error) {
    if (error.ran_out() && error.reason() != Reason::kOutOfMemory) throw;
    return std::nullopt;
  }
  return state;
}

Position PositionOf(const GameInstance& instance, const StateData& state) {
  const Game& game = instance.game();
  const bool is_sum = game.part_game() != nullptr;
  if (!state.parts.empty() && (!is_sum || state.fields)) {
    throw Error(
        Reason::kBadSetting,
        is_sum ? "the start has both fields and parts; give one or the other"
               : fmt::format("the start has parts, but {} is no sum", instance.outline().name));
  }
  size_t items = 0;
  const auto make = [&](const NamedData& fields) {
    return game.FromFields(CheckedFields(instance.outline(), fields, items), state.turn,
                           instance.budget());
  };
  if (!is_sum || state.fields) return make(state.fields.value_or(NamedData()));
  Position sum = {static_cast<uint64_t>(state.turn)};
  for (const NamedData& fields : state.parts) {
    instance.budget().Poll();
    ForEachPart(make(fields), [&](PositionView part) { AppendPart(part, sum); });
  }
  return sum;
}

std::string StateText(const StateData& state) {
  std::vector<std::string> parts;
  if (state.fields) parts.push_back(FieldsText(*state.fields));
  for (const NamedData& fields : state.parts) parts.push_back(FieldsText(fields));
  return fmt::format("{} turn={}", fmt::join(parts, " + "), state.turn);
}

}  // namespace zermelo
