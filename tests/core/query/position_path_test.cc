#include "core/query/position_path.h"

#include <gtest/gtest.h>

#include <vector>

#include "core/base/random.h"

namespace zermelo::testing {
namespace {

TEST(PositionPath, AgreesWithAVectorOfWholePositions) {
  Budget budget;
  PositionPath path(budget);
  std::vector<Position> model = {Position(35, 1)};
  path.Add(model[0], 0);
  Random random(0);
  for (int step = 0; step < 2000; ++step) {
    Position next = model.back();
    next[random.Below(next.size())] = random.Below(3);
    if (next.size() > 28 && random.Below(2) == 0) next.erase(next.begin() + random.Below(28));
    if (random.Below(2) == 0) next.insert(next.begin() + random.Below(next.size() + 1), 1);
    model.push_back(next);
    path.Add(next, step);
    ASSERT_EQ(path.points(path.size() - 1), step);
    if (random.Below(4) == 0) {
      model.pop_back();
      path.Truncate(model.size());
    }
    ASSERT_EQ(CopyOf(path.back()), model.back());
    const size_t ply = random.Below(model.size());
    ASSERT_EQ(path.At(ply), model[ply]);
    ASSERT_EQ(path.turn(ply), TurnOf(model[ply]));
  }
}

TEST(PositionPath, TakesLittleMemoryForSmallChanges) {
  Budget budget({.memory_bytes = 256 << 10});
  PositionPath path(budget);
  for (Position sum(1000, 7); sum.size() > 1; sum.pop_back()) {
    sum[0] ^= 1;
    path.Add(sum, 0);
  }
  EXPECT_EQ(path.At(500).size(), 500);
}

}  // namespace
}  // namespace zermelo::testing
