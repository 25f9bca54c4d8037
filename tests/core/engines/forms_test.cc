// Canonical forms, against a plain search of sums of random games.

#include "core/values/forms.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "core/base/random.h"
#include "core/values/atomic_weights.h"
#include "core/values/notation.h"
#include "core/values/thermographs.h"

namespace zermelo::testing {
namespace {

// Games whose options are earlier games. Each odd one is the negative of the next.
struct RandomPartisans {
  using Options = std::array<std::vector<size_t>, 2>;

  RandomPartisans(uint64_t seed, bool is_all_small) : random(seed) {
    Add({});
    while (games.size() < 24) {
      Options game;
      for (auto& side : game) {
        for (uint64_t n = is_all_small ? 1 + random.Below(2) : random.Below(3); n > 0; --n)
          side.push_back(Any());
      }
      Options negative;
      for (const int side : {kLeft, kRight}) {
        for (const size_t option : game[side]) negative[1 - side].push_back(NegativeOf(option));
      }
      Add(game);
      Add(negative);
    }
  }

  static size_t NegativeOf(size_t game) { return game == 0 ? 0 : ((game - 1) ^ 1) + 1; }
  size_t Any() { return random.Below(games.size()); }

  void Add(const Options& game) {
    FormOptions options;
    for (const int side : {kLeft, kRight}) {
      for (const size_t option : game[side]) options[side].push_back(values[option]);
    }
    games.push_back(game);
    values.push_back(forms.Make(options));
  }

  bool MoverWins(std::vector<size_t> sum, int side) {
    std::ranges::sort(sum);
    if (const auto known = wins.find({sum, side}); known != wins.end()) return known->second;
    bool is_won = false;
    for (size_t i = 0; i < sum.size(); ++i) {
      for (const size_t option : games[sum[i]][side]) {
        std::vector<size_t> next = sum;
        next[i] = option;
        is_won = is_won || !MoverWins(next, 1 - side);
      }
    }
    return wins[{sum, side}] = is_won;
  }

  OutcomeClass Searched(const std::vector<size_t>& sum) {
    if (MoverWins(sum, kLeft))
      return MoverWins(sum, kRight) ? OutcomeClass::kNext : OutcomeClass::kLeft;
    return MoverWins(sum, kRight) ? OutcomeClass::kRight : OutcomeClass::kPrevious;
  }

  Random random;
  Budget budget;
  WorkLimit work{budget};
  Forms forms{work};
  std::vector<Options> games;
  std::vector<Form> values;
  std::map<std::pair<std::vector<size_t>, int>, bool> wins;
};

TEST(Forms, OutcomesOfSumsAgreeWithSearchAndOnlyEqualGamesShareAText) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    RandomPartisans all(seed, seed % 3 == 0);
    Forms& forms = all.forms;
    for (size_t g = 0; g < all.games.size(); ++g) {
      const Form value = all.values[g];
      ASSERT_EQ(forms.OutcomeOf(value), all.Searched({g})) << "seed " << seed;
      ASSERT_EQ(forms.Negative(value), all.values[RandomPartisans::NegativeOf(g)]);
      ASSERT_EQ(WriteForm(forms, forms.Sum(value, forms.Negative(value))), "0");
      for (size_t h = 0; h < g; ++h) {
        ASSERT_EQ(forms.OutcomeOf(forms.Sum(value, all.values[h])), all.Searched({g, h}));
        ASSERT_EQ(WriteForm(forms, value) == WriteForm(forms, all.values[h]),
                  all.Searched({g, RandomPartisans::NegativeOf(h)}) == OutcomeClass::kPrevious)
            << "seed " << seed;
      }
    }
  }
}

TEST(Forms, TheTextDoesNotDependOnWhatWasMadeBefore) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    RandomPartisans all(seed, seed % 3 == 0);
    RandomPartisans other(seed + 100, false);
    other.games.clear();
    other.values.clear();
    for (const RandomPartisans::Options& game : all.games) other.Add(game);
    for (size_t g = 0; g < all.games.size(); ++g) {
      ASSERT_EQ(WriteForm(all.forms, all.values[g]), WriteForm(other.forms, other.values[g]));
    }
  }
}

TEST(Thermographs, MeansAddAndASumIsNoHotterThanItsHottestPart) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    RandomPartisans all(seed, false);
    Thermographs thermographs(all.forms.store());
    for (int trial = 0; trial < 20; ++trial) {
      const Form g = all.values[all.Any()];
      const Form h = all.values[all.Any()];
      const Thermograph first = thermographs.Of(g);
      const Thermograph second = thermographs.Of(h);
      const Thermograph& sum = thermographs.Of(all.forms.Sum(g, h));
      ASSERT_TRUE(sum.mean() == first.mean() + second.mean()) << "seed " << seed;
      ASSERT_TRUE(sum.temperature <= std::max(first.temperature, second.temperature));
    }
  }
}

TEST(AtomicWeights, AddAndTellWhoWins) {
  int far_ahead = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    RandomPartisans all(seed, true);
    Forms& forms = all.forms;
    AtomicWeights weights(forms);
    const auto weight = [&](Form form) { return weights.Of(form).value_or(FormStore::kZero); };
    const Form one = forms.Make({FormList{FormStore::kZero}, FormList{}});
    for (int trial = 0; trial < 20; ++trial) {
      const std::vector<size_t> sum = {all.Any(), all.Any()};
      const Form g = all.values[sum[0]];
      const Form h = all.values[sum[1]];
      const Form total = weight(forms.Sum(g, h));
      ASSERT_EQ(total, forms.Sum(weight(g), weight(h))) << "seed " << seed;
      const OutcomeClass past_two =
          forms.OutcomeOf(forms.Sum(total, forms.Negative(forms.Sum(one, one))));
      if (past_two != OutcomeClass::kLeft && past_two != OutcomeClass::kPrevious) continue;
      ASSERT_EQ(all.Searched(sum), OutcomeClass::kLeft) << "seed " << seed;
      ++far_ahead;
    }
  }
  EXPECT_GT(far_ahead, 10);
}

TEST(Forms, ADeepFormNeedsNoStack) {
  RandomPartisans all(0, false);
  Forms& forms = all.forms;
  const Form one = forms.Make({FormList{FormStore::kZero}, FormList{}});
  Form deep = forms.Negative(one);
  Form count = one;
  for (int level = 0; level < 30'000; ++level) {
    count = forms.Sum(count, one);
    deep = forms.Make({FormList{count}, FormList{deep}});
  }
  EXPECT_EQ(forms.Negative(forms.Negative(deep)), deep);
  EXPECT_GT(WriteForm(forms, forms.Sum(deep, one)).value_or("").size(), 60'000);
}

}  // namespace
}  // namespace zermelo::testing
