#include "core/rules/resolve/resolve.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

namespace zermelo::rules {
namespace {

const std::array<std::string, 3> kTestUniverse = {"gcd", "len", "max"};

// "name:scope" for each bound name in the tree, parents first, with its index if it has one.
std::string ListBindings(const Node& tree, const Resolution& names) {
  constexpr std::array kScopes = {"local",  "comprehension", "global",   "function",
                                  "module", "builtin",       "outcome",  "input",
                                  "truth",  "refused",       "undefined"};
  std::string text;
  Walk(tree, [&](const Node& node) {
    const Binding* binding = names.Find(node);
    if (binding == nullptr) return;
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", node.text,
                        kScopes[static_cast<size_t>(binding->scope)]);
    if (binding->scope <= Scope::kGlobal || binding->scope == Scope::kInput)
      text += std::to_string(binding->index);
  });
  return text;
}

std::string BindingsOfFile(std::string_view text) {
  const Module file("my.game", text, Reason::kBadRules);
  return ListBindings(file.tree, Resolve(file, kTestUniverse));
}

TEST(Resolve, ANameAssignedAnywhereInAFunctionIsLocalToAllOfIt) {
  EXPECT_EQ(BindingsOfFile("x = 1\ny = 2\ndef f(a):\n a = x + y\n x = WIN"),
            "x:global0 y:global1 a:local0 x:local1 y:global1 x:local1 WIN:outcome");
}

TEST(Resolve, ADefaultBelongsToTheTopLevel) {
  EXPECT_EQ(BindingsOfFile("x = 1\ndef f(x=x): return x"), "x:global1 x:global1 x:local0");
}

TEST(Resolve, AComprehensionHidesANameButNotFromItsOwnIterable) {
  EXPECT_EQ(BindingsOfFile("x = [1]\n[x for x in x for x in x if x]\nx"),
            "x:global0 x:comprehension1 x:comprehension0 x:global0 x:comprehension1 "
            "x:comprehension0 x:comprehension1 x:global0");
}

TEST(Resolve, WhatIsCalledIsLookedForAmongFunctionsFirst) {
  EXPECT_EQ(
      BindingsOfFile("def len(): pass\nmax = n = 1\nmax(max)\nlen()\nn()\nmissing()"),
      "max:global0 n:global1 max:builtin max:global0 len:function n:global1 missing:undefined");
}

TEST(Resolve, AnImportStandsForWhatItImports) {
  const Module file("my.game", "from math import gcd as g\nimport math as m\ng()\nm.gcd()",
                    Reason::kBadRules);
  const Resolution names = Resolve(file, kTestUniverse);
  EXPECT_EQ(ListBindings(file.tree, names),
            "gcd:builtin math:module g:builtin gcd:builtin m:module");
  EXPECT_EQ(names.Find(file.tree[2][0][0])->name, "gcd");
}

TEST(Resolve, AFieldHidesATopLevelNameFromTheFieldsBelowIt) {
  EXPECT_EQ(BindingsOfFile("n = 1\nclass State:\n n: int = n\n m: int = n"),
            "n:global6 int:undefined n:global6 int:undefined n:refused");
}

TEST(Resolve, AFormulaSeesItsInputsBeforeTheFile) {
  const Module file("my.game", "n = k = 1", Reason::kBadRules);
  const Source source("--where", "n, k, true, solved.score, solved.scroe, moves",
                      Reason::kBadSetting);
  const Node formula = ParseFormula(source);
  const FormulaScope scope{.variables = {{"n"}, {"solved.score"}},
                           .refusals = {{"moves", "not here"}}};
  EXPECT_EQ(ListBindings(formula, ResolveFormula(formula, scope, file, kTestUniverse)),
            "n:input0 k:global1 true:truth score:input1 solved:undefined scroe:refused "
            "solved:undefined moves:refused");
}

}  // namespace
}  // namespace zermelo::rules
