#include "core/rules/infer/prelude.h"

namespace zermelo::rules::infer {
namespace {

// These are always inlined, and their errors are reported at the user's call. An argument named
// `iterable` may be a generator, so it must be looped over exactly once. Only built-ins can reach
// the names that start with an underscore. A function named _TYPE_method_NAME is the method NAME of
// that type: see methods.h.
constexpr std::string_view kPrelude = R"py(
def abs(x):
    return -x if +x < 0 else +x

def all(iterable):
    for item in iterable:
        if not item:
            return False
    return True

def any(iterable):
    for item in iterable:
        if item:
            return True
    return False

def sum(iterable, start=0):
    total = start
    for item in iterable:
        total = total + item
    return total

def _sum_of_set(members, start):
    return start + _set_sum(members)

def _ones_of_bin(x):
    return (+x).bit_count()

def bin(x):
    return f"{+x:#b}"

def divmod(a, b):
    return a // b, a % b

def pow(base, exp, mod=None):
    return base ** exp if mod is None else _pow_mod(base, exp, mod)

def sorted(iterable, reverse=False):
    return _sort(list(iterable), reverse)

def enumerate(iterable, start=0):
    count = +start
    for item in iterable:
        yield count, item
        count += 1

def _reversed(items, length):
    for i in range(length - 1, -1, -1):
        yield items[i]

def _min(iterable):
    found = False
    for item in iterable:
        if not found or item < best:
            best = item
            found = True
    assert found, "min is given nothing to choose from; add default="
    return best

def _max(iterable):
    found = False
    for item in iterable:
        if not found or item > best:
            best = item
            found = True
    assert found, "max is given nothing to choose from; add default="
    return best

def _min_or(iterable, default):
    found = False
    for item in iterable:
        if not found or item < best:
            best = item
            found = True
    return best if found else default

def _max_or(iterable, default):
    found = False
    for item in iterable:
        if not found or item > best:
            best = item
            found = True
    return best if found else default

def _min_of(a, b):
    return b if b < a else a

def _max_of(a, b):
    return b if b > a else a

def _gcd_all(iterable):
    answer = 0
    for item in iterable:
        answer = _gcd(answer, item)
    return answer

def _lcm_all(iterable):
    answer = 1
    for item in iterable:
        answer = _lcm(answer, item)
    return answer

def _slice_range(items, start, stop, step):
    chosen = list(items)[start:stop:step]
    stride = 1 if len(chosen) < 2 else chosen[1] - chosen[0]
    return range(chosen[0], chosen[-1] + stride, stride) if chosen else range(0)

def _has(iterable, wanted):
    for item in iterable:
        if item == wanted:
            return True
    return False

def _texts(iterable):
    return [str(item) for item in iterable]

def divisors(n):
    assert n >= 0, "the argument of divisors cannot be negative"
    found = [1] if n else []
    rest = +n
    p = 2
    while rest > 1:
        # Where is_prime is exact, and quicker than dividing.
        if 20 < rest.bit_length() <= 64 and is_prime(rest):
            p = rest
        while rest % p:
            p = rest if p * p > rest else p + 1 + p % 2
        coprime = len(found)
        while rest % p == 0:
            rest //= p
            for _ in range(coprime):
                found.append(found[-coprime] * p)
    return _sort(found, False)

def digits(n, base=10):
    assert base >= 2 or n < base, "the base of digits must be at least 2"
    found = []
    rest = +n
    while rest >= base:
        found.append(rest % base)
        rest //= base
    found.append(rest)
    return found[::-1]

# This and permutations are given a list of their own, made at the call.
def combinations(iterable, r):
    pool = iterable
    assert r >= 0, "the length of combinations cannot be negative"
    if r > len(pool):
        return
    chosen = list(range(r))
    while True:
        yield tuple([pool[j] for j in chosen])
        i = r - 1
        while i >= 0 and chosen[i] == len(pool) - r + i:
            i -= 1
        if i < 0:
            return
        chosen[i] += 1
        for k in range(i + 1, r):
            chosen[k] = chosen[k - 1] + 1

def permutations(iterable, r=None):
    pool = iterable
    length = len(pool) if r is None else +r
    assert length >= 0, "the length of permutations cannot be negative"
    if length > len(pool):
        return
    # The items not chosen follow those that are, in ascending order.
    order = list(range(len(pool)))
    while True:
        yield tuple([pool[order[j]] for j in range(length)])
        i = length - 1
        while i >= 0 and (i == len(order) - 1 or order[i] > order[-1]):
            order.append(order.pop(i))
            i -= 1
        if i < 0:
            return
        k = i + 1
        while order[k] < order[i]:
            k += 1
        order[i], order[k] = order[k], order[i]

def _lists(iterable):
    return [list(row) for row in iterable]

def _product(lists, repeat):
    assert repeat >= 0, "repeat cannot be negative"
    pools = list(lists) * repeat
    if not all(pools):
        return
    chosen = [0] * len(pools)
    while True:
        yield tuple([pools[j][chosen[j]] for j in range(len(pools))])
        i = len(pools) - 1
        while i >= 0 and chosen[i] == len(pools[i]) - 1:
            chosen[i] = 0
            i -= 1
        if i < 0:
            return
        chosen[i] += 1

def _zip(rows):
    i = 0
    while rows and all(i < len(row) for row in rows):
        yield tuple([row[i] for row in rows])
        i += 1

def _list_method_copy(self):
    return list(self)

def _list_method_count(self, item):
    return _count(self, item)

def _list_method_index(self, item):
    return _index(self, item)

def _tuple_method_count(self, item):
    return _count(self, item)

def _tuple_method_index(self, item):
    return _index(self, item)

def _range_method_count(self, item):
    return _count(self, item)

def _range_method_index(self, item):
    return _index(self, item)

def _str_method_count(self, part):
    return _count(self, part)

def _str_method_index(self, part):
    return _index(self, part)

def _set_method_copy(self):
    return self
)py";

}  // namespace

const Module& Prelude() {
  static const Module& prelude = *new Module("prelude", kPrelude, Reason::kBadRules);
  return prelude;
}

}  // namespace zermelo::rules::infer
