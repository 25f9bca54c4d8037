#include "core/query/describe.h"

#include "core/games/catalogue.h"
#include "core/query/game_instance.h"
#include "core/query/players.h"
#include "core/query/settings.h"

namespace zermelo {
namespace {

std::vector<std::string> AsText(const std::vector<Datum>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Datum& value : values) texts.push_back(value.ToString());
  return texts;
}

// No search will add to the sample, so it tries harder than a question does.
SymmetryStatus CheckSymmetry(SymmetryCheck& check, PositionView start, Budget& budget) {
  try {
    check.Begin(start, SymmetryCheck::Effort::kThorough, budget);
  } catch (const Asymmetry& asymmetry) {
    return {.failure = asymmetry.what()};
  }
  return {.sampled = check.is_sampling()};
}

}  // namespace

std::vector<Outline> ListGames() {
  std::vector<Outline> outlines;
  for (const auto& game : Catalogue()) outlines.push_back(game->outline());
  return outlines;
}

Description Describe(const GameSource& source, const std::vector<Setting>& settings, Budget& budget,
                     bool check_canonical) {
  const std::shared_ptr<const Definition> definition = LoadDefinition(source, budget);
  const Settings read = ReadSettings(definition->outline(), settings, budget);
  const GameInstance instance(definition, read.parameters, budget);
  const Game& game = instance.game();
  const Position start = game.Start(read.fields, read.turn, budget);
  Description description = {.outline = definition->outline(),
                             .parameter_values = AsText(game.Parameters()),
                             .field_values = AsText(game.Fields(start)),
                             .scored = instance.traits().scored,
                             .players = PlayerNames(game),
                             .storage = game.storage()};
  description.field_values.resize(description.outline.fields.size());  // An empty sum has none.
  if (check_canonical && instance.symmetry_check() != nullptr) {
    description.symmetry = CheckSymmetry(*instance.symmetry_check(), start, budget);
  }
  return description;
}

}  // namespace zermelo
