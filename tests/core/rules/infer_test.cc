#include <gmock/gmock.h>

#include "tests/core/rules/passes.h"
#include "tests/core/support/errors.h"

namespace zermelo::rules::infer {
namespace {

using ::testing::ElementsAre;

// Of each term that does `operation`, in the order in which they were made.
std::vector<std::string> TypesOfTerms(const Inferred& game, Operation operation) {
  std::vector<std::string> names;
  for (const Term& term : game.typed->terms) {
    if (term.operation == operation) names.push_back(Types().Name(term.type));
  }
  return names;
}

TEST(Infer, AnEmptyListTakesItsTypeFromLaterUse) {
  const Inferred game("a = []\nb = a\nb.append((1, 'x'))");
  EXPECT_EQ(TypesOfTerms(game, Operation::kList).front(), "list[tuple[int, str]]");
}

TEST(Infer, AVariableWidensToCoverAllThatItIsGiven) {
  const Inferred game("def f():\n x = True\n x = None\n x = 2\nf()");
  EXPECT_THAT(TypesOfTerms(game, Operation::kLocal), ElementsAre("int | None"));
}

TEST(Infer, AFunctionGetsACopyForEachMixOfArgumentTypes) {
  const Inferred game("def same(x): return x\nsame(1)\nsame('a')\nsame(2)");
  EXPECT_THAT(TypesOfTerms(game, Operation::kCall), ElementsAre("int", "str", "int"));
  EXPECT_EQ(game.typed->functions.size(), 4);  // With the top level and moves.
}

TEST(Infer, ARecursiveFunctionReachesAFixedPoint) {
  const Inferred game("def f(n): return f(n - 1) + [n] if n else []\nf(3)");
  EXPECT_THAT(TypesOfTerms(game, Operation::kCall), ElementsAre("list[int]", "list[int]"));
}

TEST(Infer, OnlyAGeneratorsCallOfItselfIsACoroutine) {
  const std::string loop = "\nfor x in g(1): pass";
  const Inferred plain("def g(n):\n yield True\n yield n" + loop);
  EXPECT_THAT(TypesOfTerms(plain, Operation::kGenerator), ElementsAre("int"));
  EXPECT_THAT(TypesOfTerms(plain, Operation::kCoroutine), ElementsAre());
  const Inferred recursive("def g(n):\n yield 'a'\n if n: yield from g(n - 1)" + loop);
  EXPECT_THAT(TypesOfTerms(recursive, Operation::kCoroutine), ElementsAre("str", "str"));
}

TEST(Infer, TheTypesChooseTheOperation) {
  const Inferred game("a = 1 - 2\nb = set() - set()");
  EXPECT_THAT(TypesOfTerms(game, Operation::kArithmetic), ElementsAre("int"));
  EXPECT_THAT(TypesOfTerms(game, Operation::kRoutine), ElementsAre("set"));
}

TEST(Infer, OnlyWhatMayFailIsCheckedAtRunTime) {
  const auto checks = [](const std::string& body) {
    return TypesOfTerms(Inferred("def f(n):\n " + body + "\nf(1)"), Operation::kFailIfSame).size();
  };
  EXPECT_EQ(checks("if n: x = 1\n else: x = 2\n return x + 1"), 0);
  EXPECT_EQ(checks("if n: x = 1\n return x + 1"), 1);
  EXPECT_EQ(checks("x = n or None\n return x + 1"), 1);
}

TEST(Infer, AMistakeCountsOnlyWhereItIsReached) {
  const std::string mistaken = "def f(): return missing + 'a'\n";
  EXPECT_NO_THROW(Inferred{mistaken});
  EXPECT_TRUE(zermelo::testing::Fails([&] { const Inferred game(mistaken + "f()"); },
                                      Reason::kBadRules,
                                      {"my.game:3:17: 'missing' is not defined"}));
}

TEST(Infer, MethodsComeFromTheTableAndFromThePrelude) {
  EXPECT_TRUE(zermelo::testing::Fails([] { const Inferred game("[1].shuffle()"); },
                                      Reason::kBadRules,
                                      {"it has append, pop, copy, count and index"}));
  EXPECT_TRUE(zermelo::testing::Fails([] { const Inferred game("[1].count()"); }, Reason::kBadRules,
                                      {"my.game:3:5: count takes 1 argument, but is given 0"}));
}

}  // namespace
}  // namespace zermelo::rules::infer
