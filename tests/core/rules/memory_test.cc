// The collector and @cache keep to a small budget, and lose nothing that is in use.

#include <gtest/gtest.h>

#include <chrono>

#include "tests/core/rules/sample.h"

namespace zermelo::testing {
namespace {

// Far too little for the garbage, and for what the tests would take without a cache.
const Allowance kTight = {.time = std::chrono::seconds(100), .memory_bytes = 16 << 20};

// `code` defines check(n), which is run at the top level and in play. Each churn() makes enough
// garbage for a collection.
void ExpectToSurviveCollections(const std::string& code) {
  const std::string churn = "def churn():\n for i in range(300): junk = [i] * 1000\n return 0\n";
  EXPECT_NO_THROW(SolveRules(
      churn + code + "\ncheck(3)" + InMoves("if s.n:\n  check(s.n)\n  yield move(1, n=0)"),
      kTight));
}

TEST(Collection, InTheMiddleOfClosures) {
  ExpectToSurviveCollections(R"(
def counter(name):
    calls = []
    def call(extra=[2**70]):
        nonlocal name
        name += "!" + "?" * churn()
        calls.append(name)
        return calls + extra
    return call
def check(n):
    a, b = counter("a" * n), counter("b")
    a(), b()
    assert a() == ["aaa!", "aaa!!", 2**70] and b() == ["b!", "b!!", 2**70])");
}

TEST(Collection, InTheMiddleOfGenerators) {
  ExpectToSurviveCollections(R"(
def walk(path):
    yield path
    if len(path) < 2:
        for step in ("l", "r"):
            churn()
            yield from walk(path + (step,))
def check(n):
    held = {"all": walk(()), "texts": ("".join(p) * n for p in walk(()))}
    assert next(held["all"]) == () and next(held["texts"]) == ""
    assert [len(p) + churn() for p in held["all"]] == [1, 2, 2, 1, 2, 2]
    assert next(held["texts"]) == "lll")");
}

TEST(Collection, InTheMiddleOfDictsSetsAndDeques) {
  ExpectToSurviveCollections(R"(
from collections import defaultdict, deque
def check(n):
    table, seen, queue = defaultdict(list), set(), deque()
    for i in range(60):
        table[str(i % 20), n].append(i / 2)
        seen.add((i % 30, "x"))
        queue.append([i])
        if i % 3 == 0: queue.popleft()
        if i % 20 == 0: churn()
    del table["0", n]
    for key in table:
        if key[0] == "9": churn()
        assert table[key] == [(int(key[0]) + k) / 2 for k in (0, 20, 40)]
    assert len(table) == 19 and seen == {(i, "x") for i in range(30)}
    assert list(queue) == [[i] for i in range(20, 60)])");
}

TEST(Collection, InTheMiddleOfInstances) {
  ExpectToSurviveCollections(R"(
class Node:
    def __init__(self, name):
        self.name, self.next = [name], self
    def __lt__(self, other):
        return self.name + [churn()] < other.name + [0]
def check(n):
    nodes = [Node(str(-i % n)) for i in range(n)]
    for a, b in zip(nodes, nodes[1:] + nodes): a.next = b
    places, distinct = {node: i for i, node in enumerate(nodes)}, set(nodes)
    churn()
    assert [places[node.next] for node in nodes] == [1, 2, 0]
    assert all(node in distinct for node in nodes)
    assert [node.name for node in sorted(nodes)] == [["0"], ["1"], ["2"]]
    churn()
    assert nodes[0].next.next.next is nodes[0])");
}

TEST(Collection, KeepsNoGarbageOfAnyKind) {
  ExpectToSurviveCollections(R"(
class Ring:
    def __init__(self, items): self.items, self.next = items, self
def check(n):
    for i in range(4000):
        row = [i] * 1000
        junk = {str(i): Ring(row)}, {(i, n)}, lambda: row, (k for k in row))");
}

constexpr const char* kFibonacci = R"(
from functools import cache, lru_cache
@cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
@lru_cache(maxsize=None)
def paths(at): return 1 if 0 in at else paths((at[0] - 1, at[1])) + paths((at[0], at[1] - 1))
def check(n):
    assert fib(200) == 280571172992510140037611932413038677189525
    assert paths((40, 40 + n)) == comb(80 + n, 40)
)";

TEST(Cache, SavesTheWorkAtTheTopLevelAndInPlay) {
  EXPECT_NO_THROW(SolveRules(kFibonacci + AtTop("check(0)"), kTight));
  EXPECT_NO_THROW(
      SolveRules(kFibonacci + InMoves("check(s.n)\n if s.n: yield move(1, n=s.n - 1)"), kTight));
}

TEST(Cache, ForgetsRatherThanPassTheBudget) {
  const std::string source = R"(
from functools import cache
@cache
def row(n): return [n * 2**40] * 100, str(n)
class State:
    n: int = 300
def moves(s):
    for k in range(s.n * 100, s.n * 100 + 110):
        assert row(k) == ([k * 2**40] * 100, str(k))
    if s.n: yield move(1, n=s.n - 1))";
  Budget budget({.memory_bytes = 8 << 20});
  {
    QueryContext context({{"my.game", source}}, budget);
    EXPECT_EQ(Solve(context).line.moves.size(), 300);
  }
  EXPECT_EQ(budget.memory_used(), 0);
}

}  // namespace
}  // namespace zermelo::testing
