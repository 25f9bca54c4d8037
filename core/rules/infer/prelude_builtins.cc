// The prelude's functions that need no import, but for those of itertools.

#include <string_view>

#include "core/rules/infer/prelude.h"

namespace zermelo::rules::infer {

std::string_view BuiltinsText() {
  return R"py(
def abs(x):
    if _is_int(x):
        return -x if x < 0 else +x
    return _abs(x)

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

def _ones_of_bin(x):
    return _bit_count(x)

def bin(x):
    return f"{_int(x, 'the argument of bin'):#b}"

def divmod(a, b):
    return a // b, a % b

def pow(base, exp, mod=None):
    return base ** exp if mod is None else _pow_mod(base, exp, mod)

def sorted(iterable, key=None, reverse=False):
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items

def enumerate(iterable, start=0):
    count = _int(start, "the start of enumerate")
    for item in iterable:
        yield count, item
        count += 1

def reversed(items):
    return reversed(items)

def _indexable(items):
    return _reversible(items)

def _reversed(items, length):
    for i in range(length - 1, -1, -1):
        yield items[i]

# It ends early if the list has shrunk.
def _reversed_list(items, length):
    for i in range(length - 1, -1, -1):
        if i >= len(items):
            return
        yield items[i]

def map(function, iterable, *more):
    if more:
        others = [iter(other) for other in more]
    for item in iterable:
        if more:
            row = [item]
            for other in others:
                for found in other:
                    row.append(found)
                    break
                else:
                    return
        yield function(*row) if more else function(item)

def filter(function, iterable):
    for item in iterable:
        if item if function is None else function(item):
            yield item

def iter(items, *sentinel):
    if sentinel:
        return _until(items, sentinel[0])
    return items if type(items) is _generator else _each(items)

def _until(function, sentinel):
    while not _equal_as_items(sentinel, item := function()):
        yield item

def _each(iterable):
    for item in iterable:
        yield item

def next(iterable, *default):
    for item in iterable:
        return item
    if default:
        return default[0]
    raise StopIteration("next finds no more items; give it a default")

def zip(*rows, strict=False):
    sources = [iter(row) for row in rows]
    while sources:
        items = []
        for source in sources:
            for item in source:
                items.append(item)
                break
            else:
                if strict:
                    is_even = not items and not any(True for other in sources for _ in other)
                    assert is_even, "the arguments of zip differ in length"
                return
        yield tuple(items)

def _zip(rows):
    return zip(*tuple(rows), strict=False)

def _zip_lists(rows):
    i = 0
    while rows and all(i < len(row) for row in rows):
        yield tuple([row[i] for row in rows])
        i += 1

def min(*given, key=None, **named):
    return _min(given[0] if len(given) == 1 else given, key, tuple(named.values()))

def _min(iterable, key, default):
    found = False
    for item in iterable:
        if key is None:
            if not found or item < best:
                best = item
        else:
            rank = key(item)
            if not found or rank < best_rank:
                best = item
                best_rank = rank
        found = True
    if not found:
        if default:
            return default[0]
        raise ValueError("min is given nothing to choose from; add default=")
    return best

def _min_of(a, b):
    return b if b < a else a

def max(*given, key=None, **named):
    return _max(given[0] if len(given) == 1 else given, key, tuple(named.values()))

def _max(iterable, key, default):
    found = False
    for item in iterable:
        if key is None:
            if not found or item > best:
                best = item
        else:
            rank = key(item)
            if not found or rank > best_rank:
                best = item
                best_rank = rank
        found = True
    if not found:
        if default:
            return default[0]
        raise ValueError("max is given nothing to choose from; add default=")
    return best

def _max_of(a, b):
    return b if b > a else a

def gcd(*numbers):
    return _gcd_all(numbers)

def lcm(*numbers):
    return _lcm_all(numbers)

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

def _has(iterable, wanted):
    for item in iterable:
        if _equal_as_items(item, wanted):
            return True
    return False

def _bound(end):
    return None if end is None else _int(end, "a slice's end")

def _always(captured):
    return True

def divisors(n):
    rest = _int(n, "the argument of divisors")
    assert rest >= 0, "the argument of divisors cannot be negative"
    found = [1] if rest else []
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
    rest = _int(n, "the argument of digits")
    radix = _int(base, "the base of digits")
    assert radix >= 2 or rest < radix, "the base of digits must be at least 2"
    found = []
    while rest >= radix:
        found.append(rest % radix)
        rest //= radix
    found.append(rest)
    return found[::-1]

def len(items):
    return len(items)

def chr(code):
    return chr(code)

def ord(character):
    return ord(character)

def isqrt(n):
    return isqrt(n)

def comb(n, k):
    return comb(n, k)

def factorial(n):
    return factorial(n)

def is_prime(n):
    return is_prime(n)

def put(items, i, x):
    return put(items, i, x)

def score(first, second):
    return score(first, second)

def print(*values, **options):
    pass
)py";
}

}  // namespace zermelo::rules::infer
