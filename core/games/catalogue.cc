#include "core/games/catalogue.h"

#include <fmt/core.h>

#include <string>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/games/builtin.h"

namespace zermelo {

std::vector<std::shared_ptr<const Definition>> Catalogue() {
  static const std::vector kGames = {DefineBinaryPrimes(), DefineCanIWin(), DefineHundred(),
                                     DefineTruncatablePrimes()};
  return kGames;
}

std::shared_ptr<const Definition> FindGame(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& game : Catalogue()) {
    if (game->outline().name == name) return game;
    names.push_back(game->outline().name);
  }
  std::string help = DidYouMean(name, names);
  if (help.empty()) help = "; the games are " + JoinWords(names, "and", names.size());
  throw Error(Reason::kUnknownGame, fmt::format("there is no game called {}{}", Quote(name), help));
}

}  // namespace zermelo
