#include "core/games/catalogue.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <sstream>

#include "core/games/embedded.h"
#include "core/query/describe.h"
#include "core/query/query_context.h"
#include "core/query/solve.h"
#include "tests/core/support/errors.h"

namespace zermelo::testing {
namespace {

using ::testing::HasSubstr;

std::string ReadFile(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<std::string> Names() {
  std::vector<std::string> names;
  for (const auto& entry : EmbeddedRules()) names.emplace_back(entry.first);
  return names;
}

// "name: type" for each.
std::vector<std::string> Signatures(const std::vector<Variable>& variables) {
  std::vector<std::string> signatures;
  signatures.reserve(variables.size());
  for (const Variable& each : variables)
    signatures.push_back(each.name + ": " + each.type.ToString());
  return signatures;
}

class CatalogueGame : public ::testing::TestWithParam<std::string> {};

TEST_P(CatalogueGame, ExplainsItself) {
  const Outline& outline = FindGame(GetParam())->outline();
  EXPECT_EQ(outline.name, GetParam());
  EXPECT_NE(outline.title, "");
  EXPECT_NE(outline.description, "");
  for (const Variable& parameter : outline.parameters)
    EXPECT_NE(parameter.help, "") << parameter.name;
  EXPECT_THAT(ReadFile(ZERMELO_SOURCE_DIR "/docs/games.md"), HasSubstr("| `" + GetParam() + "` |"));
}

// For a game written in C++, this holds its rules file to it.
TEST_P(CatalogueGame, IsWhatItsSourceSays) {
  Budget budget;
  const Description named = Describe({GetParam()}, {}, budget);
  const Description copied = Describe({"copy.game", named.outline.source}, {}, budget);
  EXPECT_EQ(named.outline.title, copied.outline.title);
  EXPECT_EQ(named.outline.description, copied.outline.description);
  EXPECT_EQ(Signatures(named.outline.parameters), Signatures(copied.outline.parameters));
  EXPECT_EQ(Signatures(named.outline.fields), Signatures(copied.outline.fields));
  EXPECT_EQ(named.parameter_values, copied.parameter_values);
  EXPECT_EQ(named.field_values, copied.field_values);
  EXPECT_EQ(named.scored, copied.scored);
}

TEST_P(CatalogueGame, IsSolvedWithItsDefaults) {
  Budget budget;
  QueryContext context({{GetParam()}}, budget);
  const Solution solution = Solve(context);
  EXPECT_FALSE(solution.line.moves.empty());
  EXPECT_NE(solution.line.end, context.subject().position);

  // Best play leads to where the verdict comes true.
  QueryContext played({.game = {GetParam()}, .after = solution.line.moves}, budget);
  const Evaluation end = Evaluate(played);
  EXPECT_EQ(end.verdict, solution.verdict);
  EXPECT_EQ(end.best_move.has_value(), solution.line.repeats);
}

INSTANTIATE_TEST_SUITE_P(Every, CatalogueGame, ::testing::ValuesIn(Names()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Catalogue, ListsEveryFileOfItsFolderInOrder) {
  std::map<std::string, std::string> files;
  for (const auto& file :
       std::filesystem::directory_iterator(ZERMELO_SOURCE_DIR "/core/games/catalogue")) {
    if (file.path().extension() == ".game") files[file.path().stem()] = ReadFile(file);
  }
  std::vector<std::pair<std::string, std::string>> listed;
  for (const auto& game : Catalogue())
    listed.emplace_back(game->outline().name, game->outline().source);
  EXPECT_THAT(listed, ::testing::ElementsAreArray(files));
}

TEST(Catalogue, GivesEveryThreadTheSameGames) {
  std::array<std::future<decltype(Catalogue())>, 4> lists;
  for (auto& list : lists) list = std::async(std::launch::async, Catalogue);
  const auto games = Catalogue();
  for (auto& list : lists) EXPECT_EQ(list.get(), games);
  for (const auto& game : games) EXPECT_EQ(FindGame(game->outline().name), game);
}

TEST(Catalogue, SuggestsTheNearestName) {
  EXPECT_TRUE(Fails([] { FindGame("tictactoe"); }, Reason::kUnknownGame, {"mean tic-tac-toe?"}));
}

}  // namespace
}  // namespace zermelo::testing
