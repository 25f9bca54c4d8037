#include "core/query/describe.h"

#include "core/games/catalogue.h"
#include "core/query/players.h"
#include "core/query/settings.h"
#include "core/query/workbench.h"

namespace zermelo {
namespace {

std::vector<std::string> AsText(const std::vector<Datum>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Datum& value : values) texts.push_back(value.ToString());
  return texts;
}

}  // namespace

std::vector<Outline> ListGames() {
  std::vector<Outline> outlines;
  for (const auto& game : Catalogue()) outlines.push_back(game->outline());
  return outlines;
}

Description Describe(const GameSource& source, const std::vector<Setting>& settings,
                     Budget& budget) {
  const std::shared_ptr<const Definition> definition = LoadDefinition(source, budget);
  const Settings read = ReadSettings(definition->outline(), settings, budget);
  const Workbench bench(definition, read.parameters, budget);
  const Game& game = bench.game();
  Description description = {
      .outline = definition->outline(),
      .parameter_values = AsText(game.Parameters()),
      .field_values = AsText(game.Fields(game.Start(read.fields, read.turn, budget))),
      .scored = bench.traits().scored,
      .players = PlayerNames(game),
      .storage = game.storage()};
  description.field_values.resize(description.outline.fields.size());  // An empty sum has none.
  return description;
}

}  // namespace zermelo
