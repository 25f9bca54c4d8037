// Rules that between them fall into every kind of layer.

#pragma once

#include <array>
#include <ostream>
#include <string_view>

namespace zermelo::testing {

struct LayeredRules {
  std::string_view name;
  std::string_view rules;
};

inline void PrintTo(const LayeredRules& game, std::ostream* out) { *out << game.name; }

inline constexpr auto kLayeredRules = std::to_array<LayeredRules>({
    {"ByPly", R"(
class State:
    taken: set[range(11)] = set()
    last: range(11) = 0
def result(s):
    if len(s.taken) > 3 and sum(s.taken) % 13 == s.last:
        return [WIN, LOSS, DRAW][s.last % 3]
def moves(s):
    for k in range(11):
        if k not in s.taken and (k + s.last) % 4:
            yield move(k, taken=s.taken | {k}, last=k)
)"},
    {"ByFields", R"(
class State:
    x: range(32) = 25
    y: range(32) = 14
    z: range(16) = 0
def moves(s):
    for k in (1, 2, 4):
        if k <= s.x: yield move(('x', k), x=s.x - k, again=s.x % 11 == 0)
        if k < s.y: yield move(('y', k), y=s.y - k)
        if s.z + k < 12: yield move(('z', k), z=s.z + k)
)"},
    {"ByAList", R"(
class State:
    heaps = [7, 6, 6, 5]
def moves(s):
    for i, heap in enumerate(s.heaps):
        for k in (1, 2, 5):
            if k <= heap:
                yield move((i, k), heaps=s.heaps[:i] + [heap - k] + s.heaps[i + 1:])
)"},
    // Its counts of games need several words.
    {"Long", R"(
class State:
    n = 150
    colour = 0
def moves(s):
    for k in (1, 2):
        for shade in range(3 if k <= s.n else 0):
            yield move((k, shade), n=s.n - k, colour=(s.colour * 3 + shade) % 41)
)"},
    {"CyclesWithinRanks", R"(
class State:
    fuel = 5
    a = 3
    b = 5
def result(s):
    if (s.a * s.b + s.fuel) % 19 == 0:
        return [WIN, LOSS, DRAW][(s.a + s.b) % 3]
def moves(s):
    yield move('a', a=(s.a * 2 + 1) % 13, again=(s.a + s.b) % 7 == 0)
    yield move('b', b=(s.b * 3 + s.a) % 11)
    if s.fuel > 0 and s.a > 4:
        yield move('burn', fuel=s.fuel - 1 - s.b % 2, a=s.b)
)"},
    {"ScoredWithRounds", R"(
class State:
    pits = (3, 2, 2, 1, 2, 0)
def moves(s):
    for i in range(4):
        for j in range(i + 1, i + 3 if s.pits[i] else 0):
            pits = [p - (k == i) + (k == j) for k, p in enumerate(s.pits)]
            won = pits[j] if pits[j] == 3 else 0
            pits[j] -= won
            yield move((i, j), pits=tuple(pits), points=won, again=j == 5)
    if s.pits[4]:
        yield move('out', pits=s.pits[:4] + (s.pits[4] - 1, s.pits[5]), points=-1)
)"},
    // Positions grow, and at the end `n` rises, neither of which a short survey sees.
    {"Surprises", R"(
class State:
    n = 16
    m = 6
    left = 1
    trail = ''
    colour = 0
def moves(s):
    for k in (1, 2, 3):
        if k <= s.n:
            yield move(k, n=s.n - k, colour=(s.colour * 5 + k) % 37)
    if s.m:
        yield move('m', m=s.m - 1)
    if s.n == 1 and s.left and s.m == 2 and s.colour == 30:
        yield move('back', n=9, left=0, trail='a long way round' * 3)
)"},
});

}  // namespace zermelo::testing
