#include "core/base/budget.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <vector>

#include "core/base/array.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/word_index.h"
#include "tests/core/support/errors.h"

namespace zermelo {
namespace {

using testing::Fails;

[[noreturn]] void PollForEver(const Budget& budget) {
  while (true) budget.Poll();
}

TEST(Budget, AChildChargesItsParentAndTellsItOfProbablePrimes) {
  Budget parent({.memory_bytes = 100, .threads = 3});
  Budget child(parent, {.memory_bytes = 60});
  child.Charge(50);
  EXPECT_EQ(parent.memory_used(), 50);
  EXPECT_THROW(child.Charge(20), Error);
  child.Release(50);
  EXPECT_EQ(child.threads(), 3);
  EXPECT_FALSE(parent.probable_primes());
  child.NoteProbablePrime();
  EXPECT_TRUE(parent.probable_primes());
}

TEST(Budget, StopsEveryThreadAtItsDeadline) {
  const Budget budget({.time = std::chrono::milliseconds(5)});
  EXPECT_TRUE(Fails([&] { ParallelFor(3, 3, [&](int, size_t) { PollForEver(budget); }); },
                    Reason::kOutOfTime, {"0.005 s", "unknown"}));
}

TEST(Budget, StopsWhenCancelled) {
  std::stop_source source;
  const Budget budget({.time = std::chrono::hours(1), .cancel = source.get_token()});
  budget.Poll();
  source.request_stop();
  EXPECT_TRUE(Fails([&] { budget.Poll(); }, Reason::kCancelled));
}

TEST(Budget, SharesMemoryWithOtherQuestions) {
  MemoryPool server(1000);
  server.SetReclaimer([] { return false; });
  Budget second({.memory_bytes = 800, .shared_memory = &server});
  {
    Budget first({.memory_bytes = 800, .shared_memory = &server});
    first.Charge(700);
    EXPECT_TRUE(Fails([&] { first.Charge(101); }, Reason::kOutOfMemory, {"800 bytes"}));
    EXPECT_TRUE(Fails([&] { second.Charge(301); }, Reason::kOutOfMemory, {"other questions"}));
    EXPECT_EQ(second.memory_used(), 0);
  }
  second.Charge(800);
  EXPECT_EQ(server.used(), 800);
}

TEST(Budget, APartOfAQuestionBlamesOthersOnlyIfTheServerIsShort) {
  MemoryPool server(1000);
  server.SetReclaimer([] { return false; });
  Budget question({.memory_bytes = 800, .shared_memory = &server});
  Budget part({.shared_memory = &question.memory()});
  const auto blames_others = [](bool does) {
    return ::testing::Throws<Error>(::testing::Property(&Error::others_hold_memory, does));
  };
  EXPECT_THAT([&] { part.Charge(801); }, blames_others(false));
  ASSERT_EQ(server.TakeOrBlame(500), nullptr);
  EXPECT_THAT([&] { part.Charge(501); }, blames_others(true));
}

TEST(Array, KeepsItsItemsAsItGrowsAndGivesItsMemoryBack) {
  Budget budget;
  {
    Array<uint64_t> squares(budget);
    for (uint64_t i = 0; i < 1'500'000; ++i) squares.push_back(i * i);
    EXPECT_GE(budget.memory_used(), squares.size() * 8);
    for (uint64_t i = 0; i < squares.size(); i += 997) ASSERT_EQ(squares[i], i * i);
    const ChargedVector<int> more(100, 0, budget);
    MemoryCharge charge(budget);
    charge.Add(10);
  }
  EXPECT_EQ(budget.memory_used(), 0);
}

TEST(WordIndex, AgreesWithAMapUntilItsMemoryRunsOutAndAfter) {
  for (const size_t width : {0, 1, 3}) {
    Budget budget({.memory_bytes = 100'000});
    WordIndex index(width, budget);
    std::map<std::vector<uint64_t>, WordIndex::Id> model;
    Random random(width);
    const auto add_for_ever = [&] {
      while (true) {
        std::vector<uint64_t> key(width == 0 ? 1 + random.Below(3) : width);
        for (uint64_t& word : key) word = random.Below(key.size() == 1 ? 9000 : 25) << 40;
        const WordIndex::Added added = index.Add(key);
        const auto [entry, is_new] = model.emplace(key, model.size());
        ASSERT_EQ(added.is_new, is_new);
        ASSERT_EQ(added.id, entry->second);
      }
    };
    EXPECT_TRUE(Fails(add_for_ever, Reason::kOutOfMemory));
    ASSERT_EQ(index.size(), model.size());
    for (const auto& [key, id] : model) {
      ASSERT_EQ(index.Find(key), id);
      ASSERT_TRUE(std::ranges::equal(index[id], key));
    }
  }
}

TEST(WordIndex, TellsApartKeysWithOneHash) {
  Budget budget;
  WordIndex index(1, budget);
  for (uint64_t key = 0; key < 5; ++key) EXPECT_TRUE(index.Add({&key, 1}, /*hash=*/7).is_new);
}

TEST(ParallelFor, DoesEachItemOnce) {
  std::vector<std::atomic<int>> done(1000);
  ParallelFor(4, done.size(), [&](int, size_t item) { ++done[item]; });
  for (const std::atomic<int>& times : done) ASSERT_EQ(times.load(), 1);
}

}  // namespace
}  // namespace zermelo
