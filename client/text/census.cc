#include <fmt/core.h>

#include "client/text/answers.h"
#include "client/text/table.h"
#include "client/text/words.h"

namespace zermelo::client {
namespace {

void AddPositions(const v1::CensusQuery& query, const v1::CensusResult& census, Table& table) {
  table.Add({Grouped(census.positions()), "positions",
             query.has_depth() ? fmt::format("distinct ones within {} of the start",
                                             Counted(query.depth(), "move"))
                               : "distinct ones that play can reach, the start included"});
  if (census.has_endings()) {
    table.Add({Grouped(census.endings()), "  endings", "the game is over"});
  }
  if (census.has_unfollowed()) {
    table.Add({Grouped(census.unfollowed()), "  unfollowed",
               "the rules give UNKNOWN, so there may be more beyond"});
  }
  if (census.has_won()) {
    table.Add({Grouped(census.won()), "  won", "the player to move wins with best play"});
    table.Add({Grouped(census.lost()), "  lost", "the player to move loses with best play"});
    table.Add({Grouped(census.drawn()), "  drawn", "neither can force a win"});
  }
  if (census.has_unknown())
    table.Add({Grouped(census.unknown()), "  unknown", "the value depends on UNKNOWN"});
}

void AddTree(const v1::CensusResult& census, Table& table) {
  table.Add(
      {Grouped(census.nodes()), "nodes", "of the game tree: a position for each way to reach it"});
  table.Add({Grouped(census.games()), "games", "ways to play to the end, well or badly"});
  table.Add({Grouped(census.first_wins()), "  first wins", "won by the first player"});
  table.Add({Grouped(census.second_wins()), "  second wins", "won by the second player"});
  table.Add({Grouped(census.draws()), "  draws", "won by neither"});
  if (census.has_first_best()) {
    table.Add({Grouped(census.first_best()), "first's best",
               "the first player's widest win in any game"});
    table.Add({Grouped(census.second_best()), "second's best",
               "the second player's widest win in any game"});
  }
}

std::string ByPlyText(const v1::CensusResult& census) {
  constexpr int kShownAtEachEnd = 30;
  Table table({{"After move", kRight}, {"Distinct positions", kRight}});
  const int plies = census.by_ply_size();
  for (int ply = 0; ply < plies; ++ply) {
    if (ply == kShownAtEachEnd && plies > 2 * kShownAtEachEnd + 1) {
      table.Add({"...", "see --json"});
      ply = plies - kShownAtEachEnd;
    }
    table.Add({Grouped(ply), Grouped(census.by_ply(ply))});
  }
  return table.ToString();
}

}  // namespace

std::string CensusText(const v1::CensusQuery& query, const v1::CensusResult& result) {
  Table table({{"", kRight}, {}, {}});
  AddPositions(query, result, table);
  if (result.has_nodes()) AddTree(result, table);
  std::string text = '\n' + table.ToString();
  if (result.cyclic()) text += "\nA position can repeat, so the games are too many to count.\n";
  if (!result.by_ply().empty()) text += '\n' + ByPlyText(result);
  return text;
}

}  // namespace zermelo::client
