#include "core/games/catalogue.h"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <string>

#include "absl/strings/match.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/games/builtin.h"
#include "core/games/embedded.h"
#include "core/games/heap_games.h"
#include "core/rules/rules.h"

namespace zermelo {
namespace {

// The game written in C++ that has this name, or null. It runs in place of the rules file of that
// name, which is what puts it in the catalogue.
std::shared_ptr<const Definition> FindTunedGame(std::string_view name) {
  static const std::vector kGames = {DefineBinaryPrimes(), DefineCanIWin(), DefineHundred(),
                                     DefineTruncatablePrimes()};
  for (const auto& game : kGames) {
    if (game->outline().name == name) return game;
  }
  return nullptr;
}

std::shared_ptr<const Definition> Load(std::string_view name, std::string_view rules,
                                       bool is_misere) {
  if (auto tuned = is_misere ? nullptr : FindTunedGame(name)) return tuned;
  static std::mutex mutex;
  static std::map<std::pair<std::string_view, bool>, std::shared_ptr<const Definition>> read;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Definition>& definition = read[{name, is_misere}];
  if (definition == nullptr) {
    Budget unlimited;  // The result outlives the question that happened to want it first.
    definition = ReadRules(std::string(name), std::string(rules), unlimited,
                           {.has_proved_symmetry = true, .is_misere = is_misere});
  }
  return definition;
}

}  // namespace

std::vector<std::shared_ptr<const Definition>> Catalogue() {
  std::vector<std::shared_ptr<const Definition>> games;
  for (const auto& [name, rules] : EmbeddedRules()) games.push_back(Load(name, rules, false));
  return games;
}

std::shared_ptr<const Definition> FindGame(std::string_view name, bool is_misere) {
  std::vector<std::string> names;
  for (const auto& [known, rules] : EmbeddedRules()) {
    if (absl::EqualsIgnoreCase(std::string(known), std::string(name)))
      return Load(known, rules, is_misere);
    names.emplace_back(known);
  }
  std::string help = DidYouMean(name, names);
  if (help.empty()) help = "; the games are " + JoinWords(names, "and", names.size());
  throw Error(Reason::kUnknownGame, fmt::format("there is no game called {}{}", Quote(name), help));
}

std::unique_ptr<const Game> WithTheory(const Definition& definition,
                                       std::unique_ptr<const Game> game) {
  const auto entry = EmbeddedRules().find(definition.outline().name);
  if (entry == EmbeddedRules().end() || entry->second != definition.outline().source ||
      Load(entry->first, entry->second, false).get() != &definition) {
    return game;
  }
  return WithHeapRules(entry->first, std::move(game));
}

}  // namespace zermelo
