#include "client/text/games.h"

#include <fmt/format.h>

#include <vector>

#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

std::string VariablesText(std::string_view heading,
                          const google::protobuf::RepeatedPtrField<v1::Variable>& variables) {
  constexpr size_t kLongestValue = 50;
  if (variables.empty()) return "";
  Table table({{}, {}, {}});
  for (const v1::Variable& variable : variables) {
    table.Add({variable.name() + '=' + Shorten(variable.value(), kLongestValue), variable.type(),
               variable.help()});
  }
  return fmt::format("\n{}:\n{}", heading, table.ToString());
}

}  // namespace

std::string CatalogueText(const v1::ListGamesResponse& catalogue) {
  Table table({{"Game"}, {"Title"}, {"Parameters"}});
  for (const v1::GameDescription& game : catalogue.games()) {
    std::vector<std::string> names;
    for (const v1::Variable& parameter : game.parameters()) names.push_back(parameter.name());
    table.Add({game.name(), game.title(), fmt::format("{}", fmt::join(names, ", "))});
  }
  return table.ToString() + "\n`zermelo games GAME` gives a game's rules and defaults.\n";
}

std::string GameText(const v1::GameDescription& game) {
  std::string text = fmt::format("{} ({})\n", game.title(), game.name());
  if (!game.description().empty()) text += '\n' + Wrap(game.description());
  text += VariablesText("Parameters", game.parameters());
  if (!game.fixed_start()) text += VariablesText("Fields of the start position", game.fields());
  return text + '\n' +
         Wrap(fmt::format("It is played {}. Players for a match: {}.",
                          game.scored()
                              ? "for points, each side maximising its total minus the other's"
                              : "to win, not for points",
                          fmt::join(game.players(), ", ")));
}

std::string CheckText(const v1::GameDescription& game) {
  std::string text = fmt::format("{}: no errors. It is a {} game.\n", game.name(),
                                 game.scored() ? "scored" : "win/loss");
  if (game.has_canonical()) {
    text += game.canonical().sampled()
                ? "canonical is a symmetry on a sample of the positions; there are too many to "
                  "check all.\n"
                : "canonical is a symmetry at every position that can be reached.\n";
  }
  if (!game.has_storage()) return text + "It is built in, and packs its positions itself.\n";
  Table table({{"Field"}, {"Bits", Table::Align::kRight}});
  std::string advice;
  for (const v1::FieldStorage& field : game.storage().fields()) {
    table.Add({field.name(), field.has_bits() ? Grouped(field.bits()) : "varies"});
    if (field.has_advice())
      advice += Indent(Wrap(field.name() + ": " + field.advice(), kPageWidth - 2));
  }
  table.Add({"(turn)", "1"});
  const std::string bits = Counted(game.storage().fixed_bits(), "bit");
  if (advice.empty()) {
    return fmt::format("{}A position takes {}, and is on the fast path.\n\n{}", text, bits,
                       table.ToString());
  }
  return fmt::format(
      "{}A position takes {} and its unbounded fields.\n\n{}\nWhat keeps it off the fast path:\n{}",
      text, bits, table.ToString(), advice);
}

}  // namespace zermelo::client
