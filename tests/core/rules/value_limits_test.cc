// The limits and the budget hold for dicts, sets, instances and generators too.

#include <gtest/gtest.h>

#include "tests/core/rules/excess.h"

namespace zermelo::testing {
namespace {

constexpr std::string_view kTooDeep = "limit of 400 values";
constexpr const char* kDeepTuple =
    "def deep():\n x = ()\n for i in range(20_000): x = (x,)\n return x\n";
constexpr const char* kCyclicList = "def deep():\n x = []\n x.append(x)\n return x\n";
constexpr const char* kCyclicDict = "def deep():\n x = {}\n x[1] = x\n return x\n";

std::string WithImports(const std::string& code) {
  return AtTop("from collections import *\nfrom copy import *\nfrom itertools import *\n" + code);
}

TEST(ValueLimits, DeepAndCyclicValues) {
  for (const std::string deep : {kDeepTuple, kCyclicList, kCyclicDict}) {
    for (const std::string& use :
         {AtTop("x = deep() == deep()"), AtTop("x = str(deep())"),
          std::string("class State:\n x = None\ndef moves(s): yield move(1, x=deep())"),
          InMoves("yield move(deep(), n=0)")}) {
      EXPECT_TRUE(PassesLimit(deep + use, kTooDeep)) << deep << use;
    }
  }
  for (const char* use : {"deep() < deep()", "hash(deep())", "{deep()}", "deepcopy(deep())"}) {
    EXPECT_TRUE(PassesLimit(kDeepTuple + WithImports(std::string("x = ") + use), kTooDeep)) << use;
  }
}

TEST(ValueLimits, ADeepCopyKeepsCyclesAndSharing) {
  EXPECT_NO_THROW(SolveRules(kCyclicList + WithImports(R"(
x = deep()
y = deepcopy(x)
assert y[0] is y and y is not x
for i in range(99): x = [x, x]
y = deepcopy(x)
assert y[0] is y[1])")));
}

TEST(ValueLimits, SpecialMethodsThatCallThemselves) {
  for (const char* endless :
       {"__eq__(a, b): return [a] == [A()]\nx = A() == A()",
        "__hash__(a): return hash((a,))\nx = {A()}", "__str__(a): return f'{a}'\nx = str(A())",
        "__lt__(a, b): return sorted([a, b])\nx = A() < A()",
        "__add__(a, b): return a + b\nx = A() + 1", "__init__(a): A()\nx = A()",
        "__len__(a): return len(a)\nx = len(A())", "__getitem__(a, i): return a[i]\nx = A()[0]"}) {
    EXPECT_TRUE(PassesLimit(AtTop(std::string("class A:\n def ") + endless), kTooDeep)) << endless;
  }
}

TEST(ValueLimits, CallDepthThroughValues) {
  for (const char* endless :
       {"f = lambda: f()\nf()", "class A:\n def __call__(a): return a()\nA()()",
        "from functools import cache\n@cache\ndef f(n): return f(n + 1)\nf(0)",
        "g = iter([1])\nfor i in range(100_000): g = (x for x in g)\nx = list(g)"}) {
    EXPECT_TRUE(PassesLimit(AtTop(endless), "100000 deep")) << endless;
  }
}

TEST(ValueLimits, Classes) {
  EXPECT_NO_THROW(SolveRules(AtTop(Times(199, "class C{0}: pass\n"))));
  EXPECT_TRUE(PassesLimit(AtTop(Times(201, "class C{0}: pass\n")), "200 classes"));
  EXPECT_TRUE(
      PassesLimit(WithImports("x = [namedtuple('P', 'x') for i in count()]"), "200 classes"));
}

TEST(ValueLimits, Lengths) {
  for (const char* huge : {"frozenset(range(10**9))", "(0, 'a') * 10**9", "'a'.ljust(10**9)",
                           "'1'.zfill(10**30)", "'%999999999d' % 1", "f'{1.5:.999999999f}'"}) {
    EXPECT_TRUE(PassesLimit(AtTop(std::string("x = ") + huge), "33554432 items")) << huge;
  }
}

TEST(ValueLimits, EndlessWorkStopsAtTheDeadlineOrWhenCancelled) {
  const std::string doubled = "def wide():\n x = ()\n for i in range(99): x = (x, x)\n return x\n";
  for (const std::string& source : {
           WithImports("x = -1 in count()"),
           WithImports("x = max(cycle([1, 2]))"),
           WithImports("x = next(filter(lambda k: k < 0, count()))"),
           WithImports("for k in {'a': count()}['a']: pass"),
           AtTop("while True:\n try: x = [][0]\n except: pass"),
           AtTop("try:\n while True: pass\nexcept BaseException: pass"),
           AtTop("class A:\n def __hash__(a):\n  while True: pass\nx = {A(): 1}"),
           AtTop(doubled + "x = hash(wide())"),
           AtTop(doubled + "x = wide() == wide()"),
       }) {
    EXPECT_TRUE(StopsAtTheDeadline(source)) << source;
    EXPECT_TRUE(StopsWhenCancelled(source)) << source;
  }
}

TEST(ValueLimits, MemoryIsChargedAndGivenBack) {
  for (const char* huge : {
           "x = set(count())",
           "x = {(i, i) for i in count()}",
           "x = {str(i): i for i in count()}",
           "x = dict.fromkeys(range(10**9))",
           "x = Counter(count())",
           "x = deque(count())",
           "x = ''.join(repeat('a'))",
           "a, *b = count()",
           "x = ('a' * 10**4).replace('a', 'b' * 10**3)",
           "x = None\nwhile True: x = lambda y=x: y",
           "class A:\n def __init__(a, b): a.b = b\nx = None\nwhile True: x = A(x)",
           "from functools import cache\n@cache\ndef f(n): return [n]\nfor i in count(): f(i)",
           "try: x = list(count())\nexcept BaseException: pass",
       }) {
    EXPECT_TRUE(RunsOutOfMemoryAndGivesItBack(WithImports(huge))) << huge;
  }
  EXPECT_TRUE(RunsOutOfMemoryAndGivesItBack(
      "class State:\n x = ''\ndef moves(s): yield move(1, x=(s.x, s.x))"));
}

}  // namespace
}  // namespace zermelo::testing
