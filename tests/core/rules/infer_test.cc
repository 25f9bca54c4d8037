#include <gmock/gmock.h>

#include <algorithm>

#include "core/rules/ir/word.h"
#include "tests/core/rules/passes.h"
#include "tests/core/support/errors.h"

namespace zermelo::rules::infer {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

// Of each term that does `operation`, in the order in which they were made.
std::vector<std::string> TypesOfTerms(const Inferred& game, Operation operation) {
  std::vector<std::string> names;
  for (const Term& term : game.typed->terms) {
    if (term.operation == operation) names.push_back(Types().Name(term.type));
  }
  return names;
}

// Of the value that `f` is last called for, after `body` has run in it.
std::string TypeOfResult(const std::string& body) {
  return TypesOfTerms(Inferred("def f(n):\n " + body + "\nf(1)"), Operation::kCall).back();
}

size_t CountCells(const std::string& body) {
  const Inferred game("def f(n):\n " + body + "\nf(1)");
  return std::ranges::count_if(game.typed->terms, [](const Term& term) {
    return term.operation == Operation::kObject &&
           std::cmp_equal(term.number, ObjectForm(Object::Kind::kRecord));
  });
}

TEST(Infer, AnEmptyListTakesItsTypeFromLaterUse) {
  const Inferred game("a = []\nb = a\nb.append((1, 'x'))");
  EXPECT_THAT(TypesOfTerms(game, Operation::kObject), Contains("list[tuple[int, str]]"));
}

TEST(Infer, AVariableWidensToCoverAllThatItIsGiven) {
  const Inferred game("def f():\n x = True\n x = None\n x = 2\nf()");
  EXPECT_THAT(TypesOfTerms(game, Operation::kLocal), ElementsAre("int | bool | None"));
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
  EXPECT_THAT(TypesOfTerms(plain, Operation::kGenerator), ElementsAre("int | bool"));
  EXPECT_THAT(TypesOfTerms(plain, Operation::kCoroutine), ElementsAre());
  const Inferred recursive("def g(n):\n yield 'a'\n if n: yield from g(n - 1)" + loop);
  EXPECT_THAT(TypesOfTerms(recursive, Operation::kCoroutine), ElementsAre("str", "str"));
}

TEST(Infer, TheTypesChooseTheOperation) {
  const Inferred game("a = 1 - 2\nb = set() - set()");
  EXPECT_THAT(TypesOfTerms(game, Operation::kArithmetic), ElementsAre("int"));
  // The first routine makes the class State.
  EXPECT_THAT(TypesOfTerms(game, Operation::kRoutine), ElementsAre("any", "set"));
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

TEST(Infer, TypesStayStaticBesideThoseThatAreNot) {
  for (const auto& [body, type] : {
           std::pair("d = {'a': n}\n return [n, len(d)]", "list[int]"),
           {"return n / 2 > 1, str({n: 1})", "tuple[bool, str]"},
           {"return n if n else True", "int | bool"},
           {"return sorted([n, 2], key=lambda k: -k)", "list[int]"},
           {"return (lambda: n)(), n", "tuple[any, int]"},
           {"return n if n else 'a'", "any"},
           {"return [n, 'a']", "list[any]"},
           {"return {'a': n}['a']", "any"},
       }) {
    EXPECT_EQ(TypeOfResult(body), type) << body;
  }
}

TEST(Infer, AListThatUntypedCodeMayChangeHoldsAnything) {
  EXPECT_EQ(TypeOfResult("a = [n]\n d = {1: a}\n return a"), "list[any]");
  EXPECT_EQ(TypeOfResult("a = [n]\n text = str(a)\n return a"), "list[int]");
}

TEST(Infer, ASetIsGeneralOnceItMayChangeOrHoldMoreThanInts) {
  for (const auto& [body, type] : {
           std::pair("return {n} | {2}", "set"),
           {"a = {n}\n a = a - {2}\n return a", "set"},
           {"a, b = {n}, {2}\n b.add(3)\n return a", "set"},
           {"a = {n}\n a.add(2)\n return a", "any"},
           {"a = {n}\n b = a\n b |= {2}\n return a", "any"},
           {"a = {n}\n d = {1: a}\n return a", "any"},
           {"return {(n, 2)}", "any"},
       }) {
    EXPECT_EQ(TypeOfResult(body), type) << body;
  }
}

TEST(Infer, OnlyAVariableThatAFunctionOrGeneratorValueUsesGetsACell) {
  for (const auto& [body, cells] : {
           std::pair("return [n + i for i in range(3)]", 0),
           {"return sum(n + i for i in range(3))", 0},
           {"return [lambda k: k]", 0},
           {"k = n + 1\n return [lambda: k]", 1},
           {"k = 1\n return [lambda: k + n, lambda: k]", 2},
           {"return [(n + i for i in range(3))]", 1},
       }) {
    EXPECT_EQ(CountCells(body), cells) << body;
  }
}

}  // namespace
}  // namespace zermelo::rules::infer
