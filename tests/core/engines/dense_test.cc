// The engines that index small, dense games directly.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "core/engines/search/search.h"
#include "core/query/game_instance.h"
#include "tests/core/support/minimax.h"

namespace zermelo::testing {
namespace {


struct DenseBench {
  explicit DenseBench(const std::string& rules, int threads = 3)
      : budget({.threads = threads}), work(LoadDefinition({"a.game", rules}, budget), {}, budget) {}

  const Game& game() const { return work.game(); }
  Position At(int n) { return game().Start({{"n", Datum::Int(n)}}, 0, budget); }

  Budget budget;
  GameInstance work;
  Position start = game().Start({}, 0, budget);
};

TEST(GrundyTable, AgreesWithAnArrayWhetherOrNotItsPartsAreDense) {
  constexpr int kHeaps = 150;
  std::vector<uint32_t> kayles;
  for (int n = 0; n < kHeaps; ++n) {
    std::set<uint32_t> reached;
    for (int take = 1; take <= 2; ++take) {
      for (int left = 0; left <= n - take; ++left)
        reached.insert(kayles[left] ^ kayles[n - take - left]);
    }
    kayles.push_back(0);
    while (reached.contains(kayles.back())) ++kayles.back();
  }
  for (const auto& [type, step] :
       {std::pair{"int", 1}, {"range(999)", 1}, {"int", 101}, {"int", 9'999'991}}) {
    DenseBench instance(fmt::format(R"(
class State:
    n: {0} = 0
def moves(s):
    for take in ({1}, 2 * {1}):
        for left in range(0, (s.n - take) // 2 + 1, {1}):
            yield parts((take, left), State(n=left), State(n=s.n - take - left))
)",
                                    type, step));
    for (int n = kHeaps - 1; n > 0; --n)
      ASSERT_EQ(instance.work.grundy().Of(instance.At(n * step)), kayles[n]) << type << n;
  }
}

}  // namespace
}  // namespace zermelo::testing
