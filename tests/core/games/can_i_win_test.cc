#include "core/games/can_i_win.h"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "core/games/can_i_win/heuristic_player.h"
#include "core/games/can_i_win/kernel.h"
#include "core/games/can_i_win/rules.h"
#include "core/games/can_i_win/solver.h"
#include "tests/core/support/errors.h"
#include "tests/core/support/temporary_disk.h"

namespace zermelo::can_i_win {
namespace {

// Plain minimax, with a byte for each subset of `numbers`.
class Memo {
 public:
  explicit Memo(std::vector<int> numbers)
      : numbers_(std::move(numbers)), known_(size_t{1} << numbers_.size()) {}

  bool Wins(uint32_t used, int64_t needed) {
    if (needed <= 0) return false;
    if (known_[used] == 0) {
      bool wins = false;
      for (size_t i = numbers_.size(); i-- > 0 && !wins;) {
        wins = (used >> i & 1) == 0 && !Wins(used | 1U << i, needed - numbers_[i]);
      }
      known_[used] = wins ? 1 : -1;
    }
    return known_[used] > 0;
  }

 private:
  std::vector<int> numbers_;
  std::vector<int8_t> known_;
};

std::vector<int> Pool(int size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

// Checks the root and some random positions below it, with each instruction set.
void ExpectKernel(const std::vector<int>& numbers, int64_t needed, KernelOptions options,
                  Disk* disk = nullptr) {
  Memo memo(numbers);
  for (const InstructionSet instructions : {InstructionSet::kPortable, BestInstructionSet()}) {
    options.instructions = instructions;
    Budget budget({.threads = 3});
    KernelPlan plan(numbers, needed, options, SIZE_MAX, budget);
    const double estimate = Kernel::BytesFor(plan, options, budget.threads());
    Budget tight(
        {.memory_bytes = static_cast<size_t>(estimate), .threads = budget.threads(), .disk = disk});
    const Kernel kernel(std::move(plan), options, tight);
    Random random(needed);
    for (size_t sample = 0; sample < 200; ++sample) {
      uint32_t used = 0;
      for (size_t i = 0; i < sample % 20; ++i) used |= 1U << random.Below(numbers.size());
      Position position(numbers.back() / 64 + 1);
      int64_t left = needed;
      for (size_t i = 0; i < numbers.size(); ++i) {
        (used >> i & 1) == 0 ? Rules::Toggle(position, numbers[i]) : void(left -= numbers[i]);
      }
      const std::optional<bool> wins = left > 0 ? kernel.Wins(position) : std::nullopt;
      ASSERT_TRUE(wins.has_value() || used != 0);
      if (wins) ASSERT_EQ(*wins, memo.Wins(used, left)) << numbers.size() << " to " << needed;
    }
  }
}

TEST(Kernel, SolvesEveryTargetOfEveryPoolUpTo16) {
  for (int pool = 1; pool <= 16; ++pool) {
    const int sum = pool * (pool + 1) / 2;
    for (int target = 1; target <= sum; ++target) {
      ASSERT_EQ(CanIWin(pool, target), Memo(Pool(pool)).Wins(0, target)) << pool << " " << target;
      if (pool >= KernelPlan::kLeastNumbers && target > pool) ExpectKernel(Pool(pool), target, {});
    }
    EXPECT_TRUE(CanIWin(pool, 0));
    EXPECT_FALSE(CanIWin(pool, sum + 1));
  }
}

void ExpectMidGames(size_t free, int games, const KernelOptions& options, Disk* disk = nullptr) {
  for (int seed = 0; seed < games; ++seed) {
    Random random(seed);
    std::vector<int> numbers = Pool(static_cast<int>(free + 1 + random.Below(50)));
    while (numbers.size() > free) {
      numbers.erase(numbers.begin() + static_cast<int>(random.Below(numbers.size())));
    }
    const int sum = std::accumulate(numbers.begin(), numbers.end(), 0);
    ExpectKernel(numbers, sum - static_cast<int>(random.Below(sum * 2 / 3)), options, disk);
  }
}

TEST(Kernel, SolvesMidGamesWhileItsRingWrapsRound) {
  ExpectMidGames(17, 20, {.most_small_numbers = 9, .batch_blocks = 11, .kept_blocks = 20});
}

TEST(Kernel, SolvesMidGamesWithItsRingPartlyOrWhollyOnDisk) {
  testing::TemporaryDisk temporary;
  for (const size_t in_memory : {0, 9, 40}) {
    ExpectMidGames(17, 8,
                   {.most_small_numbers = 9,
                    .batch_blocks = 11,
                    .kept_blocks = 20,
                    .most_blocks_in_memory = in_memory},
                   &temporary.disk);
  }
}

TEST(CanIWin, GoesOnPastMemoryAndRefusesWhatTheDiskCannotHold) {
  testing::TemporaryDisk temporary;
  const auto solve = [&](int target, size_t memory_bytes, size_t disk_bytes) {
    Budget budget({.memory_bytes = memory_bytes,
                   .threads = 2,
                   .disk = &temporary.disk,
                   .disk_bytes = disk_bytes});
    const Rules rules(28, target);
    return NewSolver(rules, budget)->Solve(rules.all_free()).score;
  };
  for (int target = 281; target <= 284; ++target) {
    EXPECT_EQ(solve(target, 4 << 20, SIZE_MAX), solve(target, SIZE_MAX, 0)) << target;
  }
  EXPECT_TRUE(testing::Fails([&] { solve(281, 4 << 20, 1 << 20); }, Reason::kOutOfMemory,
                             {"disk has no room"}));
}

TEST(Kernel, SolvesMidGamesOnSeveralThreads) { ExpectMidGames(24, 2, {}); }

TEST(CanIWin, SearchAgreesWithMinimaxWhenTheKernelDoesNotFit) {
  for (int target = 21; target <= 64; ++target) {
    Budget budget({.memory_bytes = 150'000});
    const Rules rules(20, target);
    const bool wins = NewSolver(rules, budget)->Solve(rules.all_free()).score == kWin;
    ASSERT_EQ(wins, Memo(Pool(20)).Wins(0, target)) << target;
  }
}

TEST(CanIWin, SolvesNearTargetsInLargePools) {
  EXPECT_FALSE(CanIWin(60, 126));
  EXPECT_FALSE(CanIWin(10'000, 10'001));
  EXPECT_TRUE(CanIWin(10'000, 10'002));
  EXPECT_FALSE(CanIWin(10'000, 50'005'000));  // Every number is taken.
}

TEST(CanIWin, RefusesWhatCannotFitWithItsSize) {
  Budget budget({.memory_bytes = 16 << 20});
  const Rules rules(34, 420);
  EXPECT_TRUE(testing::Fails([&] { NewSolver(rules, budget)->Solve(rules.all_free()); },
                             Reason::kOutOfMemory, {"needs about", "16 MiB"}));
}

// The numbers that the heuristic player may take after `played`.
std::vector<int> Choices(int pool, int target, const std::vector<int>& played) {
  const Rules rules(pool, target);
  Position position = rules.all_free();
  std::vector<std::string> labels;
  for (const int number : played) {
    Rules::Toggle(position, number);
    labels.push_back(std::to_string(number));
  }
  Random random(1);
  std::set<int> taken;
  for (int i = 0; i < 200; ++i) {
    const size_t index = NewHeuristicPlayer(rules)->Choose(position, labels, random);
    taken.insert(Rules::FreeNumbers(position).at(index));
  }
  return {taken.begin(), taken.end()};
}

TEST(HeuristicPlayer, FollowsTheFolkStrategy) {
  using Numbers = std::vector<int>;
  EXPECT_EQ(Choices(6, 8, {3}), Numbers({5}));
  EXPECT_EQ(Choices(6, 13, {1, 6}), Numbers({2}));
  EXPECT_EQ(Choices(6, 21, {3}), Numbers({4, 5, 6}));
  EXPECT_EQ(Choices(7, 28, {1, 4}), Numbers({2, 3}));
  EXPECT_EQ(Choices(6, 21, {1, 2, 3, 4}), Numbers({5, 6}));
  EXPECT_EQ(Choices(4, 10, {}), Numbers({1, 2, 3, 4}));
}

}  // namespace
}  // namespace zermelo::can_i_win
