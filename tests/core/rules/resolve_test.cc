#include "core/rules/resolve/resolve.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <map>

namespace zermelo::rules {
namespace {

const std::array<std::string, 5> kTestUniverse = {"_constant_math_pi", "_math_sqrt", "gcd", "len",
                                                  "max"};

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
            "x:global1 y:global2 f:function a:local0 x:local1 y:global2 x:local1 WIN:outcome");
}

TEST(Resolve, ADefaultBelongsToTheTopLevel) {
  EXPECT_EQ(BindingsOfFile("x = 1\ndef f(x=x): return x"),
            "x:global2 f:function x:global2 x:local0");
}

TEST(Resolve, AComprehensionHidesANameButNotFromItsOwnIterable) {
  EXPECT_EQ(BindingsOfFile("x = [1]\n[x for x in x for y in x if y]\nx"),
            "x:global1 x:comprehension0 x:comprehension0 x:global1 y:comprehension1 "
            "x:comprehension0 y:comprehension1 x:global1");
}

TEST(Resolve, TheFilesNamesHideTheBuiltIns) {
  EXPECT_EQ(BindingsOfFile("def len(): pass\nmax = 1\nmax(gcd)\nlen()\nmissing()"),
            "len:function max:global1 max:global1 gcd:builtin len:function missing:undefined");
}

TEST(Resolve, AnInnerFunctionSeesTheVariablesAroundIt) {
  const Module file("my.game", "def f(a, b):\n return lambda a: (a, b)", Reason::kBadRules);
  const Resolution names = Resolve(file, kTestUniverse);
  std::map<std::string, Syntax> owners;
  Walk(file.tree, [&](const Node& node) {
    const Binding* binding = names.Find(node);
    if (binding != nullptr && binding->scope == Scope::kLocal)
      owners[node.text] = binding->owner->kind;
  });
  EXPECT_EQ(owners, (decltype(owners){{"a", Syntax::kLambda}, {"b", Syntax::kDef}}));
}

TEST(Resolve, NonlocalAndGlobalReachOutwards) {
  EXPECT_EQ(BindingsOfFile("x = 1\ndef f(a, x):\n def g():\n  nonlocal x\n  x = 2"),
            "x:global1 f:function g:local2 x:local1");
  EXPECT_EQ(BindingsOfFile("x = 1\ndef f(a, x):\n def g():\n  global x\n  x = 2"),
            "x:global1 f:function g:local2 x:global1");
}

TEST(Resolve, AClassBodySeesItsMembersButItsMethodsDoNot) {
  EXPECT_EQ(BindingsOfFile("k = 1\nclass A:\n k = k\n j = k\n def f(a): return k, j"),
            "k:global1 A:global2 k:global3 k:global1 j:global4 k:global3 f:global5 k:global1 "
            "j:undefined");
}

TEST(Resolve, AnImportStandsForWhatItImports) {
  const Module file("my.game", "from math import gcd as g\nimport math as m\ng()\nm.gcd()",
                    Reason::kBadRules);
  const Resolution names = Resolve(file, kTestUniverse);
  EXPECT_EQ(ListBindings(file.tree, names), "g:builtin m:module g:builtin gcd:builtin m:module");
  EXPECT_EQ(names.Find(file.tree[2][0][0])->name, "gcd");
}

TEST(Resolve, AModulesMembersNeedAnImport) {
  EXPECT_EQ(BindingsOfFile("sqrt\n_math_sqrt"), "sqrt:undefined _math_sqrt:undefined");
  EXPECT_EQ(BindingsOfFile("from math import *\nsqrt(pi)"), "sqrt:builtin pi:builtin");
  EXPECT_EQ(BindingsOfFile("import numpy as np\nnp"), "np:refused np:refused");
}

TEST(Resolve, AFieldHidesATopLevelNameFromTheFieldsBelowIt) {
  EXPECT_EQ(BindingsOfFile("n = 1\nclass State:\n n: int = n\n m: int = n"),
            "n:global1 State:global2 n:global9 int:undefined n:global1 m:global10 int:undefined "
            "n:refused");
}

TEST(Resolve, AFormulaSeesItsInputsBeforeTheFile) {
  const Module file("my.game", "n = k = 1", Reason::kBadRules);
  const Source source("--where", "n, k, true, solved.score, solved.scroe, moves",
                      Reason::kBadSetting);
  const Node formula = ParseFormula(source);
  const FormulaScope scope{.variables = {{"n"}, {"solved.score"}},
                           .refusals = {{"moves", "not here"}}};
  EXPECT_EQ(ListBindings(formula, ResolveFormula(formula, scope, file, kTestUniverse)),
            "n:input0 k:global2 true:truth score:input1 solved:undefined scroe:refused "
            "solved:undefined moves:refused");
}

}  // namespace
}  // namespace zermelo::rules
